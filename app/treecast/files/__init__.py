"""The bytes of a CSV, workbook or Parquet file as observations, and tables as CSV."""
