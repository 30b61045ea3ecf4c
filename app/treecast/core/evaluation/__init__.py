"""What a walk's forecasts were worth: figures, baselines, controls and verdicts."""
