"""Tables and queries. A query takes a connection, and never commits."""
