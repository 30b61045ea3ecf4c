"""Backtests: checked when posted, run as a job, and read as flat rows."""
