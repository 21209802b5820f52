"""Both libraries get the same candidate cuts and constraints, and one formula scores them."""

import sys
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.command import show
from benchmarks.tables import from_catalogue, from_packages
from benchmarks.timer import cpu_seconds
from softcut import EqualFrequencyDiscretizer, OptimalDiscretizer, Partition
from softcut.partition import information_values, observed_woe

MAX_BINS, MIN_SHARE, N_CELLS = 5, 0.05, 20
TRENDS = {None: None, "increasing": "ascending", "decreasing": "descending"}


def _observed_iv(bins: pd.DataFrame) -> float:
    """What both programs maximise: the information value before it is shrunk."""
    counts = bins.filter(like="class ").to_numpy(float).T
    totals = counts.sum(axis=1)
    return float(information_values(observed_woe(counts, totals), counts, totals).sum())


def _compare(X: pd.DataFrame, y: Any, trend: str | None) -> dict[str, float]:
    from optbinning import OptimalBinning

    candidates = dict(zip(X, EqualFrequencyDiscretizer(N_CELLS).fit(X).cuts_, strict=True))
    ours = OptimalDiscretizer(
        MAX_BINS, min_bin_share=MIN_SHARE, monotone=trend, candidates=candidates
    )
    our_seconds, their_seconds, cuts = cpu_seconds(lambda: ours.fit(X, y)), 0.0, []
    for name, given in candidates.items():
        peer = OptimalBinning(
            user_splits=given,
            max_n_bins=MAX_BINS,
            min_bin_size=MIN_SHARE,
            monotonic_trend=TRENDS[trend],
        )
        their_seconds += cpu_seconds(partial(peer.fit, X[name].to_numpy(), y))
        if peer.status != "OPTIMAL":
            sys.exit(f"optbinning ended with {peer.status} on column {name}.")
        cuts.append(peer.splits)
    mine, theirs = (
        partition.summary(X, y).groupby("column", sort=False)
        for partition in (ours.partition_, Partition.from_cuts(cuts, names=X.columns))
    )
    gain = mine.apply(_observed_iv) - theirs.apply(_observed_iv)
    # optbinning allows no bin of one class.
    has_pure_bin = mine["event rate"].agg(lambda rates: rates.isin([0, 1]).any())
    return {
        "fits": len(gain),
        "our IV is higher": (gain > 1e-9).sum(),
        "with a pure bin": ((gain > 1e-9) & has_pure_bin).sum(),
        "is lower": (gain < -1e-9).sum(),
        "our seconds": our_seconds,
        "their seconds": their_seconds,
    }


def bins() -> None:
    """OptimalDiscretizer's information value and time, beside optbinning's."""
    tables = {name: from_packages(name) for name in ("bands", "phoneme", "pima")}
    tables |= {name: from_packages(name, prefer_keel=False) for name in ("german", "saheart")}
    tables |= {name: from_catalogue(name) for name in ("wdbc", "adult")}
    rows = {}
    for name, (frame, classes) in tables.items():
        numbers = frame.select_dtypes("number").astype(float)
        X, y = numbers.loc[:, numbers.nunique() > 10], np.unique(classes, return_inverse=True)[1]
        if not rows:
            _compare(X.iloc[:, :1], y, None)  # loads both libraries' compiled code
        rows[name] = pd.DataFrame([_compare(X, y, trend) for trend in TRENDS]).sum()
    table = pd.DataFrame(rows).T
    table.loc["all"] = table.sum()
    show(table.assign(ratio=table["their seconds"] / table["our seconds"]))
