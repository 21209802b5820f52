"""One rule says which values are wild, for every estimator."""

import numpy as np
import pytest

from softcut import EqualWidthDiscretizer, KMeansDiscretizer
from softcut.inputs import is_wild

NORMAL = np.random.default_rng(0).normal(size=1000)


@pytest.mark.parametrize(
    ("added", "are_wild"),
    [
        ([-999, 999], True),
        ([-999] * 15, True),
        ([-999] * 200, True),
        (50 + NORMAL[:20], True),
        (50 + NORMAL[:100], False),
        ([np.nan] * 5, False),
    ],
    ids=["slips", "a rare code", "a common code", "a few far rows", "a cluster", "missing"],
)
def test_what_is_wild_and_what_equal_widths_leave_out(added, are_wild):
    column = np.append(NORMAL, added)
    assert is_wild(column).tolist() == [False] * 1000 + [are_wild] * len(added)
    tame = EqualWidthDiscretizer(robust=False).fit(column[~is_wild(column), None])
    assert EqualWidthDiscretizer().fit(column[:, None]).partition_ == tame.partition_


def test_only_the_end_of_a_long_tail_is_wild_and_a_rare_flag_is_not():
    column = np.sort(np.exp(2 * NORMAL))
    assert np.flatnonzero(is_wild(column)).tolist() == list(range(990, 1000))
    assert not is_wild(np.append(np.zeros(999), 1e6)).any()


def test_a_weight_counts_as_so_many_rows():
    column, weights = np.append(NORMAL[:200], [50, 51]), np.append(np.ones(200, int), [9, 9])
    assert is_wild(column).sum() == 2
    assert not is_wild(column, weights).any()
    assert not is_wild(column.repeat(weights)).any()


@pytest.mark.parametrize("n_rows", [2, 3, 30, 200])
def test_k_means_keeps_the_cuts_of_the_bulk_and_gives_a_code_its_own_bin(n_rows):
    plain, coded = (
        KMeansDiscretizer().fit(np.append(NORMAL, [-999] * n)[:, None]).cuts_[0]
        for n in (0, n_rows)
    )
    assert coded[coded > -5].tolist() == plain.tolist()
    assert np.count_nonzero(coded < -5) == (n_rows > 2)
