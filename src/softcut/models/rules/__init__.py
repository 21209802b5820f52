"""Fuzzy rule models, and the genetic algorithm that tunes their sets."""
