"""The walk forward through history, and the forecast that is its last step."""
