"""The fits that peers.py compares. As a program, it times one of them and prints JSON.

Each imports its library when called, because ours and the peers live in different environments.
"""

import contextlib
import json
import resource
import signal
import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from measure import best_of_repeats, first_call

MEMORY_CAP = 8 * 2**30


def ours(name: str, X: Any, y: Any, **settings: Any) -> None:
    import softcut

    getattr(softcut, name)(**settings).fit(X, y)


def ex_fuzzy(X: Any, y: Any) -> None:
    from ex_fuzzy.ferl_partitions import mdlp_cuts

    for column in X.T:
        mdlp_cuts(column, y)


def fimdlp(X: Any, y: Any) -> None:
    from fimdlp.mdlp import FImdlp

    FImdlp(n_jobs=1).fit(X, y)


def toad(X: Any, y: Any) -> None:
    from toad.merge import ChiMerge

    for column in X.T:
        ChiMerge(column, y, min_threshold=3.841, balance=False)  # α = 0.05, as ours


def caimcaim(X: Any, y: Any) -> None:
    from caimcaim import CAIMD

    CAIMD().fit(X, y)


def scikit_fuzzy(X: Any, y: Any) -> None:
    from skfuzzy import cmeans

    for column in X.T:
        cmeans(column[None], c=3, m=2.0, error=1e-6, maxiter=1000, seed=0)  # our defaults


def frfs(X: Any, y: Any) -> None:
    from frlearn.neighbours.feature_preprocessors import FRFS

    FRFS()(X, y)


def fuzzydtree(X: Any, y: Any) -> None:
    from fuzzydtree import FuzzyForestClassifier

    FuzzyForestClassifier(n_estimators=10, random_state=0).fit(X, y)


def random_forest(X: Any, y: Any, n_estimators: int) -> None:
    from sklearn.ensemble import RandomForestClassifier

    RandomForestClassifier(n_estimators, random_state=0).fit(X, y)


FITS: dict[str, Callable[[Any, Any], None]] = {
    "MDLP": partial(ours, "MDLPDiscretizer"),
    "ChiMerge": partial(ours, "ChiMergeDiscretizer"),
    "CAIM": partial(ours, "CAIMDiscretizer"),
    "FCM": partial(ours, "FCMFuzzifier"),
    "Selector": partial(ours, "FuzzyRoughSelector"),
    "Forest, 10 trees": partial(ours, "FuzzyForestClassifier", n_estimators=10, random_state=0),
    "Forest, 100 trees": partial(ours, "FuzzyForestClassifier", n_estimators=100, random_state=0),
    "BAGOFP": partial(ours, "BagOFPDiscretizer", random_state=0),
    "ex-fuzzy": ex_fuzzy,
    "fimdlp": fimdlp,
    "toad": toad,
    "caimcaim": caimcaim,
    "scikit-fuzzy": scikit_fuzzy,
    "fuzzy-rough-learn": frfs,
    "fuzzydtree, 10 trees": fuzzydtree,
    "random forest, 100 trees": partial(random_forest, n_estimators=100),
    "random forest, 500 trees": partial(random_forest, n_estimators=500),
}


def main(name: str, table: str, cap: str) -> None:
    fit, stored = FITS[name], np.load(table)
    X, y = stored["X"], stored["y"]
    few = np.concatenate([np.flatnonzero(y == label)[:30] for label in np.unique(y)])
    with contextlib.suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    with contextlib.redirect_stdout(sys.stderr), warnings.catch_warnings(action="ignore"):
        fit(X[few, :3].copy(), y[few])  # imports and compiles
        # The signal ends the process even inside compiled code. A cap of 0 sets none.
        signal.setitimer(signal.ITIMER_PROF, float(cap))
        try:
            seconds, megabytes = first_call(lambda: fit(X, y))
        except MemoryError:
            result: dict[str, Any] = {"status": "out of memory"}
        else:
            signal.setitimer(signal.ITIMER_PROF, 0)
            seconds = best_of_repeats(lambda: fit(X, y), seconds, budget=2)
            result = {"seconds": seconds, "megabytes": megabytes}
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
