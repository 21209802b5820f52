"""Ranks any set of methods on shared splits."""
