"""Lets the training rows choose one parameter of a model, given as `{"choose": values}`."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, clone

from softcut.study.splitting.plans import InnerSplits

# A long table uses only as many of the folds as it takes to test so many rows.
_FOLDS, _ENOUGH_TESTED = 3, 500


def choice_in(params: Mapping[str, Any]) -> tuple[str, list[Any]]:
    """The parameter and its values, which are none if there is no choice."""
    for name, value in params.items():
        if isinstance(value, dict) and isinstance(value.get("choose"), list):
            return name, value["choose"]
    return "", []


class Choice(BaseEstimator):
    """Fits `model` itself, with the best of `values` for its parameter `name` in inner folds.

    They are tried in order, until one does worse. Unlike `tune`, this refits no earlier step.
    """

    def __init__(
        self, model: Any, name: str, values: list[Any], regression: bool, balance: float
    ) -> None:
        self.model, self.name, self.values = model, name, values
        self.regression, self.balance = regression, balance

    def fit(self, X: Any, y: NDArray[Any], index: pd.Index, **by_row: NDArray[Any]) -> Self:
        """`index` has the groups and times. With no inner split, the first value stands."""
        inner = InnerSplits(_FOLDS, 0, self.regression)
        splits = list(inner.split(pd.DataFrame(index=index), y))
        while sum(len(test) for _, test in splits[1:]) >= _ENOUGH_TESTED:
            del splits[0]
        # Each split keeps its model, so that one with `warm_start` goes on from the last value.
        models, rows = [clone(self.model) for _ in splits], getattr(X, "iloc", X)
        best, least = self.values[0], np.inf
        for value in self.values:
            loss = 0.0
            for model, (train, test) in zip(models, splits, strict=True):
                setattr(model, self.name, value)
                with config_context(skip_parameter_validation=True):
                    model.fit(rows[train], y[train], **{k: v[train] for k, v in by_row.items()})
                    loss += self._loss(model, rows[test], y[test])
            if loss > least:
                break
            if loss < least:
                best, least = value, loss
        self.model.set_params(**{self.name: best}).fit(X, y, **by_row)
        return self

    def _loss(self, model: Any, X: Any, y: NDArray[Any]) -> float:
        """The squared error of a quantity or of the probabilities, or else the weighted errors."""
        if self.regression:
            return ((model.predict(X) - y) ** 2).sum()
        if hasattr(model, "predict_proba"):
            return ((model.predict_proba(X) - np.equal.outer(y, model.classes_)) ** 2).sum()
        _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        return (counts[codes] / len(y)) ** -self.balance @ (model.predict(X) != y)
