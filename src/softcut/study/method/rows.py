"""What passes from one step of a method to the next, and what all steps share."""

import copy
import inspect
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from softcut.partition import Partition
from softcut.study.data.table_file import dependence

_signature = cache(inspect.signature)


@dataclass(frozen=True)
class Rows:
    """A table, with the partition of its columns and, for a regression, that of the target."""

    X: pd.DataFrame
    inputs: Partition | None = None
    target: Partition | None = None

    def only(self, kept: list[str]) -> Self:
        inputs = self.inputs.select(kept) if self.inputs and kept else None
        return replace(self, X=self.X[kept], inputs=inputs)


class Fit(NamedTuple):
    """The arguments of an estimator's `fit`. Each of `by_row` has a value for each row."""

    estimator: Any
    X: Any
    y: NDArray[Any]
    by_row: dict[str, NDArray[Any]]


class Step(BaseEstimator):
    """Fits a copy of `estimator`, as `estimator_`, on the form of the table that it needs."""

    estimator_: Any

    def __init__(self, estimator: Any, regression: bool = False) -> None:
        self.estimator = estimator
        self.regression = regression

    def fit(self, X: pd.DataFrame | Rows, y: Any) -> Self:
        fit = self.prepare(as_rows(X), np.asarray(y, dtype=float if self.regression else None))
        fit.estimator.fit(fit.X, fit.y, **fit.by_row)
        return self

    def prepare(self, rows: Rows, y: NDArray[Any]) -> Fit:
        """All of `fit` but the estimator's own, which the workflow times."""
        raise NotImplementedError

    def _copy(self, rows: Rows) -> Any:
        """With the partitions, if it takes them. One of ours is told its task."""
        made = copy.deepcopy(self.estimator)
        params: dict[str, Any] = {"partitioner": rows.inputs, "target_partitioner": rows.target}
        if type(made).__module__.startswith("softcut."):
            params["task"] = "regression" if self.regression else "classification"
        for name, value in params.items():
            if value is not None and takes(type(made), name):
                setattr(made, name, value)
        return made


def as_rows(X: pd.DataFrame | Rows) -> Rows:
    return X if isinstance(X, Rows) else Rows(X)


def takes(function: Any, parameter: str) -> bool:
    return parameter in _signature(function).parameters


def dependence_for(estimator: Any, X: pd.DataFrame) -> dict[str, NDArray[Any]]:
    """As far as its `fit` takes them. A single group or time says nothing."""
    found = dependence(X).items()
    return {k: v for k, v in found if takes(type(estimator).fit, k) and (v != v[0]).any()}
