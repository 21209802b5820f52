"""The work of each rule, from splits to significance tests."""
