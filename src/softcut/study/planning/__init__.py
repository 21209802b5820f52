"""Turns the config into jobs. Runs inside Snakemake, before any job starts."""
