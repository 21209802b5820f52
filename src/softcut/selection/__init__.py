"""Fuzzy-rough approximations, and feature selection by them."""
