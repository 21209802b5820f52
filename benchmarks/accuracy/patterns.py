"""The whole grid of `tests/patterns.py`."""

import sys

import pandas as pd

from benchmarks.command import show
from tests.patterns import ESTIMATORS, GRID, attempt, is_meant_for


def patterns() -> None:
    """Every estimator on every made-up pattern that it is meant to learn."""
    found = {
        (kind.__name__, cell.pattern, str(cell)): attempt(kind, cell)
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
