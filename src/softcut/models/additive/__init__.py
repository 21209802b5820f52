"""Models that add up a few readable terms: fuzzy rules, and scorecards. They are ours."""
