"""Each way of laying out a table, read into series."""
