"""What the workflow runs: data, jobs, statistics, tables and figures."""
