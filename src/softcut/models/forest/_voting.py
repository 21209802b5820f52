"""Sends rows down fuzzy trees, and combines the leaves that they reach."""

from typing import Literal, NamedTuple

import numpy as np

from softcut._kernels import check_signals_at, kernel
from softcut._types import Floats, Ints
from softcut.models.forest._arrays import BinaryTree, Cells
from softcut.models.forest._binary import binary_votes
from softcut.models.forest._multiway import Tree
from softcut.partition import Memberships


class Voting(NamedTuple):
    # A leaf gives its top class one vote, instead of giving each class its share.
    top_class: bool
    # A leaf counts by the row's degree in it, χ, instead of once.
    by_degree: bool
    # A tree gives its winning class one vote, instead of passing on its leaves' votes.
    tree_decides: bool


class Combiner(NamedTuple):
    voting: Voting
    tree_weight: Literal["equal", "accuracy", "error_function"]


SOFT = Voting(top_class=False, by_degree=True, tree_decides=False)
COMBINERS = {
    "soft": Combiner(SOFT, "equal"),
    "SM1": Combiner(Voting(True, False, True), "equal"),
    "SM2": Combiner(Voting(True, False, False), "equal"),
    "MWL1": Combiner(Voting(True, True, True), "equal"),
    "MWL2": Combiner(Voting(True, True, False), "equal"),
    "MWLT1": Combiner(Voting(True, True, True), "accuracy"),
    "MWLT2": Combiner(Voting(True, True, False), "accuracy"),
    "MWF1": Combiner(Voting(True, False, True), "error_function"),
    "MWF2": Combiner(Voting(True, False, False), "error_function"),
    "MWLF1": Combiner(Voting(True, True, True), "error_function"),
    "MWLF2": Combiner(Voting(True, True, False), "error_function"),
}


def tree_weights(combiner: Combiner, accuracies: Floats) -> Floats:
    """Each tree's weight, from its accuracy on the rows that its sample left out."""
    errors = 1 - accuracies
    low, high = errors.min(), errors.max()
    if combiner.tree_weight == "equal" or low == high:
        return np.ones(len(errors))
    if combiner.tree_weight == "accuracy":
        return accuracies
    margin = (high - low) / 4
    return np.minimum(1, (high + margin - errors) / (high - low))


def tree_votes(
    tree: Tree | BinaryTree, cells: Memberships | Cells, rows: Ints, voting: Voting
) -> Floats:
    """One tree's votes for each of `rows` and each class."""
    if isinstance(tree, BinaryTree):
        assert isinstance(cells, Cells)
        votes = binary_votes(tree, cells, rows, voting.top_class, voting.by_degree)
    else:
        assert isinstance(cells, Memberships)
        votes = _multiway_votes(tree, cells, rows, voting)
    # Called either way, so that one prediction compiles what every combiner needs.
    return _decide(votes, voting.tree_decides)


@kernel(inline="always")
def _vote(
    scores: Floats, source: int, top_class: bool, weight: float, votes: Floats, row: int
) -> None:
    """Add `scores[source]` to `votes[row]`, or one vote shared among its top classes."""
    n_classes = scores.shape[1]
    if not top_class:
        for label in range(n_classes):
            votes[row, label] += weight * scores[source, label]
        return
    top, n_top = 0.0, 0
    for label in range(n_classes):
        top = max(top, scores[source, label])
    top *= 1 - 1e-12
    for label in range(n_classes):
        n_top += scores[source, label] >= top
    for label in range(n_classes):
        if scores[source, label] >= top:
            votes[row, label] += weight / n_top


@kernel(nogil=True)
def _multiway_votes(tree: Tree, cells: Memberships, rows: Ints, voting: Voting) -> Floats:
    """The votes of the leaves that each row reaches.

    A missing value goes down every branch with an equal share. A branch that has no node is a
    leaf with its parent's class shares.
    """
    nodes, shares = tree.nodes, tree.shares
    votes = np.zeros((len(rows), shares.shape[1]))
    stack, degrees = np.empty(len(nodes), np.int64), np.empty(len(nodes))
    for i, row in enumerate(rows):
        check_signals_at(i, 16)
        stack[0], degrees[0], height = 0, 1.0, 1
        while height:
            height -= 1
            node, degree = stack[height], degrees[height]
            child, n_children = np.int64(nodes[node]["first_child"]), nodes[node]["n_children"]
            # What stays at this node: as a number of leaves, and as a share of the row.
            n_leaves, share = 1, 1.0
            if n_children:
                column, end = nodes[node]["column"], child + n_children
                first, last = cells.starts[column, row], cells.starts[column, row + 1]
                n_leaves, share = 0, 0.0
                if first == last:
                    n_sets = cells.n_sets[column]
                    n_leaves = n_sets - n_children
                    share = n_leaves / n_sets
                    for each in range(child, end):
                        stack[height], degrees[height] = each, degree / n_sets
                        height += 1
                for entry in range(first, last):
                    size = end - child
                    while size > 1:
                        half = size >> 1
                        child += half * (nodes[child + half]["branch"] <= cells.sets[entry])
                        size -= half
                    if nodes[child]["branch"] == cells.sets[entry]:
                        stack[height], degrees[height] = child, degree * cells.degrees[entry]
                        height += 1
                    else:
                        n_leaves += 1
                        share += cells.degrees[entry]
            if n_leaves:
                weight = degree * share if voting.by_degree else n_leaves
                _vote(shares, node, voting.top_class, weight, votes, i)
    return votes


@kernel(nogil=True)
def _decide(votes: Floats, tree_decides: bool) -> Floats:
    if not tree_decides:
        return votes
    decisions = np.zeros_like(votes)
    for i in range(len(votes)):
        _vote(votes, i, True, 1.0, decisions, i)
    return decisions
