"""What fuzzy c-means, selection and rule models cost, and what the default selection is worth.

    python benchmarks/selection.py [limits | speed | growth | accuracy]

The default is `limits`: selection on Adult and Prostate, which fails if a limit is passed.
"""

import argparse
import multiprocessing
import resource
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from measure import best_of_repeats, cpu_seconds
from real_tables import SHAPES, load, load_shape
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import f_classif
from sklearn.model_selection import StratifiedKFold

from softcut import FCMFuzzifier, FuzzyRoughSelector, FuzzyRuleClassifier, WangMendelRegressor

SECONDS, MEGABYTES = 30, 1000
SELECTORS = {
    "default": FuzzyRoughSelector(),
    "paper": FuzzyRoughSelector(algorithm="bhatt", partitioner=FCMFuzzifier(shape="hull")),
    "paper, neighbours": FuzzyRoughSelector(algorithm="bhatt"),
}
ACCURACY_SETS = (
    *("adenocarcinoma", "appendicitis", "australian", "breast_cancer_wisconsin", "flags", "glass"),
    *("heart_statlog", "ionosphere", "iris", "new_thyroid", "pima", "prostate", "sonar", "spectf"),
    *("srbct", "vehicle", "veteran", "wdbc", "wine"),
)


def seconds_of(call: Any) -> float:
    """The best of a few calls, since the first may compile."""
    first = cpu_seconds(call)
    return first if first > SECONDS else best_of_repeats(call, cpu_seconds(call), budget=1.0)


def select_once(name: str, X: pd.DataFrame, y: Any) -> tuple[float, float, int, str]:
    """In a process of its own, so the memory includes Python, the libraries and the table."""
    selector = SELECTORS[name]
    selector.fit(X.iloc[::5, :20], y[::5])
    seconds = cpu_seconds(partial(selector.fit, X, y))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return seconds, megabytes, len(selector.selected_), selector.status_


def limits() -> None:
    failures = []
    for dataset in "adult", "prostate":
        X, y = load(dataset)
        for name in SELECTORS:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                seconds, megabytes, n_kept, status = pool.submit(select_once, name, X, y).result()
            print(
                f"{dataset:9}{name:18}{seconds:6.2f} s{megabytes:5.0f} MB{n_kept:3} kept, {status}"
            )
            if seconds > SECONDS or megabytes > MEGABYTES or status == "budget":
                failures.append(f"{name} on {dataset}")
    if failures:
        sys.exit(f"Over the limit: {'; '.join(failures)}.")


def speed() -> None:
    for shape in SHAPES:
        X, y = load_shape(shape)
        for estimator in FCMFuzzifier(), FuzzyRoughSelector():
            print(f"{shape:12}{estimator!r:22}{seconds_of(partial(estimator.fit, X, y)):7.3f} s")
    for dataset, kind in ("pima", FuzzyRuleClassifier), ("gas_furnace", WangMendelRegressor):
        X, y = load(dataset)
        model = kind(tune=True, random_state=0)
        for columns in X.iloc[::2, :4], X.iloc[::2]:
            seconds = seconds_of(partial(model.fit, columns, y[::2].astype(float)))
            print(f"tuning {model.n_rules_} rules on {dataset} {columns.shape}: {seconds:.2f} s")


def growth() -> None:
    """Times at 1,000 × 8, and their ratios at ten times the rows and the columns."""
    estimators = {
        "FCM": FCMFuzzifier(),
        **SELECTORS,
        "rules": FuzzyRuleClassifier(),
        "Wang-Mendel": WangMendelRegressor(),
        "tuning": FuzzyRuleClassifier(tune=True, n_generations=300, random_state=0),
    }
    rng = np.random.default_rng(0)
    X = rng.normal(size=(10_000, 80))
    y = X[:, :3].sum(axis=1) + rng.normal(size=len(X)) > 0
    for name, estimator in estimators.items():
        base, tall, wide = (
            seconds_of(partial(estimator.fit, X[:n_rows, :n_columns], y[:n_rows]))
            for n_rows, n_columns in ((1000, 8), (10_000, 8), (1000, 80))
        )
        print(f"{name:18}{base:7.4f} s, rows ×{tall / base:.0f}, columns ×{wide / base:.0f}")


def accuracy() -> None:
    """Extra trees on each choice of columns, all made inside the folds of one 4-fold split."""
    warnings.filterwarnings("ignore", module="sklearn.feature_selection")  # constant columns
    records = []
    for dataset in ACCURACY_SETS:
        X, y = load(dataset)
        codes = {name: X[name].cat.codes for name in X.select_dtypes("category")}
        numbers = np.nan_to_num(X.assign(**codes).to_numpy(float))
        for train, test in StratifiedKFold(4, shuffle=True, random_state=0).split(X, y):
            choices = {
                name: SELECTORS[name].fit(X.iloc[train], y[train]).selected_
                for name in ("default", "paper")
            }
            ranked = np.argsort(-f_classif(numbers[train], y[train])[0])
            choices |= {"F-test": ranked[: len(choices["default"])], "all": np.arange(X.shape[1])}
            for name, columns in choices.items():
                kept = numbers[:, columns] if len(columns) else np.zeros((len(y), 1))
                trees = ExtraTreesClassifier(50, min_samples_leaf=2, random_state=0)
                score = trees.fit(kept[train], y[train]).score(kept[test], y[test])
                records.append((dataset, name, 100 * score, len(columns)))
    table = pd.DataFrame(records, columns=["dataset", "choice", "accuracy", "columns"])
    means = table.pivot_table(index="dataset", columns="choice", margins=True, margins_name="mean")
    print(means.drop(columns="mean", level="choice").round(1).to_string())


def main() -> None:
    parts = {part.__name__: part for part in (limits, speed, growth, accuracy)}
    parser = argparse.ArgumentParser(description="Benchmarks of selection and rule models.")
    parser.add_argument("part", nargs="?", choices=parts, default="limits")
    parts[parser.parse_args().part]()


if __name__ == "__main__":
    main()
