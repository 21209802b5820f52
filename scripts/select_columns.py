"""Fit a selector on the training rows of each split."""

from softcut.study.files import run_job
from softcut.study.stages.selection import write_selection

if __name__ == "__main__":
    run_job(write_selection)
