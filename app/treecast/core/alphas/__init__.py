"""Grinold and Kahn's forecasting formula: from raw views to forecasts of return."""
