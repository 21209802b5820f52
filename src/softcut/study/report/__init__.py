"""Writes tables and figures, for any study."""
