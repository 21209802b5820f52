from functools import partial

import numpy as np
import pandas as pd
import pytest
import reference
from reference import messy_partition, messy_table
from sklearn.datasets import load_wine
from sklearn.preprocessing import KBinsDiscretizer

from softcut import FuzzyForestClassifier, FuzzyTreeClassifier, OFPDiscretizer, Partition
from softcut.models.forest._voting import COMBINERS

Forest = partial(FuzzyForestClassifier, splits="multiway")
Tree = partial(FuzzyTreeClassifier, splits="multiway")


def trees_of(forest):
    return [(trees, root) for trees in forest._batches for root in trees.roots]


def children(tree, node):
    """The child for each branch that has one."""
    first, count = tree.nodes[node]["first_child"], tree.nodes[node]["n_children"]
    return {tree.nodes[child]["branch"]: child for child in range(first, first + count)}


def check_subtree(tree, node, columns, y, weights, unused, gains):
    """Asserts that a node holds the right shares, and that it stops or takes the best split."""
    counts = reference.class_weights(y, weights, 3)
    np.testing.assert_allclose(tree.shares[node], counts / counts.sum(), atol=1e-12)
    options = {
        j: reference.gain(columns[j], y, weights)
        for j in unused
        if np.nansum(weights[:, None] * columns[j])
    }
    should_split = np.count_nonzero(counts) > 1 and counts.sum() >= 2 - 1e-9 and bool(options)
    assert bool(children(tree, node)) == should_split
    if should_split:
        column = tree.nodes[node]["column"]
        assert options[column] == pytest.approx(max(options.values()), abs=1e-8)
        gains[column] += options[column]
        reached = np.flatnonzero(np.nansum(weights[:, None] * columns[column], axis=0))
        assert list(children(tree, node)) == reached.tolist()
        shares = np.nan_to_num(columns[column], nan=1 / columns[column].shape[1])
        for branch, child in children(tree, node).items():
            below = weights * shares[:, branch]
            check_subtree(tree, child, columns, y, below, unused - {column}, gains)


def leaves(tree, columns, row, node=0, degree=1.0):
    """(class shares, degree) for each leaf that a row reaches."""
    if not children(tree, node):
        yield tree.shares[node], degree
        return
    memberships = columns[tree.nodes[node]["column"]][row]
    for branch, share in enumerate(np.nan_to_num(memberships, nan=1 / len(memberships))):
        if share > 0 and branch in children(tree, node):
            yield from leaves(tree, columns, row, children(tree, node)[branch], degree * share)
        elif share > 0:
            yield tree.shares[node], degree * share


def top(scores):
    winners = np.isclose(scores, scores.max(), rtol=1e-12, atol=0)
    return winners / winners.sum()


def slow_probabilities(forest, name, columns, row):
    errors = 1 - forest.tree_accuracies_
    low, high = errors.min(), errors.max()
    margin, total = (high - low) / 4, 0
    for (tree, root), error in zip(trees_of(forest), errors, strict=True):
        votes = 0
        for shares, degree in leaves(tree, columns, row, root):
            votes += shares * degree if name == "soft" else top(shares) * degree ** ("L" in name)
        weight = 1 - error if "T" in name else 1
        if "F" in name and error > low + margin:
            weight = (high + margin - error) / (high - low)
        total += weight * (top(votes) if name.endswith("1") else votes)
    return total / total.sum()


@pytest.mark.parametrize("seed", range(6))
def test_every_node_of_a_tree_follows_the_rules(seed):
    X, y = messy_table(seed, imprecise=seed % 2)
    fitted = Tree(partitioner=messy_partition(), random_state=seed).fit(X, y)
    columns, gains = reference.by_column(messy_partition(), X), np.zeros(4)
    check_subtree(fitted.tree_, 0, columns, y, np.ones(len(y)), {0, 1, 2, 3}, gains)
    assert len(fitted.tree_.nodes) > 20
    np.testing.assert_allclose(fitted.feature_importances_, gains / gains.sum(), atol=1e-8)
    expected = [sum(s * d for s, d in leaves(fitted.tree_, columns, row)) for row in range(len(y))]
    np.testing.assert_allclose(fitted.predict_proba(X), expected, atol=1e-12)


