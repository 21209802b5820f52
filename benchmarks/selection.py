"""What fuzzy c-means, selection and rule models cost, and what the default selection is worth.

    python benchmarks/selection.py [limits | speed | growth | signals]
    python benchmarks/selection.py [accuracy | development] --packages PACKAGES

The default is `limits`: selection on Adult and Prostate. `accuracy` scores the study and held-out
collections of forest_accuracy.py, which says how to fill PACKAGES. The selector's settings were
chosen on `development`. All but `speed` and `growth` fail if a target is missed.
"""

import argparse
import multiprocessing
import resource
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from forest_accuracy import Dataset, development, held_out, sampled, study
from measure import best_of_repeats, cpu_seconds
from real_tables import SHAPES, load, load_shape
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import f_classif
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from softcut import FCMFuzzifier, FuzzyRoughSelector, FuzzyRuleClassifier, WangMendelRegressor

SECONDS, MEGABYTES = 30, 1000
SELECTORS = {
    "default": FuzzyRoughSelector(),
    "paper": FuzzyRoughSelector(
        algorithm="bhatt", partitioner=FCMFuzzifier(shape="hull", robust=False)
    ),
    "paper, neighbours": FuzzyRoughSelector(algorithm="bhatt"),
}
MODELS = {
    "forest": RandomForestClassifier(100, random_state=0),
    "SVM": SVC(),
    "logistic": LogisticRegression(max_iter=1000),
}
LEAST_COLUMNS, FIXED_SIZES = 13, (5, 10, 20)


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


def signals() -> None:
    """Over 200 draws of 400 × 25 normal columns, of which three or none decide the target."""
    found: dict[str, list[bool]] = {"classes": [], "a quantity": []}
    kept_of_noise = []
    for seed in range(1000, 1200):
        rng = np.random.default_rng(seed)
        X, noise = rng.normal(size=(400, 25)), rng.normal(size=400)
        total = X[:, :3].sum(axis=1) + 0.5 * noise
        for name, y in ("classes", total > 0), ("a quantity", total):
            kept = set(FuzzyRoughSelector().fit(X, y).selected_)
            found[name].append(kept >= {0, 1, 2} and len(kept) <= 4)
        kept_of_noise.append(len(FuzzyRoughSelector(min_features=0).fit(X, noise > 0).selected_))
    for name, draws in found.items():
        print(f"For {name}, the three and at most one more: {np.mean(draws):.1%} of draws")
    print(f"Of pure noise, with min_features=0: {np.mean(kept_of_noise):.2f} columns on average")
    if min(map(np.mean, found.values())) < 0.9:
        sys.exit("The signals are missed too often.")


def fold_scores(X: pd.DataFrame, y: Any, train: Any, test: Any) -> Iterator[dict[str, Any]]:
    """Each model's accuracy on each choice of columns. All is fitted on the training rows."""
    blocks = [X[[name]] for name in X] if len(X.select_dtypes("category").columns) else [X]
    blocks = [pd.get_dummies(block).to_numpy(float) for block in blocks]
    sources = np.repeat(np.arange(X.shape[1]), [b.shape[1] for b in blocks] if blocks[1:] else 1)
    scaler = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
    numbers = scaler.fit(np.hstack(blocks)[train]).transform(np.hstack(blocks))
    # A nominal column counts as its best category.
    f_values = pd.Series(f_classif(numbers[train], y[train])[0]).groupby(sources).max()
    ranked = np.argsort(-f_values.fillna(0).to_numpy(), kind="stable")

    def chosen(**params: int) -> Any:
        selector = FuzzyRoughSelector(task="classification", **params)
        return selector.fit(X.iloc[train], y[train]).selected_

    choices = {"all": ranked, "default": chosen(), "first round": chosen(max_rounds=1)}
    for size in FIXED_SIZES:
        if size < X.shape[1]:
            choices[f"ours, {size}"] = chosen(min_features=size, max_features=size)
            choices[f"F-test, {size}"] = ranked[:size]
    for choice, columns in choices.items():
        kept = numbers[:, np.isin(sources, columns)]
        yield {"choice": choice, "share": 100 * len(columns) / X.shape[1]} | {
            name: 100 * model.fit(kept[train], y[train]).score(kept[test], y[test])
            for name, model in MODELS.items()
        }


def accuracy(datasets: Iterator[Dataset]) -> None:
    """One 5-fold split of each table with enough columns, of at most 1,000 rows."""
    warnings.filterwarnings("ignore", module="sklearn.feature_selection")  # constant columns
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    records = [
        {"dataset": name} | record
        for name, X, y in sampled(datasets)
        if X.shape[1] >= LEAST_COLUMNS
        for train, test in folds.split(X, y)
        for record in fold_scores(X, y, train, test)
    ]
    table, models = pd.DataFrame(records).groupby(["choice", "dataset"]).mean(), list(MODELS)
    print("The default's share of the columns, and its points over all columns:")
    gains = table.loc["default"][models] - table.loc["all"][models]
    print(gains.assign(share=table.loc["default"]["share"]).round(1).to_string(), end="\n\n")
    means = table.groupby("choice").mean()
    print(means.assign(tables=table.groupby("choice").size()).round(2).to_string())
    leads = [means.loc[f"ours, {size}"] - means.loc[f"F-test, {size}"] for size in FIXED_SIZES]
    targets = {
        "within 1 point of all columns": (gains.mean() >= -1).all(),
        "at most 60% of the columns": means.loc["default", "share"] <= 60,
        "ahead of the F-test": all((lead[models] > 0).all() for lead in leads),
    }
    if missed := [target for target, is_met in targets.items() if not is_met]:
        sys.exit(f"Missed: {'; '.join(missed)}.")


def main() -> None:
    parts = {part.__name__: part for part in (limits, speed, growth, signals)}
    parser = argparse.ArgumentParser(description="Benchmarks of selection and rule models.")
    choices = [*parts, "accuracy", "development"]
    parser.add_argument("part", nargs="?", choices=choices, default="limits")
    parser.add_argument("--packages", type=Path, help="where pip put the data packages")
    options = parser.parse_args()
    if options.part in parts:
        parts[options.part]()
    elif options.packages is None:
        parser.error(f"{options.part} needs --packages")
    elif options.part == "development":
        accuracy(development(options.packages))
    else:
        accuracy(chain(study(), held_out(options.packages)))


if __name__ == "__main__":
    main()
