"""The ways to read what a paper leaves open, with the controls and leaks that run beside them."""
