"""The rules by which observations are stored and timed."""
