"""Compile an estimator's kernels into Numba's cache."""

from softcut.study.files import quick_imports, run_job

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.stages.warm_up import warm_up

    run_job(warm_up)
