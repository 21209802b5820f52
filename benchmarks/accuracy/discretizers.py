"""Our settings of FORDA and BAGOFP beside the alternatives, on the same folds."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris
from sklearn.model_selection import RepeatedStratifiedKFold, ShuffleSplit, StratifiedKFold
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.accuracy.collections import STUDY
from benchmarks.command import show
from benchmarks.tables import from_catalogue
from softcut import BagOFPDiscretizer, FORDADiscretizer, FuzzyForestClassifier, MDLPDiscretizer
from softcut.evaluation.statistics import corrected_resampled_t
from softcut.evaluation.steps.encoding import make_encoder

# Those of Cadenas et al. and Xu et al.
DATASETS = [name for name in STUDY.split() if name not in ("new_thyroid", "pima", "veteran")]
XOR_DRAWS, XOR_ROWS, LONG = 20, 400, 10_000
IRIS_FOLDS = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)


def _xor_splits() -> Iterator[tuple[Any, ...]]:
    for draw in range(XOR_DRAWS):
        X = pd.DataFrame(np.random.default_rng(draw).random((XOR_ROWS + 2000, 6)))
        yield X, ((X[0] > 0.5) ^ (X[1] > 0.5)).to_numpy(), *np.split(np.arange(len(X)), [XOR_ROWS])


def _splits(dataset: str) -> Iterator[tuple[Any, ...]]:
    X, y = from_catalogue(dataset)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    if len(y) > LONG:
        folds = ShuffleSplit(1, test_size=0.2, random_state=0)
    return ((X, y, train, test) for train, test in folds.split(X, y))


def _scores(splits: Iterable[tuple[Any, ...]]) -> Any:
    """By method, with the study's encoding. A long table has a linear SVM."""
    rows = []
    for seed, (X, y, train, test) in enumerate(splits):
        known, is_long = X.iloc[train], len(y) > LONG
        svm, cart = LinearSVC() if is_long else SVC(), DecisionTreeClassifier(random_state=0)
        for name, method in {
            "MDLP": MDLPDiscretizer(),
            "FORDA": FORDADiscretizer(random_state=seed),
            "one grid": FORDADiscretizer(n_grids=1, random_state=seed),
        }.items():
            method.fit(known, y[train])
            rows.append(row := {"method": name, "cuts": sum(map(len, method.cuts_))})
            for title, model in ("SVM", svm), ("CART", cart):
                onehot = is_long and model is svm
                encoder = make_encoder(known, method.partition_, expand=True, onehot=onehot)
                model.fit(encoder.fit_transform(known), y[train])
                row[title] = 100 * model.score(encoder.transform(X.iloc[test]), y[test])
    return pd.DataFrame(rows).groupby("method", sort=False)


def forda() -> None:
    """Default FORDA beside MDLP, on XOR among noise and on the papers' datasets."""
    show(_scores(_xor_splits())[["CART", "cuts"]].agg(["min", "mean", "max"]), ".1f", "XOR")
    table = pd.DataFrame({name: _scores(_splits(name)).mean().unstack() for name in DATASETS}).T
    show(pd.concat([table, table.agg(["mean", "median"])]), ".1f")


def resampling() -> None:
    """BAGOFP's ways to draw its samples, on Iris at the paper's settings."""
    (X, y), found = load_iris(return_X_y=True), {}
    for resample in "once", "pool", "each_call":
        rows = []
        for seed, (train, test) in enumerate(IRIS_FOLDS.split(X, y)):
            bagofp = BagOFPDiscretizer(max_sets=None, resample=resample, random_state=seed).fit(
                X[train], y[train]
            )
            forest = FuzzyForestClassifier(
                splits="multiway", partitioner=bagofp.partition_, random_state=seed
            )
            accuracy = 100 * forest.fit(X[train], y[train]).score(X[test], y[test])
            rows.append((accuracy, sum(map(len, bagofp.cuts_))))
        found[resample] = pd.DataFrame(rows, columns=["accuracy", "cuts"])
    table = pd.DataFrame({name: folds.mean() for name, folds in found.items()}).T
    table["deviation"] = [folds["accuracy"].std() for folds in found.values()]
    table["corrected p, against each_call"] = [
        corrected_resampled_t((folds - found["each_call"])["accuracy"], test_to_train=1 / 4)
        for folds in found.values()
    ]
    show(table, ".2f")
