import json
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
from reference import as_lists, bin_counts, bins, entropy, merge_by_chi2, midpoints, small_table
from scipy import stats
from sklearn import datasets
from sklearn.metrics import mutual_info_score, silhouette_score

import softcut
from softcut import (
    CAIMDiscretizer,
    ChiMergeDiscretizer,
    DSMDiscretizer,
    FUSINTERDiscretizer,
    KMeansDiscretizer,
    MDLPDiscretizer,
)

REFERENCE = json.loads(Path(__file__).with_name("reference_cuts.json").read_bytes())
BASELINES = {"mdlp": MDLPDiscretizer, "caim": CAIMDiscretizer, "chimerge": ChiMergeDiscretizer}
NAMES = [
    "MDLP",
    "CAIM",
    "ChiMerge",
    "FUSINTER",
    "DSM",
    "ModifiedChi2",
    "SMD",
    "TSD",
    "FORDA",
    "KMeans",
]
SEEDS = range(20)


def make(name):
    discretizer = getattr(softcut, f"{name}Discretizer")()
    return discretizer.set_params(random_state=0) if name == "FORDA" else discretizer


@pytest.mark.parametrize(("method", "dataset"), [(m, d) for m in BASELINES for d in REFERENCE[m]])
def test_reference_cuts(method, dataset):
    found = BASELINES[method]().fit(*getattr(datasets, f"load_{dataset}")(return_X_y=True)).cuts_
    assert as_lists(cuts.round(9) for cuts in found) == REFERENCE[method][dataset]


def slow_fusinter(x, y, m, alpha, smoothing):
    def criterion(cuts):
        places = np.searchsorted(cuts, x)
        counts = np.array([np.bincount(y[places == j], minlength=m) for j in range(len(cuts) + 1)])
        sizes = counts.sum(axis=1)
        q = (counts + smoothing) / (sizes[:, None] + m * smoothing)
        impurity = sizes / len(x) @ (q * (1 - q)).sum(axis=1)
        return alpha * impurity + (1 - alpha) * (m * smoothing / sizes).sum()

    pairs = zip(midpoints(x), pairwise(np.unique(x)), strict=True)
    cuts = [cut for cut, pair in pairs if len(set(y[np.isin(x, pair)])) > 1]
    while cuts:
        shorter = [cuts[:k] + cuts[k + 1 :] for k in range(len(cuts))]
        changes = [round(criterion(each) - criterion(cuts), 11) for each in shorter]
        if min(changes) >= 0:
            break
        cuts = shorter[np.argmin(changes)]
    return cuts


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("alpha", "smoothing"), [(0.975, 1), (0.999, 0.3)])
def test_fusinter_matches_a_slow_version(seed, alpha, smoothing):
    X, y = small_table(seed, n_rows=80)
    known = [(x[~np.isnan(x)], y[~np.isnan(x)]) for x in X.T]
    expected = [slow_fusinter(*each, y.max() + 1, alpha, smoothing) for each in known]
    fitted = FUSINTERDiscretizer(alpha=alpha, smoothing=smoothing).fit(X, y)
    assert as_lists(fitted.cuts_) == expected


def slow_mdlp(x, y):
    def spread(labels):
        return entropy(np.bincount(labels))

    def parts(cut):
        return sum(len(side) * spread(side) for side in (y[x <= cut], y[x > cut])) / len(y)

    if not midpoints(x):
        return []
    cut = min(midpoints(x), key=lambda cut: round(parts(cut), 11))
    low = x <= cut
    whole, left, right = (len(set(labels)) * spread(labels) for labels in (y, y[low], y[~low]))
    cost = np.log(len(y) - 1) + np.log(3 ** len(set(y)) - 2) - whole + left + right
    if spread(y) - parts(cut) <= cost / len(y):
        return []
    return [*slow_mdlp(x[low], y[low]), cut, *slow_mdlp(x[~low], y[~low])]


@pytest.mark.parametrize("seed", SEEDS)
def test_mdlp_matches_a_slow_version(seed):
    X, y = small_table(seed, n_rows=150)
    expected = [slow_mdlp(x[~np.isnan(x)], y[~np.isnan(x)]) for x in X.T]
    assert as_lists(MDLPDiscretizer().fit(X, y).cuts_) == expected


def slow_caim(x, y):
    def score(cuts):
        counts = bin_counts(x, y, cuts)
        return round(np.mean(counts.max(axis=1) ** 2 / counts.sum(axis=1)), 9)

    cuts = []
    while options := [sorted([*cuts, cut]) for cut in midpoints(x) if cut not in cuts]:
        best = max(options, key=score)
        if score(best) <= score(cuts) and len(cuts) + 1 >= len(set(y[~np.isnan(x)])):
            break
        cuts = best
    return cuts


@pytest.mark.parametrize("seed", SEEDS)
def test_caim_matches_a_slow_version(seed):
    X, y = small_table(seed)
    assert as_lists(CAIMDiscretizer().fit(X, y).cuts_) == [slow_caim(x, y) for x in X.T]


@pytest.mark.parametrize("seed", SEEDS)
def test_chimerge_matches_a_slow_version(seed):
    X, y = small_table(seed, n_rows=80)
    critical = stats.chi2.isf(0.2, y.max())
    expected = [merge_by_chi2(x, y, midpoints(x), lambda _: critical) for x in X.T]
    assert as_lists(ChiMergeDiscretizer(alpha=0.2).fit(X, y).cuts_) == expected


