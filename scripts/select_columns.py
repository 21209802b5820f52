"""Fit a selector on the training rows of each split."""

from functools import partial

from softcut.study.files import quick_imports, run_job
from softcut.study.stages.batch import run_tasks

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.stages.selection import write_selection

    run_job(partial(run_tasks, write_selection))
