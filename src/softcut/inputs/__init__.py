"""Checks what callers pass to an estimator, and turns it into arrays."""
