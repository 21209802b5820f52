"""Fuzzy trees and forests, with binary splits (ours) or multiway ones (Bonissone et al.)."""
