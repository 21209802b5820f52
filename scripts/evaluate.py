"""Fit and score a model on each split."""

from softcut.study.files import run_job
from softcut.study.stages.evaluation import write_evaluation

if __name__ == "__main__":
    run_job(write_evaluation)
