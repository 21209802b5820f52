"""What the default search keeps, and the bounds on the number of columns."""

import numpy as np
import pandas as pd
import pytest

from softcut import FCMFuzzifier, FuzzyRoughSelector
from softcut.inputs._table import as_frame, read_table
from softcut.select import _pairs, _rounds, _shuffles
from softcut.select._measures import AveragedLikelihood, Budget
from softcut.select._memberships import as_dense, column_memberships, quantity_memberships
from softcut.select._pool import left_out_shares

every_algorithm = pytest.mark.parametrize(
    "algorithm", ["averaged", "bhatt", "bhatt_listing", "frsar"]
)


def picks(X, y, **params):
    return FuzzyRoughSelector(**params).fit(X, y).selected_.tolist()


def shifted(n_signals, n_columns, shift=0.6, n_rows=500):
    """The first columns each tell a little, independently."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(n_rows, n_columns)), rng.integers(2, size=n_rows)
    X[:, :n_signals] += shift * y[:, None]
    return X, y


@pytest.mark.parametrize(("n_signals", "n_columns"), [(20, 60), (24, 24)])
def test_many_weak_columns_are_kept(n_signals, n_columns):
    X, y = shifted(n_signals, n_columns)
    kept = np.array(picks(X, y))
    assert (kept < n_signals).sum() >= 0.9 * n_signals
    assert (kept >= n_signals).sum() <= 0.2 * n_signals
    assert len(picks(X, y, max_rounds=1)) < 0.6 * n_signals


def test_many_weak_columns_are_kept_for_a_quantity():
    X = np.random.default_rng(0).normal(size=(600, 30))
    kept = set(picks(X, X[:, :15].sum(axis=1)))
    assert kept >= set(range(15))
    assert len(kept) <= 18


@pytest.mark.parametrize("n_columns", [100, 300])
def test_columns_too_weak_to_pass_alone_are_kept_together(n_columns):
    X = np.random.default_rng(0).normal(size=(500, n_columns))
    assert len(picks(X, X.sum(axis=1) > 0)) == n_columns
    assert len(picks(X, X[:, :3].sum(axis=1) > 0)) < 6


def exclusive_or(n_rows, n_columns, main=1.5):
    """Column 0 has a main effect, and the last two act together."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, n_columns))
    return X, main * X[:, 0] + 2.5 * np.sign(X[:, -1] * X[:, -2]) + rng.logistic(size=n_rows) > 0


@pytest.mark.parametrize("shape", [(300, 10), (2000, 10), (600, 200)])
def test_an_exclusive_or_is_kept_beside_a_main_effect(shape):
    X, y = exclusive_or(*shape)
    pair = {shape[1] - 2, shape[1] - 1}
    assert set(picks(X, y, max_features=3)) == {0, *pair}
    assert len(picks(X, y)) <= 4
    assert set(picks(*exclusive_or(*shape, main=0))) == pair


