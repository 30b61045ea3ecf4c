"""The tables of docs/evidence.md, from backtests through the API of a real server."""
