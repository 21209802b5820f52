"""Read a dataset's raw files into its table."""

from softcut.study.data.readers import write_table
from softcut.study.files import run_job

if __name__ == "__main__":
    run_job(write_table)
