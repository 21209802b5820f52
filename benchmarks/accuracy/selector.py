"""What the default selection is worth on real tables, and what it finds in made-up ones."""

import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import f_classif
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.accuracy.collections import Named, development, held_out, sampled, study
from benchmarks.command import show
from softcut import FuzzyRoughSelector

MODELS = {
    "forest": RandomForestClassifier(100, random_state=0),
    "SVM": SVC(),
    "logistic": LogisticRegression(max_iter=1000),
}
LEAST_COLUMNS, FIXED_SIZES = 13, (5, 10, 20)
SIGNAL_DRAWS, GROUP_DRAWS = 200, 400


def _fold_scores(X: pd.DataFrame, y: Any, train: Any, test: Any) -> Iterator[dict[str, Any]]:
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


def _compare(tables: Iterable[Named]) -> None:
    warnings.filterwarnings("ignore", module="sklearn.feature_selection")  # constant columns
    records = [
        {"dataset": name} | record
        for name, X, y in sampled(tables)
        if X.shape[1] >= LEAST_COLUMNS
        for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y)
        for record in _fold_scores(X, y, train, test)
    ]
    table = pd.DataFrame(records).groupby(["choice", "dataset"]).mean()
    gains = (table.loc["default"] - table.loc["all"]).assign(share=table.loc["default", "share"])
    show(gains, ".1f", "The default's share of the columns, and its points over all columns")
    choices = table.groupby("choice")
    show(choices.mean().assign(tables=choices.size()), ".4g", "Means over the tables")


def selector() -> None:
    """Three models on the selected columns, on all, and on the F-test's."""
    _compare(chain(study(), held_out()))


def selector_development() -> None:
    """The same, on the tables that its search was designed on."""
    _compare(development())


def signals() -> None:
    """What the selector keeps of 25 normal columns, if three or none decide the target."""
    rows = []
    for seed in range(1000, 1000 + SIGNAL_DRAWS):
        rng = np.random.default_rng(seed)
        X, noise = rng.normal(size=(400, 25)), rng.normal(size=400)
        total = X[:, :3].sum(axis=1) + 0.5 * noise
        of_noise = FuzzyRoughSelector(min_features=0).fit(X, noise > 0).selected_
        rows.append(row := {"columns kept of pure noise": len(of_noise)})
        for name, y in ("classes", total > 0), ("a quantity", total):
            kept = set(FuzzyRoughSelector().fit(X, y).selected_)
            row[f"the three and at most one more, for {name}"] = kept >= {0, 1, 2} and len(kept) < 5
    show(pd.DataFrame(rows).mean().to_frame("Mean over the draws"))


def groups() -> None:
    """How often the selector keeps a useless column, if rows are visits or a series."""
    rng, patient = np.random.default_rng(7), np.arange(240) // 6

    def independent() -> tuple[Any, Any]:
        return rng.normal(size=(240, 5)), rng.integers(2, size=240)

    def visits() -> tuple[Any, Any]:
        X = rng.normal(size=(40, 5))[patient] + 0.1 * rng.normal(size=(240, 5))
        return X, rng.integers(2, size=40)[patient]

    def walks() -> tuple[Any, Any]:
        X = rng.normal(size=(240, 6)).cumsum(axis=0)
        return X[:, :5], X[:, 5] > np.median(X[:, 5])

    cases = {
        "independent": (independent, {}),
        "visits": (visits, {}),
        "visits, with groups": (visits, {"groups": patient}),
        "walks": (walks, {}),
        "walks, with times": (walks, {"times": np.arange(240)}),
    }
    model, shares = FuzzyRoughSelector(min_features=0), {}
    for name, (draw, keywords) in cases.items():
        kept = [len(model.fit(*draw(), **keywords).selected_) for _ in range(GROUP_DRAWS)]
        shares[name] = np.count_nonzero(kept) / GROUP_DRAWS
    show(pd.Series(shares).to_frame("Keeps a column"), ".0%")
