"""Softness must not erase a narrow range, and must stay where the classes change gradually."""

from functools import partial

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from softcut import FuzzyForestClassifier, FuzzyTreeClassifier
from softcut._sharpness import sharpness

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


@pytest.mark.parametrize("spread", [0, 1])
@pytest.mark.parametrize("n_rows", [100, 2000])
def test_gradual_columns_stay_soft(n_rows, spread):
    y = NOISE[:n_rows, :2].sum(axis=1) + NORMAL[:n_rows] > 0
    weights = 100.5 * np.exp(spread * NORMAL[-n_rows:])
    forest = Forest(n_estimators=1).fit(NOISE[:n_rows], y, weights)
    assert forest.sharp_features_.tolist() == []


def slow_gain(x, numeric, y, weights, own):
    priors = (np.bincount(y, weights) / weights.sum())[y]
    counted = ~np.isnan(x) & (weights > 0)
    x, y, weights, own, priors = (each[counted] for each in (x, y, weights, own, priors))

    def shares(places, reach, priors):
        near = (np.abs(places[:, None] - places) <= reach) * weights - np.diag(own)
        return ((near * (y[:, None] == y)).sum(axis=1) + priors) / (near.sum(axis=1) + 1)

    def loss(found):
        return -weights @ np.log(found)

    width = 0.75 * np.average(np.abs(x - np.average(x, weights=weights)), weights=weights)
    distinct, ranks = np.unique(x, return_inverse=True)
    if not numeric or width < np.diff(distinct).min():
        return loss(priors) / 2 - loss(shares(x, 0, priors))
    wide = shares(x, width, priors)
    close = min(loss(shares(ranks, reach, wide)) for reach in (0, 1, 4, 16))
    return 0.9 * min(loss(wide), loss(priors)) - close


@pytest.mark.parametrize("kind", ["none", "whole", "relative"])
def test_sharpness_matches_its_definition(kind):
    rng, ones = np.random.default_rng(0), np.ones(700)
    y, counts, relative = *rng.integers(3, size=(2, 700)), rng.uniform(0.2, 3, 700)
    weights, own = {"none": (ones, ones), "whole": (1.0 * counts, ones)}.get(kind, [relative] * 2)
    x, numeric = rng.normal(size=700) + y, np.arange(5) != 3
    cells = np.array([x, x.round(1), x > 1, x.round(), rng.random(700)])
    cells[rng.random(cells.shape) < 0.1] = np.nan
    expected = [slow_gain(*pair, y, weights, own) for pair in zip(cells, numeric, strict=True)]
    found = sharpness(cells, numeric, y, weights, 0.1)
    np.testing.assert_allclose(found + 3 + np.log(5), expected, atol=1e-8)
