"""How often the readable models' ranges and intervals hold what they should."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.accuracy.readable import REGRESSORS
from benchmarks.accuracy.readable_tables import Task, tasks
from benchmarks.command import show
from benchmarks.tables import from_catalogue
from softcut import ScorecardClassifier, ScorecardRegressor

LEVELS = 0.5, 0.9, 0.99


def show_ranges(tables: Iterable[Task]) -> None:
    held = {}
    for name, X, y, folds in tables:
        for model, kind in REGRESSORS.items():
            for fold, (train, test) in enumerate(folds):
                fitted = kind().fit(X.iloc[train], y[train])
                for level in LEVELS:
                    low, high = fitted.predict_range(X.iloc[test], level).T
                    held[model, level, name, fold] = np.mean((low <= y[test]) & (y[test] <= high))
    by_table = 100 * pd.Series(held).groupby(level=[0, 1, 2]).mean()
    show(by_table.groupby(level=[0, 1]).agg(["mean", "min", "max", "count"]), ".1f")


def ranges() -> None:
    """The percentage of new rows in their predicted range, over the held-out tables."""
    show_ranges(tasks("held-out", regression=True))


def ranges_development() -> None:
    """The same over the development tables."""
    show_ranges(t for half in ("first half", "second half") for t in tasks(half, regression=True))


def _share_held(card: Any, X: pd.DataFrame, truth: pd.DataFrame) -> float:
    """Of the cells in the columns that have a curve, those whose 90% band holds the true points."""
    model, values, held = card._card, card._values(X), []
    for curve in model.curves:
        lower, upper, along = curve.place(values[curve.column])
        low, high = ((1 - along) * x[0, lower] + along * x[0, upper] for x in curve.interval(0.9))
        true = truth.iloc[:, curve.column] - truth.iloc[:, curve.column].mean()
        held.append(np.mean((low <= true) & (true <= high)))
    return 100 * float(np.mean(held))


def _trials(n_rows: int) -> Iterator[tuple[str, float]]:
    rng = np.random.default_rng(0)
    adult, classes = from_catalogue("adult")
    for _ in range(20):
        X = pd.DataFrame(rng.uniform(-2, 2, (n_rows, 6)))
        curves = [X[0] / 2, np.sin(1.5 * X[1]), X[2] ** 2 / 3, X[3].clip(0), X[4] / 10, 0 * X[5]]
        truth = pd.concat(curves, axis=1)
        total = truth.sum(axis=1) - 1
        card = ScorecardRegressor().fit(X, total + rng.normal(size=n_rows))
        yield "made-up, a quantity", _share_held(card, X, truth)
        card = ScorecardClassifier().fit(X, rng.random(n_rows) < expit(total))
        yield "made-up, two classes", _share_held(card, X, truth)
    # The truth of a real table is taken from a card on all the rows that no trial sees.
    order, classes = rng.permutation(len(adult)), np.asarray(classes)
    drawn, rest = np.split(order, [8 * n_rows])
    whole = ScorecardClassifier().fit(adult.iloc[rest], classes[rest])
    for rows in np.split(drawn, 8):
        X = adult.iloc[rows]
        yield (
            "Adult",
            _share_held(ScorecardClassifier().fit(X, classes[rows]), X, whole.contributions(X)),
        )


def intervals() -> None:
    """The percentage of a scorecard's true points that lie in their 90% bands."""
    rows = [(name, n, share) for n in (300, 2000) for name, share in _trials(n)]
    table = pd.DataFrame(rows, columns=["table", "rows", "held"])
    show(table.pivot_table("held", "table", "rows"), ".1f")
