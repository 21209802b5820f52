"""FORDA's description-length objective."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from reference import small_table
from scipy.special import gammaln
from sklearn.datasets import load_wine
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from softcut import FORDADiscretizer, MDLPDiscretizer
from softcut.discretize.crisp._columns import Problem
from softcut.discretize.rough._grid_code import NAT, best_addition, grid_cells
from softcut.discretize.rough._grids import make_coder


def candidates(X, nominal):
    """(column, the value below the cut). A column with gaps can also be cut above its maximum."""
    found = []
    for column, x in enumerate(X.T):
        values = np.unique(x[~np.isnan(x)])
        places = values if np.isnan(x).any() else values[:-1]
        found += [(column, value) for value in (places[:1] if column == nominal else places)]
    return found


def length(X, y, chosen, nominal=None):
    owners, k = [column for column, _ in candidates(X, nominal)], y.max() + 1
    keys = [np.zeros(len(y))]
    for column in {column for column, _ in chosen}:
        x, cuts = X[:, column], sorted(value for j, value in chosen if j == column)
        codes = x if column == nominal else np.searchsorted(cuts, x)
        keys.append(np.where(np.isnan(x), -1, codes))
    cells = np.unique(np.transpose(keys), axis=0, return_inverse=True)[1].ravel()
    counts = np.array([np.bincount(y[cells == cell], None, k) for cell in range(cells.max() + 1)])
    classes = (gammaln(counts.sum(axis=1) + k / 2) - gammaln(k / 2)).sum()
    classes -= (gammaln(counts + 0.5) - gammaln(0.5)).sum()
    return classes + sum(np.log(len(set(owners)) * owners.count(column)) for column, _ in chosen)


@pytest.mark.parametrize("seed", range(10))
def test_lengths_and_the_best_new_cut_match_a_slow_version(seed):
    rng, (X, y) = np.random.default_rng(seed), small_table(seed, n_columns=5)
    X[:, seed % 4], X[:, 4] = [1.0, np.nan][seed % 3 == 0], X[:, 4] % 3
    coder = make_coder(Problem(X.T[:4], [np.nan_to_num(X[:, 4], nan=-1).astype(int)], y))
    every = candidates(X, nominal=4)
    for size in range(5):
        cuts = np.sort(rng.choice(len(every), size, replace=False))
        if size == 3:
            cuts = np.union1d(cuts, [len(every) - 1])
        chosen = [every[cut] for cut in cuts]
        cells, counts, found = grid_cells(coder, cuts)
        assert found / NAT == pytest.approx(length(X, y, chosen, 4))
        for column in range(5):
            cut, change = best_addition(coder, cuts, cells, counts, np.array([column]))
            new = [each for each in every if each[0] == column and each not in chosen]
            assert (cut >= 0) == bool(new)
            if new:
                least = min(length(X, y, [*chosen, each], 4) for each in new)
                assert length(X, y, [*chosen, every[cut]], 4) == pytest.approx(least)
                assert (found + change) / NAT == pytest.approx(least)


@pytest.mark.parametrize("seed", range(0, 10, 2))
def test_the_search_finds_the_optimum_of_a_small_problem(seed):
    X, y = small_table(seed, n_rows=120, n_columns=2)
    X = np.clip(X // 2, -1, 3)
    every = candidates(X, None)
    subsets = [list(each) for n in range(len(every) + 1) for each in combinations(every, n)]
    fitted = FORDADiscretizer(n_grids=1, random_state=0).fit(X, y)
    chosen = [(j, X[X[:, j] < cut, j].max()) for j in (0, 1) for cut in fitted.cuts_[j]]
    assert length(X, y, chosen) == pytest.approx(min(length(X, y, each) for each in subsets))


@pytest.mark.parametrize("seed", range(10))
def test_it_finds_xor_among_noise_where_mdlp_cannot(seed):
    X = np.random.default_rng(100 + seed).random((2400, 6))
    y = (X[:, 2] > 0.5) ^ (X[:, 4] > 0.5)

    def score(discretizer):
        pipeline = make_pipeline(discretizer, DecisionTreeClassifier()).fit(X[:400], y[:400])
        return pipeline.score(X[400:], y[400:])

    forda = FORDADiscretizer(random_state=seed)
    assert score(forda) >= 0.97
    assert sum(map(len, forda.cuts_)) <= 4
    assert score(MDLPDiscretizer()) < 0.6


@pytest.mark.parametrize("shape", [(300, 5), (40, 300)])
def test_random_classes_get_no_cut(shape):
    rng = np.random.default_rng(0)
    fitted = FORDADiscretizer(random_state=0).fit(rng.random(shape), rng.integers(2, size=shape[0]))
    assert sum(map(len, fitted.cuts_)) == 0


def test_a_cut_can_pay_together_with_a_nominal_column_but_not_by_missing_values():
    rng = np.random.default_rng(0)
    x, is_red = rng.random(300), rng.random(300) < 0.5
    y = (x > 0.5) ^ is_red
    X = pd.DataFrame({"red": is_red, "x": x})
    cuts = FORDADiscretizer(random_state=0).fit(X, y).cuts_
    assert cuts[1] == pytest.approx([0.5], abs=0.02)
    assert len(FORDADiscretizer().fit(np.where(y, x, np.nan)[:, None], y).cuts_[0]) == 0


def test_each_grid_takes_new_columns_and_converges():
    X, y = load_wine(return_X_y=True)
    one, all_ = (FORDADiscretizer(n_grids=n, random_state=0).fit(X, y) for n in (1, 10))
    for first, final in zip(one.cuts_, all_.cuts_, strict=True):
        assert len(first) == 0 or first.tolist() == final.tolist()
    assert sum(map(len, one.cuts_)) < sum(map(len, all_.cuts_))
    assert "n_grids" in one.summary()["reason"].max()
    assert all_.converged_
    assert all_.history_.groupby("grid")["best_fitness"].is_monotonic_increasing.all()
    assert not all_.set_params(max_rounds=2).fit(X, y).converged_
