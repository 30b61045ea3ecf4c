"""Where in a grid the dates, the tables and their headers are."""
