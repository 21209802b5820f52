"""Grows batches of trees of either kind from one training table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from softcut._types import Bools, Floats, Ints
from softcut.models.forest import _binary, _multiway
from softcut.models.forest._arrays import NODE, TERM, BinaryTree, Cells, Search, workspace
from softcut.models.forest._multiway import Limits, Tree
from softcut.partition import Memberships


class Batch(NamedTuple):
    trees: Sequence[Tree | BinaryTree]
    # For each tree, a mask of the rows that its bootstrap sample left out; or no masks.
    left_out: list[Bools]
    # These add up to each usable column's gain.
    gains: list[Floats]


def _flag() -> Bools:
    return np.zeros(1, np.bool_)


@dataclass
class MultiwayGrower:
    cells: Memberships
    labels: Ints
    weights: Floats
    n_classes: int
    limits: Limits
    stop: Bools = field(default_factory=_flag)
    batch_size = 10

    def grow(self, n_trees: int, bootstrap: bool, rng: np.random.Generator) -> Batch:
        data = self.cells, self.labels, self.n_classes, self.weights
        if bootstrap:
            trees, left_out = _multiway.grow_bootstrap_trees(
                *data, n_trees, self.limits, rng, self.stop
            )
        else:
            trees = [
                _multiway.grow_tree(*data, self.limits, rng, self.stop) for _ in range(n_trees)
            ]
            left_out = np.empty((0, len(self.labels)), np.bool_)
        return Batch(trees, list(left_out), [tree.importances for tree in trees])


@dataclass
class BinaryGrower:
    cells: Cells
    labels: Ints
    weights: Floats
    n_classes: int
    search: Search
    stop: Bools = field(default_factory=_flag)

    @property
    def batch_size(self) -> int:
        """Enough trees for the kernel to outweigh the Python around it, which holds the lock."""
        return int(np.clip(20_000 // np.count_nonzero(self.weights), 1, 25))

    def grow(self, n_trees: int, bootstrap: bool, rng: np.random.Generator) -> Batch:
        n_rows, n_columns = len(self.labels), len(self.cells.kinds)
        weights = np.tile(self.weights, (n_trees, 1))
        if bootstrap:
            rows = np.flatnonzero(self.weights)
            for sample in weights:
                sample *= np.bincount(rng.choice(rows, len(rows)), minlength=n_rows)
        data = self.cells, self.labels, self._by_class, weights, self.search
        seed, room = rng.integers(2**64, dtype=np.uint64), 4 * n_rows * n_trees
        while True:
            space = workspace(
                n_rows, n_columns, self.n_classes, self._most_sets, self.search, self.stop
            )
            nodes, terms = np.empty(room, NODE), np.empty(2 * room, TERM)
            shares, gains = np.empty((room, self.n_classes)), np.zeros(n_columns)
            ends = np.zeros((n_trees + 1, 2), np.int64)
            if _binary.grow_trees(
                *data, seed, space, BinaryTree(nodes, terms, shares), ends, gains
            ):
                break
            room *= 4
        n_nodes, n_terms = ends[-1]
        # As bytes, since NumPy copies records field by field.
        nodes, terms = (
            records.view(np.uint8).copy().view(records.dtype)
            for records in (nodes[:n_nodes], terms[:n_terms])
        )
        shares = shares[:n_nodes].copy()
        trees = [
            BinaryTree(nodes[start:end], terms[first:last], shares[start:end])
            for (start, first), (end, last) in pairwise(ends.tolist())
        ]
        return Batch(trees, list(weights == 0) if bootstrap else [], [gains])

    @cached_property
    def _by_class(self) -> Ints:
        return np.argsort(self.labels, kind="stable")

    @cached_property
    def _most_sets(self) -> int:
        codes = self.cells.values[self.cells.kinds == _binary.GROUP]
        n_categories = int(np.fmax.reduce(codes, axis=None, initial=0)) + 1
        return int(self.cells.sets.n_sets.max(initial=n_categories))


Grower: TypeAlias = BinaryGrower | MultiwayGrower
