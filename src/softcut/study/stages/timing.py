"""The CPU time of a fit, without the costs that a process pays once."""

import contextlib
import time
import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone

from softcut.study.method.rows import Fit

_warm: set[tuple[object, ...]] = set()


def timed_fit(fit: Fit, *, warm_up: bool) -> float:
    """Fit the estimator, and return the CPU seconds."""
    if warm_up:
        _pay_first_costs(fit)
    return fit_seconds(fit.estimator, fit.X, fit.y, **fit.by_row)


def _pay_first_costs(fit: Fit) -> None:
    """The first of each kind of estimator in a process is fitted on a few rows beforehand."""
    estimator, X, y, by_row = fit
    # Settings that are words or switches may lead to other kernels.
    settings = (v for v in vars(estimator).values() if isinstance(v, str | bool))
    kind = type(estimator), *settings, *by_row
    # These are slow even on a few rows, and have no kernel to load.
    if kind in _warm or type(estimator).__module__.startswith("sklearn.ensemble."):
        return
    _warm.add(kind)
    rows = np.flatnonzero(pd.Series(y).groupby(y).cumcount() < 10)
    rows = rows[:30] if y.dtype.kind == "f" else rows
    # This fit only loads code, so it does not matter if so few rows do not suit the estimator.
    with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
        few = {name: values[rows] for name, values in by_row.items()}
        clone(estimator, safe=False).fit(getattr(X, "iloc", X)[rows], y[rows], **few)


def fit_seconds(estimator: Any, X: Any, y: NDArray[Any], **by_row: Any) -> float:
    start = time.process_time()
    estimator.fit(X, y, **by_row)
    return time.process_time() - start
