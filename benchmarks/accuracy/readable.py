"""The readable models beside a random forest, FIGS, EBM and ridge regression.

The peers take some 15 CPU minutes, so their scores are kept beside the installed packages.
"""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from joblib import Memory
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeCV
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import softcut
from benchmarks import packages
from benchmarks.accuracy.readable_tables import MANY_CLASSES, MANY_COLUMNS, N_FOLDS, Task, tasks
from benchmarks.command import show
from benchmarks.timer import cpu_seconds

CLASSIFIERS = {"rules": softcut.FuzzyRuleClassifier, "scorecard": softcut.ScorecardClassifier}
REGRESSORS = {"rules": softcut.FuzzyRuleRegressor, "scorecard": softcut.ScorecardRegressor}


def _encoded(*steps: Any) -> Any:
    """With one-hot categories, and the median and a flag for a missing number."""
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    nominal = one_hot, make_column_selector(dtype_include="category")
    columns = make_column_transformer(
        nominal, remainder=SimpleImputer(strategy="median", add_indicator=True)
    )
    return make_pipeline(columns, *steps)


def _make(model: str, *, regression: bool) -> Any:
    match model:
        case "forest":
            kind = RandomForestRegressor if regression else RandomForestClassifier
            return _encoded(kind(100, random_state=0))
        case "ridge":
            return _encoded(StandardScaler(), RidgeCV(np.logspace(-2, 4, 13)))
        case "FIGS":
            from imodels import FIGSClassifier

            return _encoded(FIGSClassifier(max_rules=12, random_state=0))
        case "EBM":
            from interpret.glassbox import ExplainableBoostingClassifier

            return ExplainableBoostingClassifier(interactions=0, n_jobs=1)
        case "Wang-Mendel":
            return softcut.WangMendelRegressor()
        case "rule base":
            return softcut.RuleBaseClassifier()
    return (REGRESSORS if regression else CLASSIFIERS)[model]()


def _score(model: Any, task: Task, fold: int) -> dict[str, float]:
    """With several classes, the AUC is the mean of each against the rest."""
    train, test = task.folds[fold]
    rows, new, y = task.X.iloc[train], task.X.iloc[test], task.y[test]
    found = {"seconds": cpu_seconds(lambda: model.fit(rows, task.y[train]))}
    found["size"] = getattr(model, "n_rules_", np.nan)
    if y.dtype.kind == "f":
        return found | {"R²": r2_score(y, model.predict(new))}
    shares = model.predict_proba(new)
    truth = y[:, None] == np.arange(shares.shape[1])
    brier = ((shares - truth) ** 2).sum(axis=1).mean()
    return found | {"AUC": 100 * roc_auc_score(truth, shares), "Brier": brier}


def _scores(collection: str, ours: list[str], peers: list[str], regression: bool) -> pd.DataFrame:
    """By table and fold; the columns are pairs of a metric and a model."""
    cached, found = Memory(packages.install() / "scores", verbose=0).cache(_score), {}
    for task in tasks(collection, regression=regression):
        for name in ours + peers:
            is_large = task.y.max() + 1 >= MANY_CLASSES or task.X.shape[1] >= MANY_COLUMNS
            for fold in range(1 if name == "EBM" and is_large else N_FOLDS):
                model, score = (
                    _make(name, regression=regression),
                    _score if name in ours else cached,
                )
                found[task.name, fold, name] = score(model, task, fold)
    return pd.DataFrame(found).T.rename_axis(["table", "fold", "model"]).unstack(sort=False)


def _report(folds: pd.DataFrame, metric: str, peers: tuple[str, ...] = (), note: str = "") -> None:
    """Each table's mean, and over the tables, how far each model is above each of `peers`."""
    table = folds[metric].groupby("table", sort=False).mean().dropna(axis=1, how="all")
    summary = {"mean": table.mean()}
    for peer in peers:
        gaps = table.sub(table[peer], axis=0)
        summary |= {f"above {peer}": gaps.mean(), f"above {peer}: standard error": gaps.sem()}
    show(pd.concat([table, pd.DataFrame(summary).T]), ".3f", metric + note)


def _compare(collection: str) -> None:
    warnings.filterwarnings("ignore", module="interpret|imodels")
    folds = _scores(collection, [*CLASSIFIERS, "rule base"], ["forest", "FIGS", "EBM"], False)
    every, paired = folds.drop(columns="EBM", level="model"), folds[folds["AUC", "EBM"].notna()]
    _report(every, "AUC", ("forest", "FIGS"))
    _report(every, "Brier", ("forest",))
    _report(every, "size")
    _report(paired, "AUC", ("EBM",), " on EBM's folds")
    _report(paired, "seconds", note=" on EBM's folds")
    folds = _scores(collection, [*REGRESSORS, "Wang-Mendel"], ["forest", "ridge"], True)
    _report(folds, "R²", ("forest", "ridge"))


def readable() -> None:
    """Rules and scorecards beside a random forest, FIGS, EBM and ridge regression."""
    _compare("held-out")
    X, y = load_diabetes(return_X_y=True)
    folds = KFold(5, shuffle=True, random_state=0)
    r2 = cross_val_score(softcut.WangMendelRegressor(), X, y, cv=folds).mean()
    print(f"Wang-Mendel's R² on Diabetes: {r2:.2f}\n")


def readable_development() -> None:
    """The same, on the tables that their defaults were chosen on."""
    _compare("first half")
    _compare("second half")
