"""The Xu study counts training work where the paper takes times. This checks the counts."""

import warnings
from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

import softcut
from benchmarks.command import show
from benchmarks.tables import from_catalogue
from benchmarks.timer import measure
from softcut.evaluation.fitting import Evaluation, Fold
from softcut.evaluation.steps.encoding import make_encoder
from softcut.study.xu2020 import work as probes

DATASETS, MOST_ROWS = ("breast_cancer_wisconsin", "heart_statlog", "adult"), 4000
DISCRETIZERS = [
    softcut.CAIMDiscretizer(),
    softcut.KMeansDiscretizer(robust=False),
    softcut.SMDDiscretizer(keep_strong_cuts=False),
    softcut.FORDADiscretizer(objective="product", random_state=0),
    softcut.FORDADiscretizer(objective="product", search="literal", random_state=0),
]
NETWORK = MLPClassifier((32, 16), learning_rate_init=0.01, max_iter=1000, random_state=0)


def _work_and_seconds(dataset: str) -> Iterator[tuple[str, str, float, float]]:
    X, y = (part[:MOST_ROWS] for part in from_catalogue(dataset))
    fold = Fold(0, X, y, X, y, np.unique(y))
    for partition in (clone(each).fit(X, y).partition_ for each in DISCRETIZERS):
        codes = make_encoder(X, partition, expand=True).fit_transform(X)
        for probe, model, given in (
            (probes.cart, DecisionTreeClassifier(random_state=0), codes),
            (probes.c45, softcut.C45Classifier(partitioner=partition), X),
            (probes.network, clone(NETWORK).set_params(early_stopping=dataset == "adult"), codes),
        ):
            model.fit(given, y)
            (cost,) = measure(partial(model.fit, given, y), budget=0.1)
            encoded = Fold(0, given, y, given, y, fold.classes)
            probe(found := Evaluation(model, fold, encoded, partition))
            yield probe.__name__, dataset, found.metrics["training_work"], cost.seconds


def work() -> None:
    """How often counted training work orders two discretizers as CPU time does."""
    with warnings.catch_warnings(action="ignore"):
        rows = [row for dataset in DATASETS for row in _work_and_seconds(dataset)]
    gaps = pd.DataFrame(
        (a[0], np.log(a[2] / b[2]), np.log(a[3] / b[3]))
        for a, b in combinations(rows, 2)
        if a[:2] == b[:2]
    ).set_axis(["model", "work", "time"], axis=1)
    gaps["agree"] = gaps["work"] * gaps["time"] > 0
    for percent in 5, 20:
        clear = gaps[gaps["time"].abs() > np.log1p(percent / 100)].groupby("model")["agree"]
        show(clear.agg(agree="sum", pairs="size"), title=f"Times over {percent}% apart")
