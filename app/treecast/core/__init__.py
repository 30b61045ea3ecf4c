"""The mathematics, on arrays: no database, HTTP, clock or settings."""
