"""The kernel that counts rows in intervals agrees with a search for each value."""

import numpy as np
import pandas as pd
import pytest

from softcut import Partition
from softcut.inputs import read_table
from softcut.partition._counts import count_bins


@pytest.mark.parametrize("seed", range(5))
def test_counts_with_values_on_cuts_missing_values_and_weights(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(np.where(rng.random((80, 4)) < 0.1, np.nan, rng.integers(0, 12, (80, 4))))
    cuts = [np.sort(rng.choice(12, size, replace=False)) for size in (0, 1, 4, 7)]
    partition, labels, weights = Partition.from_cuts(cuts), np.arange(80) % 3, rng.random(80)
    n_sets = len(partition.corners)
    expected = np.zeros((3, n_sets + 2 * 4))
    for (row, column), value in np.ndenumerate(X):
        found = partition.offsets[column] + np.searchsorted(cuts[column], value)
        expected[labels[row], n_sets + column if np.isnan(value) else found] += weights[row]
    counts = count_bins(partition, X, read_table(X, partition.columns), labels, weights)
    np.testing.assert_allclose(counts, expected)
