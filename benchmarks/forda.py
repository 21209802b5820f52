"""Default FORDA beside MDLP: on XOR among noise, and on the study's classification datasets.

Both get the same folds, and the study's encoding, SVM and CART. Adult has one 80/20 split and a
linear SVM; the others have five stratified folds. Datasets come from the sources in config.yaml.
Name some on the command line to run only those; "xor" is one.
"""

import sys
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from real_tables import load
from sklearn.base import clone
from sklearn.model_selection import ShuffleSplit, StratifiedKFold
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from softcut import FORDADiscretizer, MDLPDiscretizer
from softcut.study.stages.encoding import make_encoder

DATASETS = [
    *("adenocarcinoma", "adult", "appendicitis", "australian", "breast_cancer_wisconsin", "flags"),
    *("glass", "heart_statlog", "ionosphere", "iris", "prostate", "sonar", "spectf", "srbct"),
    *("vehicle", "wdbc", "wine"),
]
METHODS = {
    "MDLP": MDLPDiscretizer(),
    "FORDA": FORDADiscretizer(),
    "one grid": FORDADiscretizer(n_grids=1),
}
XOR_DRAWS, XOR_ROWS = 20, 400
LONG = 10_000


def splits(dataset: str) -> Iterator[tuple[pd.DataFrame, Any, Any, Any]]:
    if dataset == "xor":
        for draw in range(XOR_DRAWS):
            X = pd.DataFrame(np.random.default_rng(draw).random((XOR_ROWS + 2000, 6)))
            rows = np.arange(len(X))
            yield X, ((X[0] > 0.5) ^ (X[1] > 0.5)).to_numpy(), rows[:XOR_ROWS], rows[XOR_ROWS:]
        return
    X, y = load(dataset)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    if len(y) > LONG:
        folds = ShuffleSplit(1, test_size=0.2, random_state=0)
    for train, test in folds.split(X, y):
        yield X, y, train, test


def accuracies(partition: Any, X: pd.DataFrame, y: Any, train: Any, test: Any) -> dict[str, float]:
    scores, is_long = {}, len(y) > LONG
    svm, cart = LinearSVC() if is_long else SVC(), DecisionTreeClassifier(random_state=0)
    for name, model in ("SVM", svm), ("CART", cart):
        encoder = make_encoder(
            X.iloc[train], partition, expand=True, onehot=is_long and model is svm
        )
        model.fit(encoder.fit_transform(X.iloc[train]), y[train])
        scores[name] = 100 * model.score(encoder.transform(X.iloc[test]), y[test])
    return scores


def measure(dataset: str) -> Iterator[dict[str, Any]]:
    for seed, (X, y, train, test) in enumerate(splits(dataset)):
        for name, method in METHODS.items():
            fitted = clone(method)
            if "random_state" in fitted.get_params():
                fitted.set_params(random_state=seed)
            start = time.process_time()
            fitted.fit(X.iloc[train], y[train])
            seconds, n_cuts = time.process_time() - start, sum(map(len, fitted.cuts_))
            scores = accuracies(fitted.partition_, X, y, train, test)
            yield {"dataset": dataset, "method": name, **scores, "cuts": n_cuts, "seconds": seconds}


def main() -> None:
    for method in METHODS.values():  # compiles outside the timed fits
        clone(method).fit([[0], [1], [2], [3]], [0, 0, 1, 1])
    rows = pd.DataFrame(
        [row for name in sys.argv[1:] or ["xor", *DATASETS] for row in measure(name)]
    )
    is_xor = rows["dataset"] == "xor"
    if is_xor.any():
        xor = rows[is_xor].groupby("method")[["CART", "cuts"]].agg(["min", "mean", "max"])
        print(f"XOR, {XOR_DRAWS} draws\n{xor.round(1)}\n")
    if not is_xor.all():
        means = rows[~is_xor].groupby(["dataset", "method"]).mean().unstack()
        means.loc["mean"] = means.mean()
        print(means.round(1).to_string())


if __name__ == "__main__":
    main()
