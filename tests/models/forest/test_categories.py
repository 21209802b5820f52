"""Columns of many categories, and values whose absence tells the class."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from softcut import C45Classifier, FuzzyForestClassifier, FuzzyTreeClassifier, MDLPDiscretizer

Forest = partial(FuzzyForestClassifier, n_estimators=20, random_state=0)
Tree = partial(FuzzyTreeClassifier, random_state=0)
every_model = pytest.mark.parametrize(
    "Model", [Forest, Tree, C45Classifier], ids=["forest", "tree", "C4.5"]
)


def with_noise(codes, n_columns):
    noise = np.random.default_rng(1).normal(size=(len(codes), n_columns))
    return pd.DataFrame(noise).add_prefix("x").assign(town=pd.Categorical(codes))


@every_model
@pytest.mark.parametrize(("n_categories", "n_classes"), [(250, 2), (260, 5), (700, 2), (1500, 2)])
def test_each_of_many_categories_is_learned(Model, n_categories, n_classes):
    codes = np.arange(21 * n_categories) % n_categories
    X, y = with_noise(codes, 3), np.random.default_rng(0).integers(n_classes, size=1500)[codes]
    model = Model().fit(X[n_categories:], y[n_categories:])
    assert model.score(X[:n_categories], y[:n_categories]) == 1


@pytest.mark.parametrize("Model", [Forest, Tree])
def test_rare_categories_are_learned_beside_common_ones(Model):
    codes = np.append(np.arange(8000) % 2, np.arange(200) // 5 + 2)
    X, y = with_noise(codes, 0), codes % 2
    np.testing.assert_allclose(Model().fit(X, y).predict_proba(X[-200:])[:, 1], y[-200:])


@every_model
@pytest.mark.parametrize(("n_categories", "n_numeric"), [(30, 5), (741, 1), (741, 5)])
def test_a_noise_column_of_many_categories_does_not_mislead(Model, n_categories, n_numeric):
    rng = np.random.default_rng(0)
    X = with_noise(rng.integers(n_categories, size=5000), n_numeric)
    y = 1.5 * X["x0"] + rng.logistic(size=5000) > 0
    with_it, without = (
        roc_auc_score(
            y[2000:], Model().fit(table[:2000], y[:2000]).predict_proba(table[2000:])[:, 1]
        )
        for table in (X, X.drop(columns="town"))
    )
    assert with_it > without - 0.02


@every_model
@pytest.mark.parametrize("partitioner", [None, MDLPDiscretizer()])
@pytest.mark.parametrize("known", [["Y"], [*"abcde"], [1.0], np.arange(200.0)])
def test_a_missing_value_can_be_the_signal(Model, partitioner, known):
    y = np.arange(200) % 3 == 0
    X = with_noise(y, 3).assign(town=pd.Series(np.resize(known, 200)).mask(y))
    model = Model(partitioner=partitioner).fit(X[:120], y[:120])
    assert model.score(X[120:], y[120:]) == 1
    if hasattr(model, "to_text"):
        tests = [line.split(":")[0] for line in model.to_text().splitlines()]
        assert tests == ["town is known", "town is missing"]


def test_quinlans_tree_takes_no_signal_from_a_missing_value():
    X, y = [["Y"]] * 30 + [[None]] * 20, [0] * 30 + [1] * 20
    assert C45Classifier(informative_missing=False).fit(X, y).to_text() == "0 (50/20)"
