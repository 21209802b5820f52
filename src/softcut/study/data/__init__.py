"""Fetches datasets and reads them into tables."""
