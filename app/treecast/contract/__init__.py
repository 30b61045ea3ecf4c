"""The bodies of the HTTP API, shared by server and client. Imports no numerics."""
