"""A seeded sample of the grid of patterns."""

import numpy as np
import pytest
from patterns import BASIC, ESTIMATORS, attempt, is_meant_for


def sample():
    """For each estimator, one kind of column for each pattern that it is meant to learn."""
    rng = np.random.default_rng(0)
    for kind, patterns in ESTIMATORS.items():
        for pattern in patterns:
            cells = [cell for cell in BASIC if cell.pattern == pattern and is_meant_for(kind, cell)]
            cell = cells[rng.integers(len(cells))]
            yield pytest.param(kind, cell, id=f"{kind.__name__}: {cell}")


@pytest.mark.parametrize(("kind", "cell"), sorted(sample(), key=lambda each: each.values[1]))
def test_it_comes_near_a_standard_learner(kind, cell):
    assert (outcome := attempt(kind, cell)).passes, outcome
