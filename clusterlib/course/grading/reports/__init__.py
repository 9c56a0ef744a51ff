"""What a run hands back: pages, flags, the filled-in gradebook and the feedback to upload."""
