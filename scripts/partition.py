"""Fit a partitioner on the training rows of each split."""

from softcut.study.files import run_job
from softcut.study.stages.partitions import write_partitions

if __name__ == "__main__":
    run_job(write_partitions)
