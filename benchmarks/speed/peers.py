"""Our fits beside those of other libraries, which can be imported only once they are installed."""

import contextlib
import io
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

import softcut
from benchmarks import packages
from benchmarks.command import show
from benchmarks.tables import from_catalogue
from benchmarks.timer import measure

Fit = Callable[[Any, Any], object]
# The first rows and numeric columns of each dataset.
SHAPES = {"wdbc": (569, 30), "adult": (48_842, 6), "prostate": (100, 6_000)}
# FRFS builds an array of rows × rows × columns, and BAGOFP is meant for small tables.
LEFT_OUT = {
    ("Selector", "adult"),
    ("QuickReduct", "adult"),
    ("BAGOFP", "adult"),
    ("BAGOFP", "prostate"),
}


def _rivals() -> dict[str, tuple[Any, dict[str, Fit]]]:
    """Each estimator of ours, and the fits that it meets. Their settings are our defaults."""
    packages.install()
    from caimcaim import CAIMD
    from ex_fuzzy.ferl_partitions import mdlp_cuts
    from fimdlp.mdlp import FImdlp
    from frlearn.neighbours.feature_preprocessors import FRFS
    from fuzzydtree import FuzzyForestClassifier as FuzzyDTreeForest
    from skfuzzy import cmeans
    from toad.merge import ChiMerge

    def ex_fuzzy(X: Any, y: Any) -> object:
        return [mdlp_cuts(x, y) for x in X.T]

    def toad(X: Any, y: Any) -> object:
        return [ChiMerge(x, y, min_threshold=3.841, balance=False) for x in X.T]  # α = 0.05

    def scikit_fuzzy(X: Any, _: Any) -> object:
        return [cmeans(x[None], c=3, m=2.0, error=1e-6, maxiter=1000, seed=0)[0] for x in X.T]

    return {
        "MDLP": (softcut.MDLPDiscretizer(), {"ex-fuzzy": ex_fuzzy, "fimdlp": FImdlp(n_jobs=1).fit}),
        "ChiMerge": (softcut.ChiMergeDiscretizer(alpha=0.05), {"toad": toad}),
        "CAIM": (softcut.CAIMDiscretizer(), {"caimcaim": lambda X, y: CAIMD().fit(X, y)}),
        "FCM": (softcut.FCMFuzzifier(), {"scikit-fuzzy": scikit_fuzzy}),
        "Selector": (softcut.FuzzyRoughSelector(), {"fuzzy-rough-learn": FRFS()}),
        "QuickReduct": (
            softcut.QuickReductSelector(approximation="averaged"),
            {"fuzzy-rough-learn": FRFS()},
        ),
        "Forest, 10 trees": (
            softcut.FuzzyForestClassifier(n_estimators=10, random_state=0),
            {"fuzzydtree": FuzzyDTreeForest(n_estimators=10, random_state=0).fit},
        ),
        "Forest, 100 trees": (
            softcut.FuzzyForestClassifier(n_estimators=100, random_state=0),
            {"random forest": RandomForestClassifier(100, random_state=0).fit},
        ),
        "BAGOFP": (
            softcut.BagOFPDiscretizer(max_sets=None, random_state=0),
            {"random forest, 500 trees": RandomForestClassifier(500, random_state=0).fit},
        ),
    }


def peers() -> None:
    """How many times as fast our fits are as the fastest other library's."""
    rivals = _rivals()
    for dataset, (n_rows, n_columns) in SHAPES.items():
        frame, classes = from_catalogue(dataset)
        X = frame.select_dtypes("number").to_numpy(float)[:n_rows, :n_columns].copy()
        y = np.unique(classes[:n_rows], return_inverse=True)[1]
        few = np.concatenate([np.flatnonzero(y == label)[:30] for label in np.unique(y)])
        rows = {}
        for name, (estimator, others) in rivals.items():
            if (name, dataset) in LEFT_OUT:
                continue
            fits = [estimator.fit, *others.values()]
            with (
                contextlib.redirect_stdout(io.StringIO()),
                warnings.catch_warnings(action="ignore"),
            ):
                for fit in fits:
                    fit(X[few, :3].copy(), y[few])
                ours, *theirs = measure(*(partial(fit, X, y) for fit in fits))
            fastest = min(theirs)
            rows[name] = {
                "Ours": str(ours),
                "Theirs": "; ".join(map("{}: {}".format, others, theirs)),
                "Ratio": f"{'over ' * fastest.is_capped}{fastest.seconds / ours.seconds:.1f}×",
            }
        show(pd.DataFrame(rows).T, title=f"{dataset}, {n_rows:,}×{n_columns:,}")
