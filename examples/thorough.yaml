# Runs 48 readings of each paper, or all that it has if they are fewer:
#     snakemake --cores 8 --configfile examples/thorough.yaml
readings: {count: 48}
