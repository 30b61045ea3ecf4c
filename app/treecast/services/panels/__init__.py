"""A model's panel, from stored series and fits."""
