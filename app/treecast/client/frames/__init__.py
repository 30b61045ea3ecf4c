"""DataFrames in and out. Importing a module of this package loads pandas and pyarrow."""
