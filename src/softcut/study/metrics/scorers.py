"""Scores by any metric's name, be it ours or that of a scikit-learn scorer."""

import warnings
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer, get_scorer_names

from softcut._types import Floats
from softcut.study.metrics.formulas import Predicted, held_out_scores
from softcut.study.metrics.named import OWN, metric_named
from softcut.tabular import near_matches


@dataclass(frozen=True)
class Scorer:
    """For scikit-learn's `scoring`. Its values are those of scores.csv, so lower may be better."""

    metric: str
    # The one that counts as positive if there are two.
    rare_class: str | None = None
    sign: int = 1

    @classmethod
    def for_table(cls, metric: str, y: NDArray[Any]) -> Self:
        if y.dtype.kind == "f":
            return cls(metric)
        classes, counts = np.unique(y, return_counts=True)
        return cls(metric, str(classes[::-1][counts[::-1].argmin()]))

    def signed(self) -> Self:
        """Higher is better, as a search needs."""
        return replace(self, sign=metric_named(self.metric).sign)

    def __call__(self, estimator: Any, X: Any, y: Any) -> float:
        y, predicted = np.asarray(y), np.ravel(estimator.predict(X))
        if self.rare_class is None:
            return self.sign * self.of(Predicted(y.astype(float), predicted), [])
        classes, values = np.union1d(estimator.classes_, y), {}
        for name, method in ("shares", "predict_proba"), ("margins", "decision_function"):
            if metric_named(self.metric).balance is None and hasattr(estimator, method):
                given = getattr(estimator, method)(X)
                given = np.column_stack([-given, given]) if given.ndim == 1 else given
                values[name] = np.zeros((len(y), len(classes)))
                values[name][:, np.searchsorted(classes, estimator.classes_)] = given
        codes = np.searchsorted(classes, y), np.searchsorted(classes, predicted)
        return self.sign * self.of(Predicted(*codes, **values), classes.astype(str).tolist())

    def of(self, found: Predicted, classes: list[str]) -> float:
        """NaN if the rows or the model cannot give it."""
        if self.metric in OWN:
            return held_out_scores(found)[self.metric]
        if len(classes) == 2 and classes[0] == self.rare_class:
            flipped = (None if each is None else each[:, ::-1] for each in found[2:])
            found = Predicted(1 - found.y, 1 - found.predicted, *flipped)
        try:
            with warnings.catch_warnings(action="ignore"):
                return _by_scorer(self.metric, found, len(classes))
        except (ValueError, AttributeError):
            return np.nan


def check_metric(name: str, y: NDArray[Any]) -> None:
    """Raise a ValueError unless the metric can score the target y: floats, or else classes."""
    name, is_quantity = metric_named(name).name, y.dtype.kind == "f"
    if name not in (known := [*OWN, *get_scorer_names()]):
        raise ValueError(
            f"unknown metric {name!r}. {near_matches(name, known)} Use {', '.join(OWN)}, or the "
            "name of a scikit-learn scorer."
        )
    if _is_for_quantities(name) != is_quantity:
        kinds = ["a quantity", "classes"][:: -1 if is_quantity else 1]
        usual = "rmse or r2" if is_quantity else "balanced_accuracy or roc_auc"
        raise ValueError(f"{name} scores {kinds[0]}, but the target is {kinds[1]}. Try {usual}.")
    if name in OWN:
        return
    classes = np.unique(y[:0] if is_quantity else y)
    codes = y if is_quantity else np.searchsorted(classes, y)
    shares = None if is_quantity else np.full((len(y), len(classes)), 1 / len(classes))
    try:
        with warnings.catch_warnings(action="ignore"):
            _by_scorer(name, Predicted(codes, codes, shares), len(classes))
    except ValueError as error:
        hint = f" Try {name}_macro." if f"{name}_macro" in known else ""
        what = "this target" if is_quantity else f"{len(classes)} classes"
        reason = str(error).partition(". ")[0].rstrip(".")
        raise ValueError(f"{name} cannot score {what}: {reason}.{hint}") from None


def _is_for_quantities(name: str) -> bool:
    if name in OWN:
        return name in ("rmse", "r2")
    y = np.array([1.5, 2.25, 3.75])
    try:
        with warnings.catch_warnings(action="error"):  # a scorer of clusters only warns
            _by_scorer(name, Predicted(y, y), 0)
    except (ValueError, AttributeError, Warning):
        return False
    return True


def _by_scorer(name: str, found: Predicted, n_classes: int) -> float:
    model = _StoredClasses(found, n_classes) if n_classes else _StoredNumbers(found)
    return float(get_scorer(name)(model, found.y[:, None], found.y))


class _StoredNumbers(RegressorMixin, BaseEstimator):
    """Stands in for the model whose predictions it holds."""

    def __init__(self, found: Predicted) -> None:
        self.found = found

    def predict(self, X: Any) -> NDArray[Any]:
        return self.found.predicted


class _StoredClasses(ClassifierMixin, BaseEstimator):
    def __init__(self, found: Predicted, n_classes: int) -> None:
        self.found, self.n_classes, self.classes_ = found, n_classes, np.arange(n_classes)
        if found.shares is not None:
            self.predict_proba = self._shares
        elif found.margins is not None:
            self.decision_function = self._margins

    def predict(self, X: Any) -> NDArray[Any]:
        return self.found.predicted

    def _shares(self, X: Any) -> Floats | None:
        return self.found.shares

    def _margins(self, X: Any) -> Floats:
        assert self.found.margins is not None
        return self.found.margins[:, 1] if self.n_classes == 2 else self.found.margins

    # scikit-learn tells the two apart by these names.
    _shares.__name__, _margins.__name__ = "predict_proba", "decision_function"
