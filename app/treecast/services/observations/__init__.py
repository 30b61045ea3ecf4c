"""Stored observations, read back or retracted. `ingest` stores them."""
