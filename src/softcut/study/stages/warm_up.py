"""Fits estimators on a toy table, which makes Numba compile their kernels and cache them."""

import contextlib
from typing import Any

import numpy as np
import pandas as pd

from softcut.partition import Partition
from softcut.study.files import write_json
from softcut.study.method.rows import takes
from softcut.study.method.seeding import build


def warm_up(
    *, listing: str, variants: list[tuple[str, dict[str, Any], bool]], grouped: bool
) -> None:
    """A variant is an import path, its parameters, and whether it is handed a partition."""
    # The last rows repeat the first with the other class. A search that can fit every row may end
    # before it has reached all its kernels.
    x, y = np.arange(44) % 40, (np.arange(44) >= 20).astype(int)
    X = pd.DataFrame({"a": x, "b": x * 7 % 40, "c": x // 3, "d": pd.Categorical(x % 20)})
    categories = [None, None, None, list(range(20))]
    given = Partition.from_cuts([[10, 20], [20], [6], []], categories=categories)
    for path, params, partitioned in variants:
        estimator = build(path, params | ({"partitioner": given} if partitioned else {}), seed=0)
        # Settings that do not suit this table are for the real job to judge.
        with contextlib.suppress(ValueError):
            if grouped and takes(type(estimator).fit, "groups"):
                estimator.fit(X, y, groups=x // 2)
            if not partitioned:  # a forest has kernels of its own for a table of numbers alone
                estimator.fit(X.drop(columns="d"), y)
            estimator.fit(X, y)
            (estimator.predict if hasattr(estimator, "predict") else estimator.transform)(X)
    write_json(listing, variants)
