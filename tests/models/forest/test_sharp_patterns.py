"""Softness must not erase a narrow range, and must stay where the classes change gradually."""

from functools import partial

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from softcut import FuzzyForestClassifier, FuzzyTreeClassifier
from softcut.models.forest._sharpness import close_gains

Forest = partial(FuzzyForestClassifier, n_estimators=30, random_state=0)
RNG = np.random.default_rng(0)
NORMAL, UNIFORM, NOISE = RNG.normal(size=6000), RNG.random(6000), RNG.normal(size=(6000, 30))
HOUR, DAY = (UNIFORM * 24).astype(int), (UNIFORM * 365).astype(int)
BAND = (NORMAL > 0.24) & (NORMAL < 0.36)
# The deciding column, the class, the number of noise columns, and the least recall.
RULES = {
    "hour": (HOUR, np.isin(HOUR, [8, 17]), 4, 0.95),
    "hour alone": (HOUR, np.isin(HOUR, [8, 17]), 0, 0.95),
    "band": (NORMAL, BAND, 4, 0.9),
    "band among many": (NORMAL, BAND, 30, 0.9),
    "band in a skewed column": (np.exp(4 * NORMAL), BAND, 4, 0.9),
    "band with gaps": (np.where(UNIFORM < 0.1, np.nan, NORMAL), BAND & (UNIFORM >= 0.1), 4, 0.9),
    "ten bands": (UNIFORM, UNIFORM * 10 % 1 < 0.2, 4, 0.85),
    "every seventh": (DAY, DAY % 7 == 0, 0, 0.9),
    "tail": (NORMAL, NORMAL > 2.3, 4, 0.8),
    "one of five levels": (HOUR % 5, HOUR % 5 == 2, 30, 0.95),
}


def recall_and_precision(model, X, y):
    found = model.fit(X[:2000], y[:2000]).predict(X[2000:])
    return found[y[2000:]].mean(), y[2000:][found].mean()


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("Model", [Forest, partial(FuzzyTreeClassifier, random_state=0)])
def test_a_noise_free_rule_on_one_column_is_found(Model, rule):
    x, y, n_noise, least = RULES[rule]
    model = Model()
    assert min(recall_and_precision(model, np.c_[x, NOISE[:, :n_noise]], y)) >= least
    assert model.sharp_features_.tolist() == [0]


def test_a_few_categories_among_many_columns_are_found():
    X, y = np.c_[HOUR, NOISE], np.isin(HOUR, [8, 17])
    assert min(recall_and_precision(Forest(categorical_features=[0]), X, y)) >= 0.95


def test_a_sharp_pattern_and_a_gradual_one_are_learned_together():
    chance = np.random.default_rng(1).logistic(size=6000)
    X, y = np.c_[HOUR, NOISE[:, :8]], np.isin(HOUR, [8, 17]) | (NOISE[:, :4].sum(1) + chance > 1.5)
    ours, theirs = (
        model.fit(X[:1200], y[:1200])
        for model in (Forest(), RandomForestClassifier(30, random_state=0))
    )
    assert ours.sharp_features_.tolist() == [0]
    assert ours.score(X[1200:], y[1200:]) > theirs.score(X[1200:], y[1200:]) + 0.02


@pytest.mark.parametrize(("copies", "weight"), [(1, 1), (3, 1), (1, 1000)])
@pytest.mark.parametrize("n_rows", [100, 2000])
def test_gradual_columns_stay_soft(n_rows, copies, weight):
    rows = np.repeat(np.arange(n_rows), copies)
    y = NOISE[rows, :2].sum(axis=1) + NORMAL[rows] > 0
    forest = Forest(n_estimators=1).fit(NOISE[rows], y, np.full(len(rows), weight))
    assert forest.sharp_features_.tolist() == []


def slow_gain(x, numeric, y, counts, priors):
    x, y, counts, priors = (each[~np.isnan(x)] for each in (x, y, counts, priors))

    def shares(places, reach, priors):
        near = (np.abs(places[:, None] - places) <= reach) * counts - np.diag(np.minimum(counts, 1))
        return ((near * (y[:, None] == y)).sum(axis=1) + priors) / (near.sum(axis=1) + 1)

    def loss(found):
        return -counts @ np.log(found)

    width = 0.75 * np.average(np.abs(x - np.average(x, weights=counts)), weights=counts)
    distinct, ranks = np.unique(x, return_inverse=True)
    if not numeric or width < np.diff(distinct).min():
        return loss(priors) / 2 - loss(shares(x, 0, priors))
    wide = shares(x, width, priors)
    close = min(loss(shares(ranks, reach, wide)) for reach in (0, 1, 4, 16))
    return 0.9 * min(loss(wide), loss(priors)) - close


@pytest.mark.parametrize("seed", range(4))
def test_the_gains_match_their_definition(seed):
    rng = np.random.default_rng(seed)
    y, counts = rng.integers(3, size=80), rng.uniform(0.2, 3, 80)
    x = rng.normal(size=80) + y
    cells = np.array([x, x.round(1), x > 1, x.round(), rng.random(80)])
    cells[rng.random(cells.shape) < 0.1] = np.nan
    numeric, priors = np.arange(5) != 3, np.array([0.2, 0.3, 0.5])[y]
    found = close_gains(cells, numeric, y, counts, priors, 0.1)
    expected = [slow_gain(*pair, y, counts, priors) for pair in zip(cells, numeric, strict=True)]
    np.testing.assert_allclose(found, expected, atol=1e-8)
