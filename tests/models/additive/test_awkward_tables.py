"""What the default rules and scorecards make of awkward tables, and of weights."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from softcut import (
    FuzzyRuleClassifier,
    FuzzyRuleRegressor,
    Partition,
    ScorecardClassifier,
    ScorecardRegressor,
)
from softcut.models.additive import _joint_fit, _rule_fitting

X, NEW = np.random.default_rng(0).normal(size=(2, 600, 4))
Y, NEW_Y = (each[:, 0] + 0.5 * each[:, 1] for each in (X, NEW))
NOISE = np.random.default_rng(1).normal(size=600)
LUCK = np.random.default_rng(2).random(600)


@pytest.fixture(params=[FuzzyRuleClassifier, ScorecardClassifier])
def classifier(request):
    return request.param()


@pytest.fixture(params=[FuzzyRuleRegressor, ScorecardRegressor])
def regressor(request):
    return request.param()


def chances(fitted, rows=NEW):
    return fitted.predict_proba(rows)[:, 1]


def test_the_hour_is_8_or_17(classifier):
    rows = pd.DataFrame(X).add_prefix("noise").assign(hour=(24 * LUCK).astype(int))
    y = rows["hour"].isin([8, 17])
    text = classifier.fit(rows, y).to_text()
    assert classifier.score(rows.assign(noise0=NEW[:, 0], noise1=NEW[:, 1]), y) == 1
    if isinstance(classifier, FuzzyRuleClassifier):
        assert classifier.n_rules_ == 2
        assert "IF hour is about 8 (within 7 to 9) THEN +" in text
        assert "IF hour is about 17 (within 16 to 18) THEN +" in text


def test_a_narrow_band(classifier):
    y, new_y = ((each[:, 0] > 0.24) & (each[:, 0] < 0.4) for each in (X, NEW))
    assert classifier.fit(X, y).predict(NEW)[new_y].mean() > 0.7
    assert classifier.score(NEW, new_y) > 0.97


def test_a_rare_class_is_ranked_and_gets_its_share(classifier):
    risks, new_risks = expit(2 * Y - 5), expit(2 * NEW_Y - 5)
    found = chances(classifier.fit(X, risks > LUCK))
    assert roc_auc_score(new_risks > LUCK, found) > roc_auc_score(new_risks > LUCK, NEW_Y) - 0.05
    assert found.mean() == pytest.approx(new_risks.mean(), abs=0.02)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda rows: np.exp(3 * rows),
        lambda rows: np.where(LUCK[:, None] < 0.02, [-999, 1e9, 0, 0], rows),
        lambda rows: np.tile(rows, 3),
    ],
    ids=["skew", "wild values", "copied columns"],
)
def test_spoiled_columns_cost_little(classifier, spoil):
    clean = classifier.fit(X, Y + NOISE / 2 > 0).score(NEW, NEW_Y > 0)
    assert classifier.fit(spoil(X), Y + NOISE / 2 > 0).score(spoil(NEW), NEW_Y > 0) > clean - 0.04


@pytest.mark.parametrize("shape", [(600, 4), (60, 400)])
def test_noise_gives_no_confidence(classifier, shape):
    spreads = []
    for seed in range(3):
        rows, new = np.random.default_rng(seed + 10).normal(size=(2, *shape))
        y = LUCK[: len(rows)] < 0.5
        spreads.append(chances(classifier.fit(rows, y), new).std())
    assert np.median(spreads) < 0.1


def test_many_weak_columns_of_a_small_table_add_up(classifier):
    rng = np.random.default_rng(0)
    y = np.arange(600) % 2
    rows = rng.normal(size=(600, 30)) + 0.45 * y[:, None]
    assert roc_auc_score(y[100:], chances(classifier.fit(rows[:100], y[:100]), rows[100:])) > 0.8


def test_noise_columns_do_not_fill_the_spare_places():
    rows = np.random.default_rng(0).normal(size=(200, 40))
    y = rows[:, :3].sum(axis=1) + NOISE[:200] > 0
    assert FuzzyRuleClassifier().fit(rows, y).n_rules_ <= 5


def test_few_rules_of_chance_stand_beside_a_real_one():
    tables = np.random.default_rng(0).normal(size=(7, 600, 10))
    sizes = [FuzzyRuleRegressor().fit(t, 3 * (t[:, 0] > 0) + NOISE).n_rules_ for t in tables]
    assert min(sizes) == 1
    assert np.mean(sizes) < 2.5


def test_two_columns_among_hundreds_are_found(classifier):
    rows, new = np.random.default_rng(4).normal(size=(2, 100, 400))
    y, new_y = (each[:, 150] + each[:, 399] > 0 for each in (rows, new))
    assert classifier.fit(rows, y).score(new, new_y) > 0.85


def test_separable_classes_get_high_but_finite_odds(classifier):
    found = classifier.fit(X, X[:, 0] > 0.3).predict_proba([[-2, 0, 0, 0], [2, 0, 0, 0]])
    assert (np.diag(found) > 0.98).all()
    assert (found > 0).all()


def test_many_categories_are_grouped_and_missing_values_tell(regressor):
    codes = (40 * LUCK).astype(int)
    rows = pd.DataFrame({"shop": codes.astype(str), "x": np.where(X[:, 0] > 1, np.nan, X[:, 1])})
    rows, y = rows.astype({"shop": "category"}), (codes % 2) + (X[:, 0] > 1)
    assert regressor.fit(rows, y + NOISE / 4).score(rows, y) > 0.95


def test_rules_find_an_interaction_and_keep_to_their_limits():
    y, new_y = (each[:, 0] * each[:, 1] > 0 for each in (X, NEW))
    assert FuzzyRuleClassifier().fit(X, y).score(NEW, new_y) > 0.93
    for limit in 1, 5:
        fitted = FuzzyRuleRegressor(max_rules=limit).fit(X, np.sin(2 * X).prod(axis=1) + Y)
        rules = [line for line in fitted.to_text().splitlines() if line.startswith("IF ")]
        assert len(rules) == fitted.n_rules_ == limit
        assert max(rule.count(" AND ") for rule in rules) <= 2


@pytest.mark.filterwarnings("error")
def test_a_far_target_stays_in_the_mean_whether_or_not_a_column_explains_it(regressor):
    y = np.append([-999, -999], Y[2:])
    assert regressor.fit(X, y).predict(X).mean() == pytest.approx(y.mean(), rel=0.1)
    flag = np.arange(600) < 8
    rows, y = np.column_stack([X, flag]), Y + 1000 * flag
    assert regressor.fit(rows, y).score(rows, y) > 0.999


@pytest.mark.filterwarnings("error")
def test_a_long_tail_stays_in_the_mean_and_no_row_gets_a_rule_of_its_own(regressor):
    y = np.exp(2 * NOISE)
    assert regressor.fit(X, y).predict(X).mean() == pytest.approx(y.mean(), rel=0.1)
    assert regressor.predict(NEW).max() < y.max() / 4


def test_rounding_keeps_the_mean_of_rare_large_claims(regressor):
    y = np.append([83000, 3000, 900], np.zeros(597))
    assert regressor.fit(0 * X, y).predict(X).mean() == pytest.approx(y.mean(), rel=0.02)


def test_a_long_tailed_column_is_followed_to_its_end(regressor):
    rows = np.exp(1.5 * X)
    assert regressor.fit(rows, rows[:, 0] + NOISE).score(rows, rows[:, 0]) > 0.98


@pytest.mark.parametrize(("scale", "offset"), [(1e-12, 0), (1e200, 0), (1, 1.7e9), (0, 0.1234567)])
@pytest.mark.filterwarnings("error")
def test_the_targets_scale_and_offset_do_not_matter(regressor, scale, offset):
    expected = regressor.fit(X, Y + NOISE).predict(NEW) * scale + offset
    found = regressor.fit(X, (Y + NOISE) * scale + offset).predict(NEW)
    np.testing.assert_allclose(found, expected, rtol=0, atol=0.02 * scale)


def test_weighting_a_class_up_multiplies_its_odds(classifier):
    y = Y + NOISE > 1
    plain, weighed = chances(classifier.fit(X, y)), chances(classifier.fit(X, y, 1 + 9.5 * y))
    odds = [np.median(each / (1 - each)) for each in (plain, weighed)]
    assert 7 < odds[1] / odds[0] < 20
    by_class = clone(classifier).set_params(class_weight={True: 10.5}).fit(X, y)
    np.testing.assert_allclose(chances(by_class), weighed, atol=0.01)
    balanced = chances(classifier.set_params(class_weight="balanced").fit(X, y), X)
    assert balanced[y].mean() + balanced[~y].mean() == pytest.approx(1, abs=0.02)


def test_the_scale_of_fractional_weights_and_rows_of_weight_0_change_nothing(classifier):
    y, weights = Y + NOISE > 0, np.pi * (1 + (LUCK > 0.5))
    expected = classifier.fit(X, y, weights).to_text()
    for scale in 1e-6, 1e4, 1e300:
        assert classifier.fit(X, y, weights * scale).to_text() == expected
    more = np.vstack([X, NEW + 5000]), np.tile(y, 2), np.append(weights, np.zeros(600))
    assert classifier.fit(*more).to_text() == expected


def test_in_a_tally_a_weight_is_a_number_of_rows(classifier):
    rows, y = [[0], [0], [1], [1]], [0, 1, 0, 1]
    counted = classifier.fit(rows, y, [700, 300, 200, 800])
    np.testing.assert_allclose(chances(counted, [[0], [1]]), [0.3, 0.8], atol=0.01)


def test_survey_weights_are_no_evidence(classifier):
    answers, y = np.digitize(np.hstack([X, NEW]), [-1, 0, 1]), LUCK < 0.5
    expected = classifier.fit(answers, y).to_text()
    assert classifier.fit(answers, y, np.full(600, 1000.5)).to_text() == expected
    assert chances(classifier.fit(X, y, 1.5 + 29 * (np.arange(600) < 30))).std() < 0.18


@pytest.mark.filterwarnings("error")
def test_huge_weights_leave_the_equations_solvable(regressor):
    rows, y = [[0, 0], [1, 1], [2, 2]] * 40, [0, 1, 2] * 40
    np.testing.assert_allclose(regressor.fit(rows, y, [1e15] * 120).predict(rows), y, atol=0.01)
    regressor.fit(X, Y, np.append([1e12, 1e12], np.ones(598)))
    np.testing.assert_allclose(regressor.predict(X[:2]), Y[:2], atol=0.01)


def test_a_class_whose_rows_are_all_zeros_is_learned(classifier):
    y = LUCK < 0.3
    rows = np.exp(X) * y[:, None]
    assert classifier.fit(rows, y).score(rows, y) > 0.98


def test_oversampling_a_class_equals_weighting_it(classifier):
    y = np.arange(600) < 10
    expected = chances(classifier.fit(X, y, 1 + 58 * y))
    found = chances(classifier.fit(X.repeat(1 + 58 * y, axis=0), y.repeat(1 + 58 * y)))
    np.testing.assert_allclose(found, expected, atol=0.01)


def test_a_draw_from_a_long_table_keeps_a_much_repeated_row(monkeypatch):
    monkeypatch.setattr(_joint_fit, "MOST_CELLS", 6000)
    for n in 500, 550, 600:
        rows, y = np.vstack([X[:n], 0 * X]), np.append(Y[:n], np.full(600, 9))
        assert ScorecardRegressor().fit(rows, y).predict(rows[-1:]) == pytest.approx(9, abs=0.3)


def test_a_draw_from_a_long_table_keeps_the_rare_class_and_its_odds(classifier, monkeypatch):
    rng = np.random.default_rng(5)
    rows = rng.normal(size=(6000, 2))
    y = rng.random(6000) < expit(2 * rows[:, 0] - 5)
    expected = chances(classifier.fit(rows, y), rows)
    monkeypatch.setattr(_joint_fit, "MOST_CELLS", 20_000)
    monkeypatch.setattr(_rule_fitting, "_SEARCH_CELLS", 1)
    found = chances(classifier.fit(rows, y), rows)
    assert 0 < np.abs(found - expected).mean() < 0.01
    assert found.mean() == pytest.approx(y.mean(), rel=0.15)


def test_too_many_classes_or_sets_are_refused(classifier):
    with pytest.raises(ValueError, match=r"201 classes.*at most 200"):
        classifier.fit(X, np.arange(600) % 201)
    with pytest.raises(ValueError, match="'x0' has 601 sets"):
        classifier.set_params(partitioner=Partition.from_cuts([np.arange(600)])).fit(
            X[:, :1], Y > 0
        )
