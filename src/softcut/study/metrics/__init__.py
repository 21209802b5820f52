"""The metrics that a study can rank by. Only a tuned fit imports them."""
