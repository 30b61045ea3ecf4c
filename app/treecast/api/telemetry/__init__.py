"""Logs, request ids and latencies."""
