# Snakemake reads this by itself.

# After a kill, the same command resumes. The workflow holds a lock of its own, which ends with
# the process, in place of Snakemake's, which outlives it.
rerun-incomplete: true
nolock: true

show-failed-logs: true

# A local job takes one core's share of this, so no more run at once than the machine has cores.
resources:
  machine_permille: 1000

# The default scheduler starts a solver for every decision.
scheduler: greedy
# For each job that has ended, Snakemake looks at all waiting jobs once in this span. With the
# default span of a second, that takes a tenth of the run's CPU time.
max-jobs-per-timespan: 6000/1m
