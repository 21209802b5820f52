"""Phase 1."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import reference
from reference import messy_table, trapezoid
from sklearn.tree import DecisionTreeClassifier

from softcut import BagOFPDiscretizer, FuzzyNumber, OFPDiscretizer, Partition


def crisp_cuts(X, y, **params):
    return OFPDiscretizer(crisp=True, max_sets=None, random_state=0, **params).fit(X, y).cuts_


def slow_cuts(X, y, weights, min_weight, found):
    """A recursive tree that tries every split. Returns whether some node had tied columns."""
    if weights.sum() < min_weight - 1e-9:
        return False
    best = {}
    for name in X:
        values = X[name].to_numpy()
        if name == "colour":
            options = {None: pd.get_dummies(X[name]).to_numpy(float, copy=True)}
        else:
            distinct = np.unique(values[(weights > 0) & ~np.isnan(values)])
            cuts = [low / 2 + high / 2 for low, high in pairwise(distinct)]
            options = {t: np.column_stack([values <= t, values > t]).astype(float) for t in cuts}
            options = {
                t: m for t, m in options.items() if min(weights @ m) >= min_weight / 2 - 1e-9
            }
        for cut, sides in options.items():
            sides[pd.isna(values)] = np.nan
            gain = round(reference.gain(sides, y, weights), 9)
            if gain > best.get(name, (0,))[0]:
                best[name] = gain, cut, sides
    if not best:
        return False
    name = max(best, key=lambda column: best[column][0])
    gain, cut, sides = best[name]
    tied = sum(other[0] == gain for other in best.values()) > 1
    found[name].add(cut)
    rest = X.drop(columns=name) if cut is None else X
    for side in sides.T:
        if np.nansum(side * weights):
            shares = np.nan_to_num(side, nan=1 / sides.shape[1])
            tied |= slow_cuts(rest, y, weights * shares, min_weight, found)
    return tied


@pytest.mark.parametrize("seed", range(8))
def test_cuts_match_a_slow_tree_with_nominal_and_missing_values(seed):
    X, y = messy_table(seed, n_rows=90)
    found = {name: set() for name in X}
    assert not slow_cuts(X, y, np.ones(len(y)), 16, found), "ties are random; use other data"
    cuts = crisp_cuts(X, y, min_node_weight=16)
    expected = [sorted({round(cut, 9) for cut in found[name]}) for name in "abc"]
    assert [list(column) for column in cuts[:3]] == expected


@pytest.mark.parametrize("seed", range(5))
def test_cuts_on_one_column_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    x = rng.permutation(200.0 * np.arange(80))[:, None]
    y = (x[:, 0] + rng.normal(0, 3000, 80)) // 6000
    tree = DecisionTreeClassifier(criterion="entropy").fit(x, y).tree_
    np.testing.assert_array_equal(crisp_cuts(x, y)[0], np.sort(tree.threshold[tree.feature == 0]))


def test_the_base_case_has_one_cut_even_after_missing_rows():
    x = np.append(np.full(20, np.nan), np.arange(60))
    y = np.append(np.arange(20) % 2, np.arange(60) >= 30)
    fitted = OFPDiscretizer(crisp=True).fit(x[:, None], y)
    assert fitted.cuts_[0].tolist() == [29.5]
    np.testing.assert_array_equal(fitted.transform(x[:, None])[:, 0], np.where(x >= 0, y, np.nan))


def test_adjacent_floats_are_told_apart():
    x = np.array([[1 + 2**-52], [1 + 2**-51]])
    for crisp in True, False:
        codes = OFPDiscretizer(crisp=crisp, encode="ordinal").fit_transform(x, [0, 1])
        assert codes.tolist() == [[0], [1]]


def test_ties_between_columns_are_broken_at_random_so_bagging_reaches_them_all():
    X, y = np.tile(np.arange(40.0)[:, None], 3), np.arange(40) >= 20
    assert sum(map(len, crisp_cuts(X, y))) == 1
    assert all(map(len, BagOFPDiscretizer(crisp=True, random_state=0).fit(X, y).cuts_))


@pytest.mark.parametrize("seed", range(5))
def test_imprecise_values_are_split_by_area(seed):
    rng = np.random.default_rng(seed)
    y = np.arange(30) % 2
    shapes = np.sort(rng.normal(y[:, None], 1, (30, 4)))
    grid = np.linspace(-5, 6, 110_001)
    curves = np.array([trapezoid(grid, shape) for shape in shapes])
    curves /= curves.sum(axis=1, keepdims=True)
    gains = {}
    for low, high in pairwise(np.sort(curves @ grid)):
        below = curves[:, grid <= (low + high) / 2].sum(axis=1)
        if 10 <= below.sum() <= 20:
            sides = np.column_stack([below, 1 - below]).clip(0)
            gains[(low + high) / 2] = reference.gain(sides, y, np.ones(30))
    X = [[FuzzyNumber(*shape)] for shape in shapes]
    (cuts,) = crisp_cuts(X, y, min_node_weight=20)
    assert cuts == pytest.approx([max(gains, key=gains.get)], abs=1e-4)


def test_very_narrow_intervals_act_like_their_midpoints():
    X, y = messy_table(3, n_rows=90)
    narrow = [np.nan if np.isnan(x) else pd.Interval(x - 1 / 64, x + 1 / 64) for x in X["a"]]
    X = X.assign(a=[getattr(cell, "mid", cell) for cell in narrow])
    expected = crisp_cuts(X, y, min_node_weight=16)
    found = crisp_cuts(X.assign(a=narrow), y, min_node_weight=16)
    assert len(expected[0]) > 1
    np.testing.assert_allclose(np.concatenate(found), np.concatenate(expected))


def test_a_fixed_partition_is_kept_and_splits_the_tree():
    X = pd.DataFrame({"known": np.arange(60.0), "free": np.arange(60.0) * 7 % 60})
    y = np.where(X["known"] < 30, 0, 1 + (X["free"] >= 30))
    given = Partition.from_cuts([[29.5], []], half_widths=[[0.25], []], names=["known", "free"])
    fitted = OFPDiscretizer(fixed_partition=given, random_state=0).fit(X, y)
    np.testing.assert_array_equal(fitted.partition_.sets("known"), given.sets("known"))
    assert fitted.cuts_[1] == pytest.approx([29.5], abs=1.5)


@pytest.mark.parametrize("crisp", [False, True])
@pytest.mark.parametrize("method", [OFPDiscretizer, BagOFPDiscretizer])
def test_by_default_a_column_has_a_handful_of_sets_with_a_value_between_any_two_cuts(method, crisp):
    rng = np.random.default_rng(0)
    X = rng.normal(3, 1, (312, 3)).round(1)
    y = X[:, 0] + X[:, 1] + rng.normal(size=312) > 6
    settings = {"crisp": crisp, "n_generations": 10, "random_state": 0}
    assert method(max_sets=None, **settings).fit(X, y).candidates_.n_sets.max() > 20
    for max_sets, most in ("auto", 7), (3, 3), (1000, len(np.unique(X))):
        fitted = method(max_sets=max_sets, **settings).fit(X, y)
        assert 1 < fitted.partition_.n_sets.max() <= most
        for x, cuts in zip(X.T, fitted.cuts_, strict=True):
            assert len(np.unique(cuts.searchsorted(x))) == len(cuts) + 1


@pytest.mark.parametrize("n_stripes", [6, 7, 8, 14])
@pytest.mark.parametrize("method", [OFPDiscretizer, BagOFPDiscretizer])
def test_by_default_a_column_gets_more_sets_where_the_rows_need_them(method, n_stripes):
    rng = np.random.default_rng(0)
    x = rng.random((1000, 1))
    truth = (x[:, 0] * n_stripes).astype(int) % 2
    fitted = method(crisp=True, encode="woe", random_state=0)
    assert (
        np.mean((fitted.fit_transform(x, truth ^ (rng.random(1000) < 0.03))[:, 0] > 0) == truth)
        > 0.98
    )
    assert fitted.partition_.n_sets[0] <= max(7, n_stripes + 1)


def test_the_cuts_of_columns_that_act_only_together_are_kept():
    X = np.random.default_rng(0).random((600, 2))
    y = (X[:, 0] > 0.5) ^ (X[:, 1] > 0.5)
    for cuts in BagOFPDiscretizer(max_sets=2, crisp=True, random_state=0).fit(X, y).cuts_:
        assert cuts == pytest.approx([0.5], abs=0.02)
