# Snakemake reads this by itself.

# After a kill, the same command resumes. The workflow holds a lock of its own, which ends with
# the process, in place of Snakemake's, which outlives it.
rerun-incomplete: true
nolock: true

# Settings and code are hashed into file names, so Snakemake's other triggers could only cause
# needless work.
rerun-triggers: [mtime]

# The default scheduler starts a solver for every decision.
scheduler: greedy
