# Gives the verdicts again on fresh seeds, from the readings and controls alone:
#     snakemake --cores 8 --configfile examples/confirm.yaml --directory confirm
# Add `--config seed=102` for yet another run.
seed: 101
readings: {alone: true}
