"""Observations from CSV, Excel and Parquet files, and tables as CSV."""
