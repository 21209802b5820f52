"""Reads and writes users' tables. Imports neither scikit-learn nor Numba."""
