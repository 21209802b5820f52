"""Crisp discretizers that take one column at a time, or nearly so."""
