# Needs `pip install ".[slurm]"`, and a folder that the nodes share:
#     snakemake --profile profiles/slurm
# The rules declare their own threads, memory and run time.
executor: slurm
jobs: 100
# A shared file system may show a new file late.
latency-wait: 60
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
