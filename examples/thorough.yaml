# Runs 48 readings of each paper, or all that it has if they are fewer, and Cadenas's exact resampling
# on all ten datasets with few rows:
#     snakemake --cores 8 --configfile examples/thorough.yaml
readings: {count: 48, size: thorough}
