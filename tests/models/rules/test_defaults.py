"""What is ours in the rule bases: probabilities, weights, and Wang-Mendel's defaults."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.model_selection import cross_val_score

from softcut import FCMFuzzifier, Partition, RuleBaseClassifier, WangMendelRegressor


@pytest.mark.parametrize("weighting", ["confidence", "lower"])
def test_a_rule_gives_about_the_share_of_its_rows_that_it_gets_right(weighting):
    shares, groups = np.array([0.55, 0.2, 0.98]), np.arange(1200) % 3
    y = np.arange(1200) // 3 < 400 * shares[groups]
    model = RuleBaseClassifier(weighting=weighting, partitioner=Partition.from_cuts([[0.5, 1.5]]))
    found = model.fit(groups[:, None], y).predict_proba([[0], [1], [2]])
    np.testing.assert_allclose(found[:, 1], shares, atol=0.03)


@pytest.mark.parametrize("signal", [0, 1, 4])
def test_rules_of_one_row_each_are_as_sure_as_they_are_right(signal):
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=1500)
    X = rng.normal(size=(1500, 10)) + signal * (y[:, None] == np.arange(10) % 3)
    model = RuleBaseClassifier(weighting="confidence").fit(X[:500], y[:500])
    sureness = model.predict_proba(X[500:]).max(axis=1).mean()
    assert sureness == pytest.approx(model.score(X[500:], y[500:]), abs=0.07)


@pytest.mark.parametrize("tune", [False, True])
def test_a_whole_weight_acts_as_so_many_rows(tune):
    rng = np.random.default_rng(0)
    X, counts = rng.normal(size=(80, 2)), rng.integers(5, size=80)
    y = X.sum(axis=1) + rng.normal(size=80) > 0
    sets = FCMFuzzifier().fit(X).partition_
    model = RuleBaseClassifier(partitioner=sets, tune=tune, n_generations=40, random_state=0)
    expected = model.fit(X.repeat(counts, axis=0), y.repeat(counts)).predict_proba(X)
    np.testing.assert_allclose(model.fit(X, y, counts).predict_proba(X), expected)


def test_weights_count_in_a_rules_confidence_and_rows_of_weight_0_do_not():
    X, y = pd.DataFrame({"kind": [*"pppqqq"]}), [0, 0, 1, 1, 1, 0]
    model = RuleBaseClassifier(weighting="confidence")
    expected = ["IF kind is p THEN 1 (weight 0.75)", "IF kind is q THEN 1 (weight 1.00)"]
    assert model.fit(X, y, [1, 1, 6, 1, 1, 0]).to_text().splitlines() == expected
    assert model.set_params(class_weight={1: 6}).fit(X, y).to_text().startswith(expected[0])


def test_a_rule_base_names_every_category_of_a_group():
    partition = Partition([None], names=["kind"], categories=[["r", ["p", "q"]]])
    model = RuleBaseClassifier(weighting="confidence", partitioner=partition)
    text = model.fit(pd.DataFrame({"kind": [*"pqr"]}), [1, 1, 0]).to_text()
    assert text.endswith("IF kind is one of p, q THEN 1 (weight 1.00)")


def test_a_default_output_is_the_mean_of_the_rows_by_the_rules_strength():
    rng = np.random.default_rng(0)
    X, y = rng.random((80, 2)), rng.random(80)
    fitted = WangMendelRegressor(partitioner=FCMFuzzifier()).fit(X, y)
    first, second = np.hsplit(fitted.partition_.memberships(X), 2)
    strengths = (first[:, :, None] * second[:, None]).reshape(80, 9)
    np.testing.assert_allclose(fitted.rules_.outputs, y @ strengths / strengths.sum(axis=0))


def test_default_sets_suit_the_table():
    assert (
        cross_val_score(WangMendelRegressor(), *load_diabetes(return_X_y=True), cv=3).mean() > 0.35
    )
    X = pd.DataFrame(np.random.default_rng(0).random((300, 8))).assign(kind=[*"pqr"] * 100)
    X = X.rename(columns=str)
    fitted = WangMendelRegressor().fit(X, np.sin(9 * X["5"]))
    assert fitted.partition_.n_sets.tolist() == [1, 1, 1, 1, 1, 9, 1, 1, 1]


def test_rare_large_targets_stay_in_the_mean():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(600, 2)), np.append([9000, 20000, 4000], rng.random(597))
    assert WangMendelRegressor().fit(X, y).predict(X).mean() == pytest.approx(y.mean(), rel=0.1)
