"""Scores and alphas. They store nothing."""
