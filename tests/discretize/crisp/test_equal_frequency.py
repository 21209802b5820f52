import numpy as np
import pytest
from reference import as_lists, midpoints, small_table

from softcut import EqualFrequencyDiscretizer


@pytest.mark.parametrize("seed", range(12))
def test_each_cut_is_the_midpoint_nearest_to_its_quantile(seed):
    (X, _), n_bins = small_table(seed), 2 + seed % 6
    for x, cuts in zip(X.T, EqualFrequencyDiscretizer(n_bins).fit(X).cuts_, strict=True):
        expected, n_known = midpoints(x), np.isfinite(x).sum()
        if len(expected) >= n_bins:
            below = np.array([(x < cut).sum() for cut in expected])
            nearest = {np.abs(below * n_bins - k * n_known).argmin() for k in range(1, n_bins)}
            expected = [expected[position] for position in sorted(nearest)]
        assert cuts.tolist() == expected


def test_distinct_values_fill_the_bins_equally_and_a_rare_value_keeps_its_own():
    X = np.column_stack([np.arange(100) ** 2, np.arange(100) == 0])
    fitted = EqualFrequencyDiscretizer().fit(X)
    assert np.bincount(fitted.transform(X)[:, 0].astype(int)).tolist() == [20] * 5
    assert as_lists(fitted.cuts_)[1] == [0.5]


def test_proportional_bins_follow_each_columns_known_rows():
    X = np.arange(100.0)[:, None].repeat(3, axis=1)
    X[35:, 1] = X[:, 2] = np.nan
    cuts = EqualFrequencyDiscretizer("sqrt").fit(X).cuts_
    assert [each.tolist() for each in cuts] == [
        [*np.arange(9.5, 90, 10)],
        [6.5, 13.5, 20.5, 27.5],
        [],
    ]
