"""Draw the training and test rows of a resampling plan."""

from softcut.study.files import quick_imports, run_job

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.stages.splits import write_splits

    run_job(write_splits)
