"""Our own metrics, over the predictions of one split. NaN is for one that is not defined."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from softcut._types import Floats

_SIDES: Any = "left", "right"


class Predicted(NamedTuple):
    """Classes are codes. Probabilities and decision values have a column for each."""

    y: NDArray[Any]
    predicted: NDArray[Any]
    shares: Floats | None = None
    margins: Floats | None = None


def class_scores(y: Any, predicted: Any) -> dict[str, float]:
    """Balanced accuracy is the mean recall of the classes that occur in y."""
    hits, classes = predicted == y, np.unique(y, return_inverse=True)[1]
    recalls = np.bincount(classes, hits) / np.bincount(classes)
    return {"accuracy": float(hits.mean()), "balanced_accuracy": float(recalls.mean())}


def regression_scores(y: Any, predicted: Any) -> dict[str, float]:
    """`pi` is Lin and Cunningham's performance index, √Σ(y − ŷ)² / Σ|y|."""
    squares, size = float(np.sum((y - predicted) ** 2)), float(np.abs(y).sum())
    return {"rmse": (squares / len(y)) ** 0.5, "pi": squares**0.5 / size if size else np.nan}


def held_out_scores(found: Predicted) -> dict[str, float]:
    """All of them. Training rows get only `class_scores` or `regression_scores`."""
    y, predicted, shares, margins = found
    if y.dtype.kind == "f":
        return regression_scores(y, predicted) | {"r2": _r2(y, predicted)}
    scores = class_scores(y, predicted) | {"kappa": _kappa(y, predicted)}
    scores["roc_auc"] = _auc(y, margins if shares is None else shares)
    return scores | {"log_loss": np.nan if shares is None else _log_loss(y, shares)}


def _r2(y: Floats, predicted: Floats) -> float:
    spread = np.sum((y - y.mean()) ** 2)
    return float(1 - np.sum((y - predicted) ** 2) / spread) if np.ptp(y) else np.nan


def _kappa(y: Any, predicted: Any) -> float:
    n_classes = max(y.max(), predicted.max()) + 1
    actual, guessed = (np.bincount(each, minlength=n_classes) for each in (y, predicted))
    by_chance, hits = int(actual @ guessed), int(np.sum(y == predicted)) * len(y)
    return (hits - by_chance) / (len(y) ** 2 - by_chance) if by_chance < len(y) ** 2 else np.nan


def _auc(y: Any, values: Floats | None) -> float:
    """The mean, over the classes that occur in y, of each one's AUC against the rest."""
    present = np.unique(y)
    if values is None or len(present) < 2:
        return np.nan
    found = []
    for label in present[1:] if values.shape[1] == 2 else present:
        own, others = values[y == label, label], np.sort(values[y != label, label])
        beaten = sum(np.searchsorted(others, own, side).sum() for side in _SIDES) / 2
        found.append(beaten / (len(own) * len(others)))
    return float(np.mean(found))


def _log_loss(y: Any, shares: Floats) -> float:
    """As in scikit-learn, a probability of 0 counts as the precision of a float."""
    least = np.finfo(float).eps
    return float(-np.log(np.clip(shares[np.arange(len(y)), y], least, 1 - least)).mean())
