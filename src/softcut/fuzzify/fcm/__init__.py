"""Fuzzy c-means on one column at a time."""