@pytest.mark.parametrize("combiner", COMBINERS)
def test_combiners_match_their_definitions(combiner):
    forest = Forest(n_estimators=12, partitioner=messy_partition(), random_state=0)
    forest.fit(*messy_table(0)).set_params(combiner=combiner)
    X, _ = messy_table(1, n_rows=25, imprecise=True)
    columns = reference.by_column(messy_partition(), X)
    expected = [slow_probabilities(forest, combiner, columns, row) for row in range(len(X))]
    np.testing.assert_allclose(forest.predict_proba(X), expected, atol=1e-12)


def test_threads_do_not_change_a_bit():
    X, y = messy_table(0)
    one, three = (
        Forest(n_estimators=35, n_jobs=n_jobs, random_state=0).fit(X, y) for n_jobs in (1, 3)
    )
    assert len(trees_of(three)) == 35
    np.testing.assert_array_equal(one.predict_proba(X), three.predict_proba(X))


def test_a_ready_partition_gives_the_same_forest_as_its_estimator():
    X, y = messy_table(0)
    given = OFPDiscretizer(n_generations=5)
    first = Forest(n_estimators=10, partitioner=given, random_state=0).fit(X, y)
    second = Forest(n_estimators=10, partitioner=first.partition_, random_state=0)
    np.testing.assert_array_equal(second.fit(X, y).predict_proba(X), first.predict_proba(X))
    assert not hasattr(given, "partition_")


def test_out_of_bag_rows_are_unseen():
    rng = np.random.default_rng(0)
    X, y = rng.random((300, 8)), rng.integers(2, size=300)
    grid = Partition.from_cuts([[0.25, 0.5, 0.75]] * 8)
    forest = Forest(n_estimators=60, partitioner=grid, oob_score=True, random_state=0)
    assert forest.fit(X, y).score(X, y) > 0.95
    assert forest.oob_score_ == pytest.approx(0.5, abs=0.1)
    assert forest.tree_accuracies_.mean() == pytest.approx(0.5, abs=0.05)
    assert forest.fit(X, X[:, 2] > 0.5).oob_score_ > 0.95
    assert forest.feature_importances_.argmax() == 2
    forest.set_params(n_estimators=1).fit(X, y)
    assert np.isnan(forest.oob_decision_function_).mean() == pytest.approx(1 - 1 / np.e, abs=0.07)


def test_out_of_bag_warns_if_the_partition_saw_the_classes():
    with pytest.warns(UserWarning, match="optimistic"):
        Forest(n_estimators=5, oob_score=True).fit(*messy_table(0))


@pytest.mark.parametrize(
    ("max_features", "draws"), [("sqrt", 4), ("sqrt_usable", 3), (2, 2), (0.5, 8), (None, 9)]
)
def test_nodes_draw_from_the_columns_that_have_cuts(max_features, draws):
    X = np.random.default_rng(0).random((100, 16))
    forest = Forest(
        n_estimators=1500,
        partitioner=Partition.from_cuts([[0.5]] * 9 + [[]] * 7),
        max_features=max_features,
        max_depth=1,
        random_state=0,
    ).fit(X, X[:, 0] > 0.5)
    assert {len(trees.nodes) / len(trees.roots) for trees in forest._batches} == {3}
    found_the_signal = np.mean([tree.nodes[root]["column"] == 0 for tree, root in trees_of(forest)])
    assert found_the_signal == pytest.approx(draws / 9, abs=0.04)


def test_without_any_cut_the_prediction_is_the_prior():
    tree = Tree().fit(np.ones((4, 2)), ["a", "b", "b", "b"])
    assert tree.predict_proba([[0, 5]]).tolist() == [[0.25, 0.75]]
    assert tree.feature_importances_.tolist() == [0, 0]


def test_a_value_in_a_gap_counts_as_missing():
    partition = Partition([[(0, 1, 1, 2), (4, 5, 5, 6)]])
    tree = Tree(partitioner=partition).fit([[0.5], [5]], [0, 1])
    found = tree.predict_proba([[3], [np.nan], [1.9], [pd.Interval(1, 6)]])
    np.testing.assert_allclose(found, [[0.5, 0.5], [0.5, 0.5], [1, 0], [1 / 3, 2 / 3]])


def test_a_transformer_without_a_partition_is_refused():
    with pytest.raises(ValueError, match="must have a partition_"):
        Tree(partitioner=KBinsDiscretizer()).fit(*load_wine(return_X_y=True))
