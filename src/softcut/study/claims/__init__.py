"""Decides which of the papers' claims hold."""
