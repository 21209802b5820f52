"""A method as a scikit-learn pipeline. The workflow fits the same steps one at a time."""
