"""The tables, figures and advice of a ranking."""
