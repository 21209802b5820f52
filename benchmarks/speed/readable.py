"""The readable models work harder the more there is to find, so these tables hold more."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import softcut
from benchmarks.command import show
from benchmarks.timer import measure

SHAPES = (500, 15), (100, 6000), (50_000, 20)
TARGETS = {"two classes": 2, "five classes": 5, "a quantity": 0}


def wavy(n_rows: int, n_columns: int, n_classes: int) -> tuple[Any, Any]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, n_columns))
    y = np.sin(X[:, :20] * (1 + np.arange(min(n_columns, 20)) / 5)).sum(axis=1)
    y += 3 * X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=n_rows)
    return X, np.digitize(
        y, np.quantile(y, np.arange(1, n_classes) / n_classes)
    ) if n_classes else y


def readable() -> None:
    """Rules and scorecards, on tables with a wavy effect in up to 20 columns."""
    rows = {}
    for kind in "FuzzyRule", "Scorecard":
        for target, n_classes in TARGETS.items():
            model = getattr(softcut, kind + ("Classifier" if n_classes else "Regressor"))()
            fits = (partial(model.fit, *wavy(*shape, n_classes)) for shape in SHAPES)
            rows[f"{kind}, {target}"] = list(map(str, measure(*fits, budget=0.5)))
    show(pd.DataFrame(rows, index=["{:,}×{:,}".format(*shape) for shape in SHAPES]).T)
