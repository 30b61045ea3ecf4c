"""A genetic search for signal definitions, judged on rows that it never saw."""
