"""From a platform's download to each student's notebooks."""
