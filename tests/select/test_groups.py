"""The selector on rows that belong together."""

import math
from functools import reduce

import numpy as np
import pytest

from softcut import FCMFuzzifier, FuzzyRoughSelector
from softcut.inputs._table import as_frame, read_table
from softcut.select._groups import read_groups
from softcut.select._measures import AveragedLikelihood, Budget
from softcut.select._memberships import (
    as_dense,
    class_memberships,
    column_memberships,
    quantity_memberships,
)
from softcut.select._pool import left_out_shares


def visits(rng, sizes, label_varies=False):
    """Similar rows for each patient, in no order, and a label that has nothing to do with them."""
    patient = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    X = rng.normal(size=(len(sizes), 5))[patient] + 0.1 * rng.normal(size=(len(patient), 5))
    y = rng.normal(size=len(sizes))[patient] + label_varies * rng.normal(size=len(patient)) > 0
    return X, y, patient


def picks(X, y, groups=None, times=None, **params):
    return (
        FuzzyRoughSelector(**{"min_features": 0} | params)
        .fit(X, y, groups, times)
        .selected_.tolist()
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_measure_and_the_pool_equal_the_definition(seed):
    rng = np.random.default_rng(seed)
    X, y, patient = visits(rng, rng.integers(1, 8, 12), label_varies=True)
    X[rng.random(X.shape) < 0.1], n = np.nan, len(X)
    sets, groups = FCMFuzzifier().fit(X).partition_, read_groups(patient, None, n)
    cells = column_memberships(sets, read_table(as_frame(X), sets.columns), shares=True)
    classes = class_memberships(y * 1)
    if seed % 2:
        y = y + rng.normal(size=n)
        classes = quantity_memberships(FCMFuzzifier().fit(y[:, None]).partition_, y, shares=True)
    measure, truth = AveragedLikelihood(cells, classes, Budget(math.inf), groups), as_dense(classes)
    columns = np.split(as_dense(cells), cells.n_sets.cumsum()[:-1])

    def slow(*chosen):
        terms = reduce(lambda a, b: (a[:, None] * b).reshape(-1, n), chosen, np.ones((1, n)))
        terms, shares = terms[terms.any(axis=1)], []
        for row in range(n):
            others = np.where(patient == patient[row], truth.mean(axis=1)[:, None], truth)
            shares.append(terms[:, row] @ (terms @ others.T / terms.sum(axis=1)[:, None]))
        return np.array(shares), (truth.T * np.log(shares)).sum() / n

    assert measure.empty_score() == pytest.approx(slow()[1])
    for chosen in [], [0], [0, 1]:
        node, given = reduce(measure.child, chosen, measure.root), [columns[j] for j in chosen]
        orders = np.array([np.arange(n), groups.shuffled(rng)])
        expected = [[slow(*given, columns[j][:, order])[1] for j in (2, 3)] for order in orders]
        scores = measure.shuffled_scores(node, np.array([2, 3]), orders)
        np.testing.assert_allclose(scores, expected)
        np.testing.assert_allclose(left_out_shares(node.terms, truth.T, groups), slow(*given)[0])


def test_a_shuffle_gives_each_group_the_rows_of_one_other_group():
    rng = np.random.default_rng(0)
    patient = visits(rng, rng.integers(1, 9, 30))[2]
    sources, sizes = read_groups(patient, None, len(patient)).shuffled(rng), np.bincount(patient)
    pairs = set(zip(patient, patient[sources], strict=True))
    assert sorted(donor for _, donor in pairs) == list(range(30))
    assert sum(taker != donor for taker, donor in pairs) > 25
    for taker, donor in pairs:
        assert len(set(sources[patient == taker])) == min(sizes[taker], sizes[donor])


@pytest.mark.parametrize(
    ("sizes", "label_varies"), [([6] * 40, False), ([1, 2, 5, 16] * 10, False), ([6] * 40, True)]
)
def test_a_coin_toss_for_each_patient_is_not_signal(sizes, label_varies):
    rng = np.random.default_rng(0)
    tables = [visits(rng, sizes, label_varies) for _ in range(25)]
    assert sum(bool(picks(*table)) for table in tables) <= 5
    assert sum(bool(picks(X, y)) for X, y, _ in tables[:10]) >= 6


@pytest.mark.parametrize("label_varies", [False, True])
def test_a_real_signal_is_found(label_varies):
    X, y, patient = visits(np.random.default_rng(0), [2, 10] * 20, label_varies)
    X[:, 3] += 3 * y
    assert picks(X, y, patient) == [3]
    assert picks(X, X[:, 1], [f"P{each}" for each in patient])[0] == 1


def test_a_sharp_pattern_within_few_groups_is_found():
    X = np.random.default_rng(0).normal(size=(960, 3))
    X[:, 2] = np.arange(960) % 24
    assert picks(X, np.isin(X[:, 2], [8, 17]), np.arange(960) // 120) == [2]


def test_unrelated_random_walks_are_seldom_signal_but_a_related_one_is():
    rng = np.random.default_rng(0)
    times = rng.permutation(150)
    tables = [(w[:, :3], w[:, 3]) for w in rng.normal(size=(20, 150, 4)).cumsum(axis=1)[:, times]]
    assert sum(bool(picks(X, y, times=times)) for X, y in tables) <= 6
    assert all(picks(X, y) for X, y in tables[:5])
    X, days = tables[0][0], np.datetime64("2024-01-01") + times
    assert picks(X, X[:, 1] + rng.normal(size=150), times=days)[0] == 1


def test_periods_part_no_group_and_no_tie():
    rows = np.arange(120)
    assert read_groups(None, rows // 4, 120).codes.tolist() == (rows // 12).tolist()
    assert read_groups(rows // 6, rows, 120).codes.tolist() == (rows // 12).tolist()
    assert read_groups(rows % 8, rows // 8, 120).codes.tolist() == (rows % 8).tolist()
    with pytest.raises(ValueError, match="times holds text"):
        read_groups(None, ["1/2/24", "2/1/24"], 2)


def test_groups_of_one_row_change_nothing():
    X, y, _ = visits(np.random.default_rng(0), [6] * 40)
    plain, single = (FuzzyRoughSelector().fit(X, y, g).trace_ for g in (None, np.arange(240)))
    assert plain.drop(columns="seconds").equals(single.drop(columns="seconds"))


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        ([0, 1], "each of the 12 rows"),
        ([0] * 12, "only one value"),
        ([0, None, 1] * 4, "in 4 rows"),
    ],
)
def test_bad_groups_are_refused(groups, cause):
    with pytest.raises(ValueError, match=cause):
        picks(np.arange(12.0)[:, None], [0, 1] * 6, groups)
