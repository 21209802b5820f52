"""Fuzzy decision trees and the fuzzy random forest (Bonissone et al. 2010)."""
