"""The default fuzzy forest and tree beside scikit-learn's, on the same folds."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from benchmarks.accuracy.collections import Named, development, held_out, sampled, study
from benchmarks.command import show
from softcut import FuzzyForestClassifier, FuzzyTreeClassifier

N_TREES = 100


def _scores(X: pd.DataFrame, y: Any) -> dict[str, float]:
    """Accuracy in percent, and the forests' Brier scores. scikit-learn gets one-hot categories."""
    one_hot, truth = pd.get_dummies(X).to_numpy(float), pd.factorize(y)[0]
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3 if len(y) < 1000 else 1, random_state=0)
    results = []
    for seed, (train, test) in enumerate(folds.split(X, y)):
        models = {
            "fuzzy forest": FuzzyForestClassifier(n_estimators=N_TREES, random_state=seed),
            "random forest": RandomForestClassifier(N_TREES, random_state=seed),
            "fuzzy tree": FuzzyTreeClassifier(random_state=seed),
            "CART": DecisionTreeClassifier(random_state=seed),
        }
        result = {}
        for name, model in models.items():
            rows = X.iloc if name.startswith("fuzzy") else one_hot
            shares = model.fit(rows[train], truth[train]).predict_proba(rows[test])
            result[name] = 100 * np.mean(model.classes_[shares.argmax(axis=1)] == truth[test])
            if name.endswith("forest"):
                errors = shares - (model.classes_ == truth[test, None])
                result[f"Brier, {name.split()[0]}"] = (errors**2).sum(axis=1).mean()
        results.append(result)
    return pd.DataFrame(results).mean().to_dict()


def _compare(title: str, tables: Iterable[Named]) -> None:
    warnings.filterwarnings("ignore", "The least populated class")
    table = pd.DataFrame({name: _scores(X, y) for name, X, y in tables}).T
    gain = (table["fuzzy forest"] - table["random forest"]).round(9)
    table.loc["mean"] = table.mean()
    show(table, ".3f", title)
    print(
        f"Fuzzy less random forest: {gain.mean():+.2f} points; better on {(gain > 0).sum()} and "
        f"worse on {(gain < 0).sum()} of {len(gain)}; Wilcoxon p = {wilcoxon(gain).pvalue:.2g}\n"
    )


def forest() -> None:
    """The fuzzy forest and tree beside a random forest and CART."""
    _compare("The papers' datasets", study())
    _compare("Held out", sampled(held_out()))


def forest_development() -> None:
    """The same, on the tables that its defaults were chosen on."""
    _compare("Development", sampled(development()))
