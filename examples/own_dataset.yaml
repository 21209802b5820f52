# Runs the benchmark on a file of one's own:
#     python examples/write_table.py
#     snakemake --cores 8 benchmark --configfile examples/own_dataset.yaml
datasets:
  wines: {title: My wines, path: wines.csv, target: cultivar}

studies:
  benchmark:
    datasets: [wines]  # lists replace, so name the others too to keep them
    methods: [default]  # those of `softcut compare`
