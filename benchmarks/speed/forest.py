"""Each forest is fitted on 20,000 × 20 numbers, and predicts 20,000 new rows."""

import pickle
from functools import partial

import pandas as pd
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

from benchmarks.command import show
from benchmarks.timer import measure
from softcut import FuzzyForestClassifier

ROWS = 20_000
# The settings of `make_classification`, and the number of trees.
CASES = {
    "2 classes, 2 informative columns": ({}, 30),
    "2 classes, 10 informative": ({"n_informative": 10}, 30),
    "100 classes, 10 informative": (
        {"n_informative": 10, "n_classes": 100, "n_clusters_per_class": 1},
        10,
    ),
}


def forest() -> None:
    """The default forest's fit, prediction and pickled size, as ratios to a random forest's."""
    rows = {}
    for name, (settings, n_trees) in CASES.items():
        X, y = make_classification(2 * ROWS, 20, random_state=0, **settings)
        kinds = FuzzyForestClassifier, RandomForestClassifier
        both = [kind(n_estimators=n_trees, random_state=0) for kind in kinds]
        both[0].fit(X[:1000], y[:1000]).predict(X[:10])
        calls = {"fit": (X[:ROWS], y[:ROWS]), "predict": (X[ROWS:],), "predict_proba": (X[ROWS:],)}
        rows[name] = row = {}
        for method, data in calls.items():
            ours, theirs = measure(*(partial(getattr(model, method), *data) for model in both))
            row[method] = ours.seconds / theirs.seconds
        sizes = [len(pickle.dumps(model)) for model in both]
        row |= {"Size": sizes[0] / sizes[1], "Our MB a tree": sizes[0] / n_trees / 2**20}
    show(pd.DataFrame(rows).T, ".2f")
