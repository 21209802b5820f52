"""Scores stored predictions. No fit imports this, so a new metric refits nothing."""

from collections import defaultdict
from math import isnan
from typing import Any

import numpy as np
import pandas as pd

from softcut.study.metrics.formulas import (
    Predicted,
    class_scores,
    held_out_scores,
    regression_scores,
)
from softcut.study.stages.predictions import MARGIN, PROBABILITY


def metrics_by_split(rows: pd.DataFrame, scorer: Any = None) -> dict[int, dict[str, float]]:
    """`rows` are one method's. A variant of the model gets only the first metric.

    `scorer` is the `Scorer` of a metric that is not one of ours.
    """
    classes = [name.removeprefix(PROBABILITY) for name in rows if name.startswith(PROBABILITY)]
    y, predicted = (
        (rows[name].cat.set_categories(classes).cat.codes if classes else rows[name]).to_numpy()
        for name in ("actual", "predicted")
    )
    if classes:
        y, predicted = y.astype(np.int64), predicted.astype(np.int64)
    values = [
        rows[[name for name in rows if name.startswith(kind)]].to_numpy(dtype=float)
        for kind in (PROBABILITY, MARGIN)
    ]
    found: dict[int, dict[str, float]] = defaultdict(dict)
    of_one_class = []
    groups = rows.groupby(["split", "part", "variant"], observed=True).indices
    for (split, part, variant), at in sorted(groups.items(), key=lambda group: group[1][0]):
        if part == "test" and not variant:
            given = (v[at] if v.size and not np.isnan(v[at]).any() else None for v in values)
            tested = Predicted(y[at], predicted[at], *given)
            scores = held_out_scores(tested)
            scores |= {scorer.metric: scorer.of(tested, classes)} if scorer else {}
            of_one_class += [int(split)] * bool(classes and np.ptp(y[at]) == 0)
        else:
            scores = (class_scores if classes else regression_scores)(y[at], predicted[at])
        if variant:
            scores = {f"{name}_{variant}": value for name, value in list(scores.items())[:1]}
        found[int(split)] |= {f"{part}_{k}": v for k, v in scores.items() if not isnan(v)}
    # Test rows of one class would reward guessing it. If all splits are so, as when one row or
    # subject is left out, each keeps its recall.
    for split in of_one_class:
        found[split].pop("test_kappa", None)
        if len(of_one_class) < len(found):
            del found[split]["test_balanced_accuracy"]
    return found
