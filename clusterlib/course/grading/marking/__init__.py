"""From a student's notebook to automatic points."""
