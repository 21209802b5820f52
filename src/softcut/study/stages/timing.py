"""The CPU time of a fit, without the costs that a process pays once."""

import contextlib
import time
import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone

# A fit this short is at the mercy of one interruption, so the best of a few counts.
SHORT_SECONDS = 0.01
_MOST_REPEATS = 3
_warm: set[tuple[object, ...]] = set()
_ByRow = dict[str, NDArray[Any]]


def timed_fit(
    estimator: Any, X: Any, y: NDArray[Any], by_row: _ByRow | None = None, *, repeat: bool = True
) -> float:
    """Fit `estimator`, and return the CPU seconds. `by_row` has more arguments of its `fit`."""
    by_row = by_row or {}
    # Settings that are words or switches may lead to other kernels.
    settings = (v for v in vars(estimator).values() if isinstance(v, str | bool))
    kind = type(estimator), *settings, *by_row
    # Only kernels need loading. Other estimators are repeated below, or too slow to notice.
    if kind not in _warm and not kind[0].__module__.startswith("sklearn."):
        _warm.add(kind)
        rows = np.flatnonzero(pd.Series(y).groupby(y).cumcount() < 10)
        rows = rows[:30] if y.dtype.kind == "f" else rows
        # This fit only loads code, so it does not matter if so few rows do not suit the estimator.
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            few = {name: values[rows] for name, values in by_row.items()}
            clone(estimator, safe=False).fit(getattr(X, "iloc", X)[rows], y[rows], **few)
    times = [fit_seconds(estimator, X, y, **by_row)]
    while repeat and sum(times) < SHORT_SECONDS and len(times) < _MOST_REPEATS:
        times.append(fit_seconds(clone(estimator, safe=False), X, y, **by_row))
    return min(times)


def fit_seconds(estimator: Any, X: Any, y: NDArray[Any], **by_row: Any) -> float:
    start = time.process_time()
    estimator.fit(X, y, **by_row)
    return time.process_time() - start
