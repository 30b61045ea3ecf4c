"""Predictive distributions, and their score."""
