"""Fits an estimator on a toy table, which makes Numba compile its kernels and cache them."""

from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

from softcut.study.files import write_atomically
from softcut.study.stages.folds import build


def warm_up(output: Path, *, path: str) -> None:
    x = np.arange(40)
    X = pd.DataFrame({"a": x, "b": x * 7 % 40, "c": pd.Categorical(x % 3)})
    # Estimators share kernels, so they take turns.
    with FileLock(output.parent / ".lock"):
        estimator = build(path, {}, seed=0).fit(X, x // 10 % 2)
        (estimator.predict if hasattr(estimator, "predict") else estimator.transform)(X)
    write_atomically(output, "")
