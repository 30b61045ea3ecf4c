"""The commands that are clients of a server. Each imports what it needs when it runs."""
