"""What `--out` remembers from run to run: the class, and the lecturer's own marks."""
