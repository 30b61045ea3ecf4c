"""Genetic searches: checked when posted, and run as a job."""
