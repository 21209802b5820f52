"""`SoftEncoder` beside the encodings that people use in its place.

The tables and the comparisons were fixed before the encoder was written. It was designed on the
development tables of `readable_tables.py`, and is scored on the held-out tables of
`readable_held_out.py` and those below: 40 with classes and 13 with a quantity. All are sampled and
split as `readable_tables.py` says.

The primary comparisons are three: the mean gain in accuracy over standard scaling for nearest
neighbours, logistic regression and the SVM, each at scikit-learn's default settings. Each has a
two-sided Wilcoxon test over the tables, with Holm's correction, at 0.05. The rest is exploratory:
the lead over splines and plain ramps, the learners with a tuned C, and R².
"""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer, StandardScaler
from sklearn.svm import SVC, SVR

from benchmarks import ROOT
from benchmarks.accuracy.readable_tables import Task, tasks
from benchmarks.command import show
from softcut import SoftEncoder
from softcut.evaluation.learners import Ramps

# Picked as the other held-out tables were, by title, shape and column names.
_MORE_CLASSIFICATION = """
    AER/HealthInsurance insurance
    carData/Arrests released
    carData/Womenlf partic
    carData/WVS poverty
    DAAG/ais sport
    DAAG/leafshape arch
    DAAG/possum sex case
    dslabs/tissue_gene_expression y
    Ecdat/Benefits ui
    Ecdat/Fishing mode price catch
    modeldata/pd_speech class
    modeldata/taxi tip
    openintro/email spam time
    Stat2Data/Hawks Species CaptureTime ReleaseTime BandNumber
    survival/pbc stage id time status
"""
_MORE_REGRESSION = """
    ggplot2/diamonds price
    modeldata/Sacramento price
"""
# Each leaves a part out: by parameters, or by the value of a constant in `softcut.encode`.
ABLATIONS: dict[str, dict[str, Any]] = {
    "no scores": {"add_scores": False},
    "no ramps": {"n_ramps": 0},
    "even weights": {"_trees._EVEN_SHARE": 1.0},
    "knots at quantiles": {"_blocks._CREDIT_SHARE": 0.0},
    "scores unchecked": {"_scores._trust": lambda *_: 1.0},
}


def _encoder(name: str) -> Any:
    """The rivals take the median for a missing number, and one-hot categories."""
    numeric = {
        "standard": StandardScaler(),
        "splines": SplineTransformer(),
        "ramps": Ramps(),
    }
    if name not in numeric:
        return SoftEncoder(**{k: v for k, v in ABLATIONS.get(name, {}).items() if "." not in k})
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer(
        (one_hot, make_column_selector(dtype_include="category")),
        remainder=make_pipeline(SimpleImputer(strategy="median"), numeric[name]),
    )


def _learners(*, regression: bool, tuned: bool) -> dict[str, Any]:
    if regression:
        return {"neighbours": KNeighborsRegressor(), "ridge": Ridge(), "svm": SVR()}
    linear, folds = LogisticRegression(max_iter=300), KFold(3, shuffle=True, random_state=0)
    learners = {"neighbours": KNeighborsClassifier(), "logistic": linear, "svm": SVC()}
    return learners | {
        f"tuned {name}": GridSearchCV(learners[name], {"C": values}, cv=folds)
        for name, values in (("logistic", [0.01, 0.1, 1, 10]), ("svm", [1, 10, 100]))
        if tuned
    }


def _scores(tables: Iterable[Task], encodings: list[str], tuned: Iterable[str] = ()) -> Any:
    """Accuracy or R², in points, by table and learner, with a column for each encoding."""
    warnings.simplefilter("ignore", ConvergenceWarning)
    found = []
    for task in tables:
        regression = task.y.dtype.kind == "f"
        for train, test in task.folds:
            # The SVM's defaults expect a standardised quantity.
            y = (task.y - task.y[train].mean()) / task.y[train].std() if regression else task.y
            for name in encodings:
                key, value = next(iter(ABLATIONS.get(name, {"": None}).items()))
                with patch(f"softcut.encode.{key}", value) if "." in key else nullcontext():
                    Z = _encoder(name).fit(task.X.iloc[train], y[train]).transform(task.X)
                for learner, model in _learners(regression=regression, tuned=name in tuned).items():
                    score = 100 * model.fit(Z[train], y[train]).score(Z[test], y[test])
                    found.append(
                        ("r2" if regression else "accuracy", learner, task.name, name, score)
                    )
    frame = pd.DataFrame(found, columns=["score", "learner", "table", "encoding", "points"])
    return frame.pivot_table("points", ["score", "learner", "table"], "encoding", sort=False)


def _report(scores: pd.DataFrame) -> None:
    leads = scores.drop(columns="soft").rsub(scores["soft"], axis=0).round(6)
    grouped = leads.groupby(["score", "learner"], sort=False)
    for title, summary in {
        "The encoder's mean lead": grouped.mean(),
        "Its median lead": grouped.median(),
        "Wilcoxon's p, uncorrected": grouped.agg(lambda each: wilcoxon(each).pvalue),
    }.items():
        show(summary.set_axis([", ".join(key) for key in summary.index]), ".3g", title)


def encoder() -> None:
    """SoftEncoder beside standard scaling, splines and ramps. Writes docs/encoder-held-out.csv."""
    tables = [
        *tasks("held-out", regression=False, more=_MORE_CLASSIFICATION),
        *tasks("held-out", regression=True, more=_MORE_REGRESSION),
    ]
    scores = _scores(tables, ["soft", "standard", "splines", "ramps"], ["soft", "standard"])
    scores.round(2).to_csv(ROOT / "docs" / "encoder-held-out.csv")
    _report(scores)


def _awkward(seed: int) -> Iterator[Task]:
    """Tables of 300 training rows, on which a part of the encoder should help or might mislead."""
    rng = np.random.default_rng(seed)
    X, noise = pd.DataFrame(rng.normal(size=(1000, 80))).add_prefix("x"), rng.logistic(size=1000)
    towns = {f"town{n}": pd.Categorical(rng.integers(n, size=1000)) for n in (60, 150, 200)}
    for name, (table, signal) in {
        "a pair that acts together": (X.iloc[:, :10], 2 * X.x0 + 3 * np.sign(X.x1 * X.x2)),
        "noise of many categories": (X.iloc[:, :5].assign(**towns), X.x0 + X.x1 + X.x2 / 2),
        "shuffled labels": (X.assign(**towns), -0.8),
    }.items():
        yield Task(
            name, table, np.asarray(signal + noise > 0), [(np.arange(300), np.arange(300, 1000))]
        )


def encoder_development() -> None:
    """What each part of SoftEncoder adds, on the tables that it was designed on."""
    halves = [(half, kind) for kind in (False, True) for half in ("first half", "second half")]
    tables = [task for half, kind in halves for task in tasks(half, regression=kind)]
    _report(_scores(tables, ["soft", "standard", *ABLATIONS]))
    made_up = [task for seed in range(10) for task in _awkward(seed)]
    scores = _scores(made_up, ["soft", "standard", *ABLATIONS]).droplevel("score")
    show(scores.set_axis([", ".join(key) for key in scores.index]), ".1f", "Made-up tables")
