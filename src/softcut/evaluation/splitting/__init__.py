"""Splits that keep a group together, and that test on later rows only."""
