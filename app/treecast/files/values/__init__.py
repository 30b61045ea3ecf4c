"""Cells of text as dates, instants and numbers."""
