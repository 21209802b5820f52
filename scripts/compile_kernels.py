"""Compile an estimator's kernels into Numba's cache."""

from softcut.study.files import run_job
from softcut.study.stages.warm_up import warm_up

if __name__ == "__main__":
    run_job(warm_up)
