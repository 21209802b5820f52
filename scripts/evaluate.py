"""Fit and score a model on each split."""

from softcut.study.files import quick_imports, run_batch

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.stages.evaluation import write_evaluation

    run_batch(write_evaluation)
