"""The use cases: plain functions whose first argument is a `Database`."""
