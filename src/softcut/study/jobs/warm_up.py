"""Fits estimators on a toy table, which makes Numba compile their kernels and cache them."""

import contextlib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from softcut.evaluation.files import write_json
from softcut.evaluation.importing import accepts
from softcut.evaluation.method import Seeded
from softcut.partition import Partition


def warm_up(
    *, listing: Path, variants: list[tuple[str, dict[str, Any], bool]], grouped: bool
) -> None:
    """A variant is an import path, its parameters, and whether it is handed a partition."""
    # The last rows repeat the first with the other class. A search that can fit every row may end
    # before it has reached all its kernels.
    x, y = np.arange(44) % 40, (np.arange(44) >= 20).astype(int)
    X = pd.DataFrame({"a": x, "b": x * 7 % 40, "c": x // 3, "d": pd.Categorical(x % 20)})
    categories = [None, None, None, list(range(20))]
    given = Partition.from_cuts([[10, 20], [20], [6], []], categories=categories)
    for path, params, partitioned in variants:
        params = params | ({"partitioner": given} if partitioned else {})
        estimator = Seeded(path=path, params=params).build()
        # Settings that do not suit this table are for the real job to judge.
        with contextlib.suppress(ValueError):
            if grouped and accepts(type(estimator).fit, "groups"):
                estimator.fit(X, y, groups=x // 2)
            if not partitioned:  # a forest has kernels of its own for a table of numbers alone
                estimator.fit(X.drop(columns="d"), y)
            estimator.fit(X, y)
            (estimator.predict if hasattr(estimator, "predict") else estimator.transform)(X)
    write_json(listing, variants)
