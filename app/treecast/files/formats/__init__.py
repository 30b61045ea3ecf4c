"""Each file format, read into a grid of text."""