@pytest.mark.parametrize("seed", range(10))
def test_kmeans_matches_exhaustive_search_and_scikit_learns_silhouette(seed):
    rng = np.random.default_rng(seed)
    x = rng.choice(rng.normal(rng.choice([0, 4, 9, 20], 12)), 18)

    def squares(codes):
        return sum(x[codes == b].var() * np.sum(codes == b) for b in set(codes))

    options = [
        min((bins(x, cuts) for cuts in combinations(midpoints(x), k - 1)), key=squares)
        for k in (2, 3, 4, 5)
    ]
    codes = max(options, key=lambda codes: silhouette_score(x[:, None], codes))
    centres = np.array([x[codes == b].mean() for b in range(codes.max() + 1)])
    found = KMeansDiscretizer(max_clusters=5).fit(np.append(x, np.nan)[:, None]).cuts_[0]
    np.testing.assert_allclose(found, (centres[:-1] + centres[1:]) / 2, rtol=5e-6)


def g_test(codes, y):
    codes, y = codes[codes >= 0], y[codes >= 0]
    if len(y) == 0:
        return np.zeros(2)
    freedom = (len(set(codes)) - 1) * (len(set(y)) - 1)
    return np.array([2 * len(y) * mutual_info_score(codes, y), freedom])


@pytest.mark.parametrize("seed", SEEDS)
def test_dsm_matches_a_slow_version(seed):
    X, y = small_table(seed, n_rows=70, n_columns=4)
    X[:, 3] = X[:, 0]

    def passes(g, freedom):
        return freedom > 0 and g > stats.chi2.isf(0.01, freedom)

    relevant = []
    for j, x in enumerate(X.T):
        for n_bins in range(2, 7):
            cuts = np.linspace(np.nanmin(x), np.nanmax(x), n_bins + 1)[1:-1].round(9)
            if passes(*(test := g_test(bins(x, cuts), y))):
                relevant.append((-round(test[0], 9), j, cuts))
                break
    expected, kept = [[]] * 4, []
    for _, j, cuts in sorted(relevant):
        codes = bins(X[:, j], cuts)
        tests = [sum(g_test(codes[k == b], y[k == b]) for b in set(k)) for k in kept]
        if not kept or passes(*np.mean(tests, axis=0)):
            expected[j] = cuts.tolist()
            kept.append(codes)
    found = DSMDiscretizer(max_bins=6, robust=False).fit(X, y).cuts_
    assert as_lists(found) == [pytest.approx(cuts, abs=1e-5) for cuts in expected]


@pytest.mark.parametrize("name", NAMES)
def test_the_base_case_has_one_cut_with_or_without_missing_rows(name):
    x, y = np.arange(60.0), np.arange(60) >= 30
    assert as_lists(make(name).fit(x[:, None], y).cuts_) == [[29.5]]
    x, y = np.append(np.full(20, np.nan), x), np.append(np.arange(20) % 2, y)
    codes = make(name).fit_transform(x[:, None], y)[:, 0]
    np.testing.assert_array_equal(codes, np.where(np.isnan(x), np.nan, y))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("values", [(0, 1), (1 + 2**-52, 1 + 2**-51)])
def test_two_values_that_predict_the_class_get_two_bins(name, values):
    y = np.arange(40) % 2
    assert make(name).fit_transform(np.take(values, y)[:, None], y)[:, 0].tolist() == y.tolist()


@pytest.mark.parametrize("name", NAMES)
def test_the_order_of_rows_does_not_matter(name):
    X, y = small_table(1, n_rows=80)
    order = np.random.default_rng(0).permutation(80)
    assert make(name).fit(X, y).partition_ == make(name).fit(X[order], y[order]).partition_


@pytest.mark.parametrize("name", NAMES)
def test_nominal_columns_pass_through(name):
    X = [["b", 1.0], ["a", 2.0], [None, 3.0], ["c", 4.0]]
    np.testing.assert_array_equal(
        make(name).fit_transform(X, [0, 0, 1, 1])[:, 0], [1, 0, np.nan, 2]
    )
    only_nominal = make(name).fit([row[:1] for row in X], [0, 0, 1, 1])
    assert as_lists(only_nominal.cuts_) == [[]]


def test_no_two_methods_agree_on_wine():
    X, y = datasets.load_wine(return_X_y=True)
    assert len({make(name).fit(X, y).partition_ for name in NAMES}) == len(NAMES)


def test_dsm_finds_a_threshold_that_equal_widths_miss_but_adds_no_column():
    X = np.tile(np.arange(200), (2, 1)).T
    assert as_lists(DSMDiscretizer().fit(X, X[:, 0] > 129).cuts_) == [[99.5, 129.5], []]


def test_chimerges_chance_cuts_do_not_multiply_with_the_rows():
    rng = np.random.default_rng(0)
    X, y = rng.random((20_000, 1)), rng.random(20_000) < 0.3
    assert len(ChiMergeDiscretizer(alpha=0.05).fit(X, y).cuts_[0]) > 1000
    for n_rows in 199, 201, 2000, 20_000:
        assert len(ChiMergeDiscretizer().fit(X[:n_rows], y[:n_rows]).cuts_[0]) < 100
