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
_SHORT_SECONDS = 0.01
_MOST_REPEATS = 3
_warm: set[tuple[object, ...]] = set()


def timed_fit(estimator: Any, X: Any, y: NDArray[Any], *, repeat: bool = True) -> float:
    """Fit `estimator`, and return the CPU seconds."""
    # Settings that are words or switches may lead to other kernels.
    kind = type(estimator), *(v for v in vars(estimator).values() if isinstance(v, str | bool))
    # Only kernels need loading. Other estimators are repeated below, or too slow to notice.
    if kind not in _warm and not kind[0].__module__.startswith("sklearn."):
        _warm.add(kind)
        rows = np.flatnonzero(pd.Series(y).groupby(y).cumcount() < 10)
        rows = rows[:30] if y.dtype.kind == "f" else rows
        # This fit only loads code, so it does not matter if so few rows do not suit the estimator.
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            clone(estimator, safe=False).fit(getattr(X, "iloc", X)[rows], y[rows])
    times = [_seconds(estimator, X, y)]
    while repeat and sum(times) < _SHORT_SECONDS and len(times) < _MOST_REPEATS:
        times.append(_seconds(clone(estimator, safe=False), X, y))
    return min(times)


def fit_time_ratio(estimator: Any, X: Any, X_baseline: Any, y: NDArray[Any]) -> float:
    """A fit's time on X over that on `X_baseline`.

    A machine's speed drifts by more than the difference, so the two fits take turns.
    """
    pairs: list[list[float]] = []
    while np.sum(pairs) < 5 * _SHORT_SECONDS and len(pairs) < 25:
        pairs.append([_seconds(clone(estimator, safe=False), each, y) for each in (X, X_baseline)])
    best, baseline = np.min(pairs, axis=0)
    return float(best / baseline)


def _seconds(estimator: Any, X: Any, y: NDArray[Any]) -> float:
    start = time.process_time()
    estimator.fit(X, y)
    return time.process_time() - start
