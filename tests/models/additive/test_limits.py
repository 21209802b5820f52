"""Rules and scorecards on both sides of their limits, and on counted rows."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from softcut import (
    FuzzyRuleClassifier,
    FuzzyRuleRegressor,
    OptimalDiscretizer,
    ScorecardClassifier,
    ScorecardRegressor,
)
from softcut.models.additive import _bases

pytestmark = pytest.mark.filterwarnings("error")
classifiers = pytest.mark.parametrize("kind", [FuzzyRuleClassifier, ScorecardClassifier])
regressors = pytest.mark.parametrize("kind", [FuzzyRuleRegressor, ScorecardRegressor])


def shops(n_shops, n_each):
    codes = np.arange(n_shops).repeat(n_each)
    return pd.DataFrame({"shop": np.char.add("s", codes.astype(str))}), codes


@regressors
@pytest.mark.parametrize("n_products", [30, 31])
def test_repeated_rows_are_believed_and_so_is_their_tally(kind, n_products):
    X, codes = shops(n_products, 30)
    y = np.random.default_rng(0).uniform(5, 100, n_products)[codes]
    assert (fitted := kind().fit(X, y)).score(X, y) > 0.99
    assert kind().fit(X[::30], y[::30], np.full(n_products, 30)).to_text() == fitted.to_text()


@classifiers
def test_counts_of_events_give_what_the_expanded_rows_give(kind):
    totals = np.random.default_rng(0).integers(300, 1100, 12)
    events = (totals * expit(1.5 * (np.arange(12) - 5.5))).round().astype(int)
    X, y = np.tile(np.arange(12), 2)[:, None], np.repeat([1, 0], 12)
    counts = np.append(events, totals - events)
    fitted = kind().fit(X, y, counts)
    np.testing.assert_allclose(fitted.predict_proba(X[:12])[:, 1], events / totals, atol=0.03)
    assert kind().fit(X.repeat(counts, axis=0), y.repeat(counts)).to_text() == fitted.to_text()


@classifiers
def test_a_partitioner_gets_the_weights(kind):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 1))
    y, weights = rng.random(600) < expit(X[:, 0]), np.where(X[:, 0] > 0.5, 20, 1)
    found = kind(partitioner=OptimalDiscretizer(4)).fit(X, y, weights).partition_
    assert found == OptimalDiscretizer(4).fit(X, y, weights).partition_
    assert found != OptimalDiscretizer(4).fit(X, y).partition_


@pytest.mark.parametrize("n_classes", [2, 5])
def test_a_scorecard_holds_any_number_of_categories_and_rules_warn(n_classes):
    X, codes = shops(1500, 20)
    y = np.random.default_rng(0).integers(n_classes, size=1500)[codes]
    assert ScorecardClassifier().fit(X, y).score(X, y) == 1
    with pytest.warns(UserWarning, match="'shop' than the rules can hold. It has 1,500"):
        FuzzyRuleClassifier(max_rules=3).fit(X, y)


@classifiers
def test_a_noise_column_of_many_categories_brings_no_warning_and_no_loss(kind):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(size=6000), "town": rng.integers(741, size=6000)})
    X, y = X.astype({"town": "category"}), rng.random(6000) < expit(1.5 * X["x"])
    scores = [kind().fit(t[:2000], y[:2000]).score(t[2000:], y[2000:]) for t in (X, X[["x"]])]
    assert scores[0] > scores[1] - 0.01


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_points_fitted_apart_are_those_of_the_joint_fit(n_classes, monkeypatch):
    rng = np.random.default_rng(0)
    X, codes = shops(80, 15)
    X["x"], X["shop"] = rng.normal(size=1200) + codes / 40, X["shop"].mask(codes == 0)
    y = X["x"] + rng.normal(size=80)[codes] + rng.normal(size=1200)
    if n_classes:
        y = pd.qcut(y, n_classes, labels=False)
    card, found = ScorecardClassifier() if n_classes else ScorecardRegressor(), []
    for limit in 80, 10:
        monkeypatch.setattr(_bases, "MANY_CATEGORIES", limit)
        card.fit(X, y)
        found.append(card.predict_proba(X) if n_classes else card.predict(X))
    assert 0 < np.abs(found[0] - found[1]).mean() < 0.02


@pytest.mark.parametrize("n_noise", [0, 1, 100])
def test_noise_columns_beside_100_useful_ones_cost_a_scorecard_little(n_noise):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 100 + n_noise))
    y = X[:, :100].sum(axis=1) + rng.normal(size=1500) / 2
    assert ScorecardRegressor().fit(X[:500], y[:500]).score(X[500:], y[500:]) > 0.985


def test_a_scorecard_without_room_keeps_the_strongest_columns_and_warns(monkeypatch):
    monkeypatch.setattr(_bases, "MOST_TERMS", 8)
    X = np.random.default_rng(0).normal(size=(3000, 12))
    with pytest.warns(UserWarning, match="12 columns .* only the 8 strongest"):
        card = ScorecardRegressor().fit(X, X @ np.repeat([1, 2], [4, 8]))
    assert set(card.summary().index.unique("column")) == {f"x{k}" for k in range(4, 12)}


@pytest.mark.parametrize("seed", range(6))
def test_a_scorecard_finds_a_rare_event_in_either_tail(seed):
    X, new = np.random.default_rng(seed).normal(size=(2, 10_000, 2))
    y, new_y = (each[:, 0] * (-1) ** seed > 2.576 for each in (X, new))
    predicted = ScorecardClassifier().fit(X, y).predict(new)
    assert min(predicted[new_y].mean(), new_y[predicted].mean()) > 0.9


def test_a_smooth_effect_gets_no_step():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 3))
    card = ScorecardRegressor().fit(X, X[:, 0] + np.tanh(X[:, 1]) + rng.normal(size=2000))
    assert card.summary().groupby("column").size().max() == 10
