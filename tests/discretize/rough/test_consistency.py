"""Modified Chi2, SMD and TSD, against slow versions and their promises."""

import numpy as np
import pytest
from reference import (
    as_lists,
    bin_counts,
    bins,
    cells,
    entropy,
    merge_by_chi2,
    midpoints,
    positive,
    small_table,
)
from scipy import stats
from sklearn.base import clone

from softcut import ModifiedChi2Discretizer, SMDDiscretizer, TSDDiscretizer
from softcut.discretize.rough._modified_chi2 import LEVELS

SEEDS = range(16)


def changed(cuts, column, new):
    return [new if j == column else each for j, each in enumerate(cuts)]


def boundaries(x, y):
    present = bin_counts(x, y, midpoints(x)) > 0
    return [cut for i, cut in enumerate(midpoints(x)) if (present[i] | present[i + 1]).sum() > 1]


def without_redundant(X, y, cuts, order):
    target = positive(X, y, cuts)
    for column in order:
        for cut in cuts[column]:
            fewer = changed(cuts, column, [other for other in cuts[column] if other != cut])
            cuts = fewer if positive(X, y, fewer) == target else cuts
    return cuts


@pytest.mark.parametrize("seed", SEEDS)
def test_modified_chi2_matches_a_slow_version(seed):
    X, y = small_table(seed, n_rows=30)
    cuts = [boundaries(x, y) for x in X.T]
    target, levels = positive(X, y, cuts), list(LEVELS)

    def merged(column, alpha):
        return merge_by_chi2(
            X[:, column], y, cuts[column], lambda k: stats.chi2.isf(alpha, max(k - 1, 1))
        )

    while levels and positive(X, y, trial := [merged(j, levels[0]) for j in range(3)]) == target:
        cuts, levels = trial, levels[1:]
    stopped = set()
    for alpha in levels:
        for column in sorted({0, 1, 2} - stopped):
            trial = changed(cuts, column, merged(column, alpha))
            if positive(X, y, trial) == target:
                cuts = trial
            else:
                stopped.add(column)
    assert as_lists(ModifiedChi2Discretizer(keep_strong_cuts=False).fit(X, y).cuts_) == cuts


@pytest.mark.parametrize("seed", SEEDS)
def test_smd_matches_a_slow_version(seed):
    X, y = small_table(seed)
    cuts = [boundaries(x, y) for x in X.T]

    def significance(column):
        others = [j for j in range(3) if j != column]
        return -positive(X[:, others], y, [cuts[j] for j in others]), -len(cuts[column])

    expected = without_redundant(X, y, cuts, sorted(range(3), key=significance))
    assert as_lists(SMDDiscretizer(keep_strong_cuts=False).fit(X, y).cuts_) == expected


def disorder(groups):
    return round(sum(len(labels) * entropy(np.bincount(labels)) for labels in groups), 9)


def local_cuts(x, y, most):
    x, y, cuts = x[~np.isnan(x)], y[~np.isnan(x)], []
    for _ in range(most):
        mixed = (bin_counts(x, y, cuts) > 0).sum(axis=1) > 1
        options = [c for c in midpoints(x) if c not in cuts and mixed[bins(c, cuts)]]
        if options:
            cuts.append(min(options, key=lambda c: disorder(cells(x[:, None], y, [[*cuts, c]]))))
    return sorted(cuts)


@pytest.mark.parametrize("seed", SEEDS)
def test_tsd_matches_a_slow_version(seed):
    X, y = small_table(seed)
    local = [local_cuts(x, y, 3) for x in X.T]
    cuts, used = [[], [], []], []

    def n_rows_by_mixed_cell(cuts):
        return sorted(len(labels) for labels in cells(X, y, cuts) if len(set(labels)) > 1)

    while positive(X, y, cuts) < positive(X, y, local):
        options = [(j, changed(cuts, j, sorted({*cuts[j], c}))) for j in range(3) for c in local[j]]
        options = [o for o in options if n_rows_by_mixed_cell(o[1]) != n_rows_by_mixed_cell(cuts)]
        column, cuts = min(options, key=lambda option: disorder(cells(X, y, option[1])))
        used += [] if column in used else [column]
    fitted = TSDDiscretizer(n_local_cuts=3, keep_strong_cuts=False).fit(X, y)
    assert as_lists(fitted.candidates_.cuts) == local
    assert as_lists(fitted.cuts_) == without_redundant(X, y, cuts, used[::-1])


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize(
    "discretizer",
    [
        ModifiedChi2Discretizer(),
        SMDDiscretizer(),
        TSDDiscretizer(n_local_cuts=2),
        TSDDiscretizer(n_local_cuts=100),
    ],
    ids=repr,
)
def test_the_promised_positive_region_is_kept(discretizer, seed):
    X, y = small_table(seed, n_rows=50, n_columns=2 + seed % 3)
    X[:, 0] %= 3
    is_nominal = seed % 4 < 2
    discretizer.set_params(categorical_features=[0] if is_nominal else None)
    by_default = clone(discretizer).set_params(keep_strong_cuts=True).fit(X, y).cuts_
    discretizer.set_params(keep_strong_cuts=False).fit(X, y)
    raw = [midpoints(x) for x in X.T]

    def with_categories(cuts):
        return changed(as_lists(cuts), 0, raw[0]) if is_nominal else as_lists(cuts)

    has_few = getattr(discretizer, "n_local_cuts", None) == 2
    promised = positive(X, y, with_categories(discretizer.candidates_.cuts) if has_few else raw)
    cuts = with_categories(discretizer.cuts_)
    assert positive(X, y, cuts) == promised <= positive(X, y, with_categories(by_default))
    if not isinstance(discretizer, ModifiedChi2Discretizer):
        assert without_redundant(X, y, cuts, range(is_nominal, X.shape[1])) == cuts
