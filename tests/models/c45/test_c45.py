import numpy as np
import pandas as pd
import pytest
from reference import messy_table
from sklearn import datasets

from softcut import C45Classifier, EqualFrequencyDiscretizer, MDLPDiscretizer
from softcut.models.c45._tree import estimated_errors

UNPRUNED, NO_RAISING = {"prune": False}, {"subtree_raising": False}


def test_the_iris_tree_is_the_well_known_one():
    tree = C45Classifier().fit(*datasets.load_iris(return_X_y=True)).tree_
    tests = [(node.column, node.threshold) for node in tree if node.children]
    assert tests == [(3, 0.6), (3, 1.7), (2, 4.9), (3, 1.5)]
    leaves = [node.counts.tolist() for node in tree if not node.children]
    assert leaves == [[50, 0, 0], [0, 1, 45], [0, 47, 1], [0, 0, 3], [0, 2, 1]]


# Nodes, leaves and correct training rows of Weka 3.6.14's J48, less its leaves without rows.
@pytest.mark.parametrize(
    ("table", "params", "expected"),
    [
        ("iris", {}, (9, 5, 147)),
        ("wine", {}, (9, 5, 176)),
        ("breast_cancer", {}, (25, 13, 564)),
        ("digits", {}, (191, 96, 1749)),
        ("digits", UNPRUNED, (195, 98, 1749)),
        ("digits", NO_RAISING, (189, 95, 1747)),
        # Seeds of tables with nominal and missing values.
        (0, {}, (14, 8, 290)),
        (0, NO_RAISING, (18, 10, 292)),
        (1, {}, (18, 10, 297)),
        (1, UNPRUNED, (28, 15, 301)),
        (2, {}, (18, 10, 304)),
        (2, UNPRUNED, (28, 15, 309)),
        (3, {}, (12, 7, 297)),
    ],
)
def test_trees_match_wekas(table, params, expected):
    if isinstance(table, int):
        X, y = messy_table(table, n_rows=400)
    else:
        X, y = getattr(datasets, f"load_{table}")(return_X_y=True)
    fitted = C45Classifier(informative_missing=False, **params).fit(X, y)
    assert (fitted.n_nodes_, fitted.n_leaves_, np.sum(fitted.predict(X) == y)) == expected


def test_a_flawless_leaf_has_the_exact_binomial_limit():
    rate = estimated_errors(np.array([6.0, 0]), 0.25) / 6
    assert (1 - rate) ** 6 == pytest.approx(0.25)


def test_missing_and_unknown_values_follow_the_branches_by_weight():
    X = pd.DataFrame({"kind": [*"aaaaaabbb", None, None, None]})
    fitted = C45Classifier(informative_missing=False).fit(X, [0] * 6 + [1] * 6)
    found = fitted.predict_proba(pd.DataFrame({"kind": ["a", "b", None, "new"]}))
    # Two of the three rows without a value went to "a".
    np.testing.assert_allclose(found, [[6 / 8, 2 / 8], [0, 1], [0.5, 0.5], [0.5, 0.5]])


def test_a_partitioner_replaces_numbers_by_their_codes():
    X, y = datasets.load_wine(return_X_y=True)
    codes = MDLPDiscretizer().fit_transform(X, y)
    expected = C45Classifier().fit(codes, y).predict_proba(codes)
    found = C45Classifier(partitioner=MDLPDiscretizer()).fit(X, y).predict_proba(X)
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("seed", range(6))
def test_a_weight_counts_as_so_many_rows(seed):
    X, y = messy_table(seed, n_rows=150)
    weights = np.random.default_rng(seed).integers(4, size=len(y))
    rows = np.repeat(np.arange(len(y)), weights)
    weighted, repeated = (
        C45Classifier().fit(X, y, weights),
        C45Classifier().fit(X.iloc[rows], y[rows]),
    )
    np.testing.assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X))


def test_weights_that_sum_to_1_still_grow_a_tree_and_a_weightless_class_keeps_its_column():
    X, y = datasets.load_iris(return_X_y=True)
    assert C45Classifier().fit(X, y, np.full(150, 1 / 150)).n_leaves_ == 5
    assert C45Classifier().fit(X, y, y != 1).predict_proba(X[[0, -1]]).tolist() == [
        [1, 0, 0],
        [0, 0, 1],
    ]


@pytest.mark.parametrize("weights", [[1, -1], [0, 0], [1, np.nan], [1], ["a", "b"]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        C45Classifier().fit([[0], [1]], [0, 1], weights)


def test_the_text_of_the_iris_tree():
    iris = datasets.load_iris()
    X, y = (
        pd.DataFrame(iris.data, columns=[*"ab", "length", "width"]),
        iris.target_names[iris.target],
    )
    assert C45Classifier().fit(X, y).to_text().splitlines() == [
        "width <= 0.6: setosa (50)",
        "width > 0.6",
        "|   width <= 1.7",
        "|   |   length <= 4.9: versicolor (48/1)",
        "|   |   length > 4.9",
        "|   |   |   width <= 1.5: virginica (3)",
        "|   |   |   width > 1.5: versicolor (3/1)",
        "|   width > 1.7: virginica (46/1)",
    ]
    coded = C45Classifier(partitioner=MDLPDiscretizer()).fit(X[["width"]], y)
    assert coded.to_text().splitlines()[0] == "width <= 0.8: setosa (50)"
    assert C45Classifier().fit([[0]] * 3, [*"aab"]).to_text() == "a (3/1)"


def noisy_quarter():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 3))
    return X, np.where(X[:, 0] + 2 * rng.normal(size=600) > 1.5, "rare", "usual")


def test_weighting_a_class_up_raises_its_probability():
    X, y = noisy_quarter()
    new = np.random.default_rng(1).normal(size=(2000, 3))
    plain, balanced, heavy = (
        C45Classifier(class_weight=weights).fit(X, y).predict_proba(new)[:, 0]
        for weights in (None, "balanced", {"rare": 10})
    )
    assert min(balanced.mean(), heavy.mean()) > plain.mean() + 0.1
    by_row = C45Classifier().fit(X, y, sample_weight=np.where(y == "rare", 10, 1))
    np.testing.assert_array_equal(by_row.predict_proba(new)[:, 0], heavy)


@pytest.mark.parametrize("partitioner", [None, EqualFrequencyDiscretizer()])
def test_rows_of_weight_zero_change_nothing(partitioner):
    (X, y), counted = noisy_quarter(), np.arange(600) % 3 > 0
    tree = C45Classifier(partitioner=partitioner, class_weight="balanced")
    expected = tree.fit(X[counted], y[counted]).predict_proba(X)
    tree.fit(np.where(counted[:, None], X, 5000), y, sample_weight=counted)
    np.testing.assert_allclose(tree.predict_proba(X), expected)
