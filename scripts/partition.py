"""Fit a partitioner on the training rows of each split."""

from softcut.study.files import quick_imports, run_batch

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.stages.partitions import write_partitions

    run_batch(write_partitions)
