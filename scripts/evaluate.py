"""Fit and score a model on each split."""

from functools import partial

from softcut.study.files import quick_imports, run_job
from softcut.study.stages.batch import run_tasks

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.stages.evaluation import write_evaluation

    run_job(partial(run_tasks, write_evaluation))
