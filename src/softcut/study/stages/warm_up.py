"""Fits an estimator on a toy table, which makes Numba compile its kernels and cache them."""

from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

from softcut.partition._partition import Partition
from softcut.study.files import write_atomically
from softcut.study.stages.folds import accepts, build


def warm_up(output: Path, *, path: str) -> None:
    x = np.arange(40)
    X = pd.DataFrame({"a": x, "b": x * 7 % 40, "c": pd.Categorical(x % 3)})
    estimator = build(path, {}, seed=0)
    if accepts(path, "partitioner"):
        given = Partition.from_cuts([[10, 20], [20], []], categories=[None, None, [0, 1, 2]])
        estimator.set_params(partitioner=given)
    # The estimators of a subpackage share kernels, so they take turns.
    with FileLock(output.parent / f".{type(estimator).__module__.split('.')[1]}.lock"):
        estimator.fit(X, x // 10 % 2)
        (estimator.predict if hasattr(estimator, "predict") else estimator.transform)(X)
    write_atomically(output, "")
