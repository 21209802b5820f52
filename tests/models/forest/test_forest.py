"""The default tree and forest, as their users see them."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from reference import messy_partition, messy_table
from sklearn.datasets import load_wine
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

from softcut import FuzzyForestClassifier, FuzzyTreeClassifier, MDLPDiscretizer, Partition
from softcut.models.forest._voting import COMBINERS

Forest = partial(FuzzyForestClassifier, n_estimators=30, random_state=0)
Tree = partial(FuzzyTreeClassifier, random_state=0)
BASE_X, BASE_Y = np.arange(60.0)[:, None], np.arange(60) >= 30
MULTIWAY = {"splits": "multiway", "partitioner": messy_partition()}
KINDS = [{}, {"partitioner": messy_partition()}, MULTIWAY]
both = pytest.mark.parametrize("Model", [Tree, Forest], ids=["tree", "forest"])


@pytest.mark.parametrize("partitioner", [None, MDLPDiscretizer()])
def test_the_forest_learns_wine(partitioner):
    folds, data = StratifiedKFold(3, shuffle=True, random_state=0), load_wine(return_X_y=True)
    assert cross_val_score(Forest(partitioner=partitioner), *data, cv=folds).mean() > 0.93


def test_sums_follow_a_slanted_boundary():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2200, 4)) + 3 * rng.normal(size=(2200, 1))
    y = X[:, 0] + X[:, 1] > X[:, 2] + X[:, 3]
    ours, theirs = (
        model.fit(X[:200], y[:200]).score(X[200:], y[200:])
        for model in (Forest(), RandomForestClassifier(30, random_state=0))
    )
    assert ours > theirs + 0.03


@pytest.mark.parametrize("bootstrap", [False, True])
def test_threads_and_pickling_do_not_change_a_bit(bootstrap):
    X, y = messy_table(0, imprecise=True)
    one, three = (Forest(n_estimators=80, bootstrap=bootstrap, n_jobs=n).fit(X, y) for n in (1, 3))
    assert sum(len(trees.roots) for trees in three._batches) == 80
    np.testing.assert_array_equal(one.feature_importances_, three.feature_importances_)
    for other in three, pickle.loads(pickle.dumps(one)):
        np.testing.assert_array_equal(one.predict_proba(X), other.predict_proba(X))


@pytest.mark.parametrize("settings", KINDS)
@pytest.mark.parametrize("class_weight", [None, {0: 3}])
def test_predict_ends_early_with_the_most_probable_class(settings, class_weight):
    forest = Forest(bootstrap=True, class_weight=class_weight, **settings).fit(*messy_table(0))
    table = forest._read_fitted(X := messy_table(1, n_rows=300)[0])
    for name in COMBINERS:
        shares = forest.set_params(combiner=name).predict_proba(X)
        np.testing.assert_array_equal(forest.predict(X), shares.argmax(axis=1))
        ended = forest._probabilities(table, forest._jury(), top_only=True) != shares
        assert ended.any() == (name not in ("SM2", "MWF2"))


@pytest.mark.parametrize("settings", KINDS)
@pytest.mark.parametrize("Model", [Tree, partial(Forest, bootstrap=False)])
def test_a_weight_counts_as_repeated_rows(Model, settings):
    X, y = messy_table(0)
    weights = np.random.default_rng(0).integers(4, size=len(y))
    rows = np.repeat(np.arange(len(y)), weights)
    weighted = Model(**settings).fit(X, y, sample_weight=weights)
    repeated = Model(**settings).fit(X.iloc[rows], y[rows])
    np.testing.assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("settings", KINDS)
def test_a_bootstrap_sample_has_no_row_of_weight_zero(settings):
    X, y = messy_table(0)
    forest = Forest(oob_score=True, **settings).fit(X, y, sample_weight=y != 1)
    assert not forest.predict_proba(X)[:, 1].any()
    assert forest.oob_score_ == pytest.approx(
        np.mean(forest.oob_decision_function_.argmax(axis=1)[y != 1] == y[y != 1])
    )


@both
@pytest.mark.parametrize("weight", [1e-300, 1 / 60, 1e300])
def test_extreme_weights_count_as_ones(Model, weight):
    X, y = messy_table(0)
    found = Model().fit(X, y, sample_weight=np.full(60, weight)).predict_proba(X)
    np.testing.assert_array_equal(found, Model().fit(X, y).predict_proba(X))


def test_trees_can_be_boosted():
    X, y = load_wine(return_X_y=True)
    stump = Tree(max_depth=1, softness=0)
    boosted = AdaBoostClassifier(stump, n_estimators=10).fit(X, y)
    assert {len(tree.to_text().splitlines()) for tree in boosted.estimators_} == {2}
    assert boosted.score(X, y) > 0.9


def test_out_of_bag_rows_are_unseen():
    rng = np.random.default_rng(0)
    X, y = rng.random((300, 8)), rng.integers(2, size=300)
    forest = Forest(oob_score=True)
    assert forest.fit(X, y).score(X, y) > 0.8
    assert forest.oob_score_ == pytest.approx(0.5, abs=0.1)
    assert forest.fit(X, X[:, 2] > 0.5).oob_score_ > 0.93
    assert forest.feature_importances_.argmax() == 2


def test_settings_that_need_bootstrap_samples_say_so():
    for name, value in ("oob_score", True), ("combiner", "MWF1"):
        assert Forest(**{name: value}).fit(BASE_X, BASE_Y).tree_accuracies_.shape == (30,)
        with pytest.raises(ValueError, match=f"{name}=.* needs bootstrap"):
            Forest(bootstrap=False, **{name: value}).fit(BASE_X, BASE_Y)
    forest = Forest().fit(BASE_X, BASE_Y).set_params(combiner="MWLT1")
    with pytest.raises(ValueError, match=r"combiner='MWLT1'.*bootstrap=True"):
        forest.predict(BASE_X)


@both
def test_every_invalid_parameter_names_itself(Model):
    for name in Model().get_params():
        with pytest.raises(ValueError, match=name):
            Model(**{name: "nonsense"}).fit(BASE_X, BASE_Y)


def test_progress_is_shown_only_if_asked(capsys):
    Forest().fit(BASE_X, BASE_Y)
    assert not capsys.readouterr().err
    Forest(verbose=True).fit(BASE_X, BASE_Y)
    assert "30/30" in capsys.readouterr().err


@pytest.mark.parametrize("Model", [Tree, partial(Forest, n_estimators=500)])
@pytest.mark.parametrize("x", [BASE_X, BASE_Y[:, None] * 1.0])
def test_no_row_of_a_separable_column_is_on_the_wrong_side(Model, x):
    model = Model().fit(x, BASE_Y)
    assert model.score(x, BASE_Y) == 1
    assert model.predict([[-999], [999]]).tolist() == [False, True]


@both
@pytest.mark.parametrize(("scale", "offset"), [(1e-10, 0), (1e-300, 0), (1e307, 0), (1, 1.7e9)])
def test_scale_and_offset_do_not_matter(Model, scale, offset):
    X = np.random.default_rng(0).integers(-1000, 1000, (60, 4)) / 128
    y, moved = X[:, 0] > X[:, 1], X * scale + offset
    found = Model(max_depth=3).fit(moved, y).predict_proba(moved)
    np.testing.assert_allclose(found, Model(max_depth=3).fit(X, y).predict_proba(X), atol=1e-5)


def test_missing_rows_do_not_move_the_cut():
    X, y = np.vstack([np.full((20, 1), np.nan), BASE_X]), np.append(np.arange(20) % 2, BASE_Y)
    assert Tree().fit(X, y).to_text().startswith("x0 <= 29.5 ")


@both
def test_missing_and_unknown_values(Model):
    X = pd.DataFrame({"x": np.where(BASE_Y, np.nan, 1.0), "empty": np.nan, "constant": 3})
    assert Model().fit(X, BASE_Y).score(X, BASE_Y) == 1
    model = Model().fit(pd.DataFrame({"kind": [*"aaab"]}), [0, 0, 0, 1])
    found = model.predict_proba(pd.DataFrame({"kind": ["new", None]}))
    np.testing.assert_allclose(found, [[0.75, 0.25]] * 2)


@both
def test_without_a_usable_column_the_prediction_is_the_prior(Model):
    model = Model().fit(np.ones((4, 2)), [*"abbb"])
    assert model.predict_proba([[0, 5]]).tolist() == [[0.25, 0.75]]
    assert model.feature_importances_.tolist() == [0, 0]


@both
def test_the_order_of_the_rows_does_not_matter(Model):
    X, y = messy_table(0)
    rows = np.random.default_rng(0).permutation(len(y))
    found = Model().fit(X.iloc[rows], y[rows]).predict_proba(X)
    np.testing.assert_allclose(found, Model().fit(X, y).predict_proba(X), atol=1e-9)


SOFT_CUT = Partition.from_cuts([[5.0]], half_widths=[[1.0]])


@pytest.mark.parametrize(
    ("settings", "cells", "text"),
    [
        ({}, [1, 1, 1, 1], "a (50%)"),
        ({"softness": 0}, [1, 2, 3, 4], "x0 <= 2.5: a (100%)\nx0 > 2.5: b (100%)"),
        (
            {},
            1.7e9 + np.arange(4),
            "x0 <= 1700000001.5 ± 0.5: a (100%)\nx0 > 1700000001.5 ± 0.5: b (100%)",
        ),
        ({}, [1, 2, 4, None], "x0 <= 3 ± 0.833: a (100%)\nx0 > 3 ± 0.833 or missing: b (100%)"),
        ({}, [1, 1, None, None], "x0 is known: a (100%)\nx0 is missing: b (100%)"),
        ({}, [*"prqq"], "x0 in {q}: b (100%)\nx0 in {p, r}: a (100%)"),
        ({"partitioner": SOFT_CUT}, [1, 2, 8, 9], "x0 <= 5 ± 1: a (100%)\nx0 > 5 ± 1: b (100%)"),
        (
            {"partitioner": SOFT_CUT, "splits": "multiway"},
            [1, 2, 8, 9],
            "x0 is (-inf, 5]: a (100%)\nx0 is (5, inf): b (100%)",
        ),
    ],
)
def test_text(settings, cells, text):
    assert Tree(**settings).fit([[cell] for cell in cells], [*"aabb"]).to_text() == text


@pytest.mark.parametrize("settings", [{"softness": 0}, {"partitioner": MDLPDiscretizer()}])
@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [(1.2, 1.4, "1.3"), (0.1, 0.2, "0.15"), (1, 1 + 2**-52, "1"), (1e-9, 2e-9, "1.5e-09")],
)
def test_a_crisp_cut_is_the_number_that_is_shown(settings, low, high, cut):
    tree = Tree(**settings).fit([[low], [high]] * 10, [*"ab"] * 10)
    assert tree.to_text() == f"x0 <= {cut}: a (100%)\nx0 > {cut}: b (100%)"
    assert tree.predict([[float(cut)], [np.nextafter(float(cut), 9)]]).tolist() == ["a", "b"]


def test_the_text_of_a_sum_is_in_the_units_of_the_table():
    X = np.random.default_rng(0).normal(size=(100, 2)) * [1, 1000] + [-5, 7]
    y = X[:, 0] + 5 > X[:, 1] / 1000
    tree = Tree(max_terms=2, max_depth=1, softness=0).fit(X, y)
    test, verdict = tree.to_text().splitlines()[0].split(": ")
    holds = eval(test.replace("×", "*"), {"x0": X[:, 0], "x1": X[:, 1]})
    assert "×" in test
    np.testing.assert_array_equal(holds, tree.predict(X) == verdict.startswith("True"))
