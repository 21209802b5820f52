"""What the rules ask about their jobs. It runs inside Snakemake."""
