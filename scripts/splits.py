"""Draw the training and test rows of a resampling plan."""

from softcut.study.files import run_job
from softcut.study.stages.splits import write_splits

if __name__ == "__main__":
    run_job(write_splits)
