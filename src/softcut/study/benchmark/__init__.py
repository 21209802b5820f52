"""The ranking's tables, under the name by which the first manual showed them."""
