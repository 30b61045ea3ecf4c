"""The queue and the processes that fit models."""
