"""The whole grid of `tests/patterns.py`."""

import sys

import numpy as np
import pandas as pd

from benchmarks.command import show
from tests.patterns import ESTIMATORS, GRID, Outcome, attempt, is_meant_for


def _judged(kind: type, cell: tuple) -> Outcome:
    """One draw can favour either side, so a shortfall is judged by the mean of five draws."""
    if (first := attempt(kind, cell)).passes:
        return first
    mean = Outcome(*np.mean([first, *(attempt(kind, cell, seed) for seed in range(1, 5))], axis=0))
    print(f"{kind.__name__} on {cell}: {first} at first, and on average {mean}", flush=True)
    return mean


def patterns() -> None:
    """Every estimator on every made-up pattern that it is meant to learn."""
    found = {
        (kind.__name__, cell.pattern, str(cell)): _judged(kind, cell)
        for cell in GRID
        for kind in ESTIMATORS
        if is_meant_for(kind, cell)
    }
    leads = pd.Series({key: each.score - each.standard for key, each in found.items()})
    worst = leads.groupby(level=[0, 1], sort=False).min().unstack(sort=False)
    show(worst, ".2f", f"The least lead over the standard learner, in {len(found)} attempts")
    if failed := [
        f"{key[0]} on {key[2]}: {each}" for key, each in found.items() if not each.passes
    ]:
        sys.exit("\n".join(["These fell short:", *failed]))
