"""Scores stored predictions. No fit imports this, so a new metric refits nothing."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from softcut.study.stages.predictions import PROBABILITY


def metrics_by_split(rows: pd.DataFrame) -> dict[int, dict[str, float]]:
    """`rows` are one method's. A variant of the model gets only the first metric."""
    classes = [name.removeprefix(PROBABILITY) for name in rows if name.startswith(PROBABILITY)]
    y, predicted = (
        (rows[name].cat.set_categories(classes).cat.codes if classes else rows[name]).to_numpy()
        for name in ("actual", "predicted")
    )
    found: dict[int, dict[str, float]] = defaultdict(dict)
    groups = rows.groupby(["split", "part", "variant"], observed=True).indices
    for (split, part, variant), at in sorted(groups.items(), key=lambda group: group[1][0]):
        scores = (class_scores if classes else regression_scores)(y[at], predicted[at])
        if variant:
            scores = {f"{name}_{variant}": value for name, value in list(scores.items())[:1]}
        found[int(split)] |= {f"{part}_{name}": value for name, value in scores.items()}
    return found


def class_scores(y: Any, predicted: Any) -> dict[str, float]:
    """Balanced accuracy is the mean recall of the classes that occur in y."""
    hits, classes = predicted == y, np.unique(y, return_inverse=True)[1]
    recalls = np.bincount(classes, hits) / np.bincount(classes)
    return {"accuracy": float(hits.mean()), "balanced_accuracy": float(recalls.mean())}


def regression_scores(y: Any, predicted: Any) -> dict[str, float]:
    """`pi` is Lin and Cunningham's performance index, √Σ(y − ŷ)² / Σ|y|."""
    squares = float(np.sum((y - predicted) ** 2))
    return {"rmse": (squares / len(y)) ** 0.5, "pi": float(squares**0.5 / np.abs(y).sum())}
