"""Weights of rows and of classes, in every kind of tree and forest."""

from functools import partial

import numpy as np
import pytest

from softcut import (
    C45Classifier,
    EqualFrequencyDiscretizer,
    FuzzyForestClassifier,
    FuzzyTreeClassifier,
    MDLPDiscretizer,
    OptimalDiscretizer,
)

Forest = partial(FuzzyForestClassifier, n_estimators=30, random_state=0)
Tree = partial(FuzzyTreeClassifier, random_state=0)
RNG = np.random.default_rng(0)
X, NEW = RNG.normal(size=(2, 600, 5))
# A noisy class of a quarter of the rows.
Y = np.where(X[:, 0] + 1.3 * RNG.normal(size=600) > 1.1, "rare", "usual")
BINS = {"partitioner": EqualFrequencyDiscretizer()}
MODELS = {
    "tree": Tree,
    "multiway tree": partial(Tree, splits="multiway", partitioner=MDLPDiscretizer()),
    "forest": Forest,
    "crisp forest": partial(Forest, softness=0),
    "bootstrap": partial(Forest, bootstrap=True),
    "votes": partial(Forest, combiner="SM1"),
    "partition": partial(Forest, **BINS),
    "multiway": partial(Forest, splits="multiway", **BINS),
}
every_model = pytest.mark.parametrize("Model", MODELS.values(), ids=MODELS)


@every_model
def test_a_class_that_weighs_more_becomes_more_probable(Model):
    light, plain, heavy = (
        Model(class_weight={"rare": weight}).fit(X, Y).predict_proba(NEW)[:, 0].mean()
        for weight in (0.1, 1, 10)
    )
    assert light + 0.1 < plain < heavy - 0.05


def test_weights_act_on_a_table_of_categories():
    table, new = (np.digitize(each, [-0.8, -0.3, 0.3, 0.8]) for each in (X, NEW))
    plain, heavy = (
        Forest(categorical_features=range(5), class_weight=weights).fit(table, Y).predict_proba(new)
        for weights in (None, {"rare": 10})
    )
    assert heavy[:, 0].mean() > plain[:, 0].mean() + 0.1


@every_model
def test_class_weight_is_a_relative_weight_of_its_rows(Model):
    own = np.arange(600) % 3 + 0.5
    by_class = Model(class_weight={"rare": 3.5}).fit(X, Y, own).predict_proba(NEW)
    by_row = Model().fit(X, Y, 0.3 * own * np.where(Y == "rare", 3.5, 1)).predict_proba(NEW)
    assert np.abs(by_class - by_row).mean() < 0.02


@pytest.mark.parametrize("Model", [Tree, Forest])
def test_balanced_classes_weigh_the_same(Model):
    model = Model(class_weight="balanced").fit(np.ones((5, 1)), [*"abbbc"], [1, 1, 2, 3, 0])
    np.testing.assert_allclose(model.predict_proba([[1]]), [[0.5, 0.5, 0]])


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"Rare": 2}, "names 'Rare', but the classes are"),
        ({"rare": -1}, r"class_weight\['rare'\] must be a number"),
        ({"rare": 0, "usual": 0}, "no row with a positive weight"),
    ],
)
def test_a_wrong_class_weight_is_named(weights, message):
    with pytest.raises(ValueError, match=message):
        Forest(class_weight=weights).fit(X, Y)


def test_a_fold_may_lack_a_weighted_class():
    model = Tree(class_weight={"a": 3, "b": 1, "c": 9}).fit([[1], [1]], ["a", "b"])
    assert model.predict_proba([[1]]).tolist() == [[0.75, 0.25]]


@every_model
def test_rows_of_weight_zero_are_as_if_absent(Model):
    kept = np.arange(600) % 3 > 0
    found = Model().fit(np.where(kept[:, None], X, 5000), Y, kept).predict_proba(NEW)
    np.testing.assert_array_equal(found, Model().fit(X[kept], Y[kept]).predict_proba(NEW))


def test_light_rows_with_wrong_classes_do_not_mislead():
    truth, wrong = X[:, 0] > 0, np.arange(600) % 2 == 0
    forest = Forest().fit(X, truth ^ wrong, np.where(wrong, 0.01, 1))
    assert forest.score(NEW, NEW[:, 0] > 0) > 0.95


def test_one_much_repeated_row_does_not_favour_its_class_elsewhere():
    table, classes = np.vstack([X, np.full((3000, 5), -4)]), np.append(Y, ["usual"] * 3000)
    found = Forest().fit(table, classes).predict_proba(NEW)[:, 0].mean()
    assert found == pytest.approx(Forest().fit(X, Y).predict_proba(NEW)[:, 0].mean(), abs=0.03)


@pytest.mark.parametrize("Model", [Tree, Forest])
def test_counts_are_repeated_rows_in_any_order_and_above_the_size_of_a_sample(Model):
    counts = np.arange(600) % 5 * np.where(Y == "rare", 3, 1)
    rows = np.random.default_rng(0).permutation(np.repeat(np.arange(600), counts))
    table = np.c_[X, np.arange(600) % 7]
    weighted, repeated = (
        Model(categorical_features=[5]).fit(*data).predict_proba(np.c_[NEW, table[:, 5]])
        for data in [(table, Y, counts), (table[rows], Y[rows])]
    )
    np.testing.assert_allclose(weighted, repeated, atol=1e-9)


@pytest.mark.parametrize("scale", [1, 10**12])
@pytest.mark.parametrize("Model", [*MODELS.values(), C45Classifier], ids=[*MODELS, "C4.5"])
def test_a_tally_gives_its_rates(Model, scale):
    levels, events = [[level] for level in "abcd"], np.array([0, 900, 100, 1000])
    model = Model().fit(levels * 2, [0] * 4 + [1] * 4, scale * np.append(1000 - events, events))
    expected = events > 500 if getattr(model, "combiner", "") == "SM1" else events / 1000
    np.testing.assert_allclose(model.predict_proba(levels)[:, 1], expected, atol=0.01)


@pytest.mark.parametrize("Model", [Tree, Forest, C45Classifier])
def test_a_partitioner_gets_the_weights_if_it_takes_them(Model):
    bins, counts = OptimalDiscretizer(4), np.where(X[:, 0] > 1, 20, 1)
    found = Model(partitioner=bins, class_weight={"rare": 2}).fit(X, Y, counts).partition_
    assert found == bins.fit(X, Y, sample_weight=counts).partition_ != bins.fit(X, Y).partition_


def test_an_out_of_bag_score_without_rows_warns():
    with pytest.warns(UserWarning, match="every tree drew every row"):
        assert np.isnan(Forest(oob_score=True).fit(X, Y, 100).oob_score_)


def test_the_out_of_bag_score_follows_the_weights():
    forest = Forest(oob_score=True, class_weight={"rare": 10}).fit(X, Y)
    hits = forest.classes_[forest.oob_decision_function_.argmax(axis=1)] == Y
    assert forest.oob_decision_function_[:, 0].mean() > 0.4
    assert forest.oob_score_ == pytest.approx(
        np.average(hits, weights=np.where(Y == "rare", 10, 1))
    )
