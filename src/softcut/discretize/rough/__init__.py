"""Crisp discretizers that judge the cuts of all columns together, by rough sets."""
