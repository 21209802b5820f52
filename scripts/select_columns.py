"""Fit a selector on the training rows of each split."""

from softcut.study.files import quick_imports, run_batch

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.stages.selection import write_selection

    run_batch(write_selection)