def test_pairs_are_found_for_categories_quantities_and_groups():
    X, y = exclusive_or(600, 8, main=0)
    codes = np.digitize(X, [-0.7, 0, 0.7])
    assert picks(pd.DataFrame(codes, dtype="category"), codes[:, 2:4].sum(axis=1) % 2) == [2, 3]
    assert set(picks(X, X[:, 0] * X[:, 1] + X[:, 4] * X[:, 5])) == {0, 1, 4, 5}
    assert FuzzyRoughSelector().fit(X, y, np.arange(600) // 6).selected_.tolist() == [6, 7]


def test_a_table_too_wide_for_every_pair_says_so(monkeypatch):
    monkeypatch.setattr(_pairs, "_EFFORT", 0)
    X, y = exclusive_or(300, 33)
    assert "among 32 columns only" in FuzzyRoughSelector().fit(X, y).stop_reason_
    assert "columns only" not in FuzzyRoughSelector().fit(X[:, 1:], y).stop_reason_


def test_near_copies_fill_no_more_than_half_and_do_not_crowd_out_weak_columns():
    X, y = shifted(6, 40)
    X[:, 6:] = 0.05 * X[:, 6:] + X[:, [39]] + 1.5 * y[:, None]
    selector = FuzzyRoughSelector().fit(X, y)
    assert set(selector.selected_) >= set(range(6))
    assert len(selector.selected_) <= 24
    assert "add nothing" in selector.stop_reason_


def test_no_round_takes_a_copy():
    X, y = shifted(12, 12)
    kept = np.array(picks(np.hstack([X, X, 5 - 2 * X]), y))
    assert sorted(kept % 12) == list(range(12))


@pytest.mark.parametrize("hours", [[8, 17], [4, 12, 20]])
def test_a_few_hours_of_the_day_are_found(hours):
    X, _ = shifted(0, 10, n_rows=1000)
    X[:, 4] = np.arange(1000) % 24
    assert picks(X, np.isin(X[:, 4], hours), min_features=0, max_features=1) == [4]


@pytest.mark.parametrize("n_rows", [120, 159, 161])
def test_narrow_sets_need_no_long_table(n_rows):
    X, _ = shifted(0, 5, n_rows=n_rows)
    X[:, 4] = np.arange(n_rows) % 24
    assert picks(X, np.isin(X[:, 4], [8, 17]), min_features=0, max_features=1) == [4]


def test_only_the_column_with_a_narrow_band_gets_narrow_sets():
    X, _ = shifted(0, 10, n_rows=1000)
    y = ((X[:, 0] > 0.24) & (X[:, 0] < 0.36)) | (X[:, 1] + X[:, 2] > 1)
    selector = FuzzyRoughSelector().fit(X, y)
    assert set(selector.selected_) >= {0, 1, 2}
    assert selector.partition_.n_sets.tolist() == [31] + [3] * 9
    given = FuzzyRoughSelector(partitioner=FCMFuzzifier()).fit(X, y)
    assert given.partition_.n_sets.tolist() == [3] * 10


def test_the_column_of_a_rare_class_is_kept():
    X, _ = shifted(0, 15, n_rows=1000)
    y = (X[:, 0] + X[:, 1] > 0) * 1
    y[:12], X[:12, 2] = 2, X[:12, 2] + 4
    assert set(picks(X, y)) >= {0, 1, 2}


def test_the_trace_accounts_for_each_column_once():
    X, y = shifted(20, 24)
    selector = FuzzyRoughSelector().fit(np.hstack([X, X[:, :3], np.ones((500, 1))]), y)
    trace = selector.trace_
    chosen, rejected = trace["column"].dropna().tolist(), trace["rejected"].sum()
    assert chosen == [f"x{j}" for j in selector.selected_]
    assert set(rejected) >= {"x24", "x25", "x26", "x27"}
    assert len({*chosen, *rejected}) == len(chosen) + len(rejected)
    assert trace["round"].unique().tolist() == list(range(1, trace["round"].max() + 1))
    two = FuzzyRoughSelector(max_rounds=2).fit(X, y)
    assert (two.status_, two.trace_["round"].max()) == ("max_rounds", 2)


def test_a_large_table_hands_over_to_the_later_rounds(monkeypatch):
    monkeypatch.setattr(_rounds, "_FIRST_ROUND_WORK", 1)
    selector = FuzzyRoughSelector().fit(*shifted(10, 20))
    assert (selector.trace_["round"] == 1).sum() == 1
    assert set(selector.selected_) >= set(range(10))


def test_skipping_shuffles_saves_work_and_changes_no_choice(monkeypatch):
    X, y = shifted(5, 20, shift=1.5)
    quick = FuzzyRoughSelector().fit(X, y)
    monkeypatch.setattr(_shuffles, "_SAFE_LEAD", np.inf)
    whole = FuzzyRoughSelector().fit(X, y)
    assert quick.selected_.tolist() == whole.selected_.tolist()
    assert quick.trace_["work"].sum() < whole.trace_["work"].sum()


def test_the_pool_reads_the_shares_that_the_measure_scores():
    X, _ = shifted(0, 3, n_rows=80)
    y, sets = X.sum(axis=1), FCMFuzzifier().fit(X).partition_
    cells = column_memberships(sets, read_table(as_frame(X), sets.columns), shares=True)
    classes = quantity_memberships(FCMFuzzifier().fit(y[:, None]).partition_, y, shares=True)
    measure = AveragedLikelihood(cells, classes, Budget(np.inf))
    first, dense = measure.child(measure.root, 0), as_dense(classes).T
    shares = left_out_shares(measure.child(first, 2).terms, dense)
    assert (dense * np.log(shares)).sum() / 80 == pytest.approx(
        measure.scores(first, np.array([2]))[0]
    )


@every_algorithm
def test_max_features_keeps_the_first_of_the_choice(algorithm):
    X, y = shifted(6, 8, shift=2, n_rows=120)
    whole = picks(X, y, algorithm=algorithm)
    cut = FuzzyRoughSelector(algorithm=algorithm, max_features=2).fit(X, y)
    assert (cut.selected_.tolist(), cut.status_) == (whole[:2], "max_features")
    assert picks(X, y, algorithm=algorithm, max_features=50) == whole


@every_algorithm
@pytest.mark.parametrize("n_signals", [0, 2])
def test_equal_bounds_give_exactly_that_many(algorithm, n_signals):
    X, y = shifted(n_signals, 6, shift=9, n_rows=100)
    X = np.column_stack([np.ones(100), X, X[:, 0]])
    for size in range(1, 10):
        kept = picks(X, y, algorithm=algorithm, min_features=size, max_features=size)
        assert len(set(kept)) == len(kept) == min(size, 8)
        assert size > 6 or 0 not in kept


@pytest.mark.filterwarnings("ignore:Stopped early")
@every_algorithm
def test_min_features_holds_when_the_budget_runs_out(algorithm):
    selector = FuzzyRoughSelector(algorithm=algorithm, min_features=3, max_work=1)
    assert sorted(selector.fit(*shifted(3, 9)).selected_) == [0, 1, 2]
    assert "Kept only to reach min_features" in selector.stop_reason_


@pytest.mark.parametrize(
    "params", [{"max_features": 0}, {"max_features": 2, "min_features": 3}, {"max_rounds": 0}]
)
def test_impossible_bounds_name_their_parameter(params):
    with pytest.raises(ValueError, match=f"^{next(iter(params))} must"):
        picks(*shifted(1, 4), **params)
