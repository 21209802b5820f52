# Gives the verdicts again on a fresh seed, and runs only what they need:
#     snakemake --cores 8 --configfile examples/confirm.yaml --directory confirm
# Add `--config seed=5` for yet another run.
seed: 2027
readings: {alone: true, size: verdicts}
