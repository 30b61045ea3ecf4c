"""Replies of the API, laid out for a terminal."""
