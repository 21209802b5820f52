"""Gather a study's scores, and describe the run."""

from softcut.study.files import run_job
from softcut.study.stages.scores import write_scores

if __name__ == "__main__":
    run_job(write_scores)
