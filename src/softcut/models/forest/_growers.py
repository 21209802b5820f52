"""Grows batches of trees of either kind from one training table."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from softcut._types import Bools, Floats, Ints
from softcut.models.forest import _binary, _multiway
from softcut.models.forest._arrays import (
    NODE,
    TERM,
    BinaryTrees,
    Cells,
    Search,
    new_sort_space,
    new_space,
    new_stack,
)
from softcut.models.forest._multiway import Limits, MultiwayTrees, new_tally
from softcut.models.forest._routing import GROUP, LEAF, NUMBER
from softcut.models.forest._threads import Watch
from softcut.partition import Memberships


class Batch(NamedTuple):
    trees: MultiwayTrees | BinaryTrees
    # For each tree, a mask of the rows that it has not seen.
    left_out: Bools
    # Its rows add up to each usable column's gain.
    gains: Floats


def _tree_weights(
    weights: Floats, n_trees: int, bootstrap: bool, rng: np.random.Generator
) -> Floats:
    """A bootstrap sample draws as many rows as the weights stand for, at a cost for each row."""
    samples, rows, total = np.tile(weights, (n_trees, 1)), np.flatnonzero(weights), weights.sum()
    if bootstrap:
        n_draws = round(np.clip(total, 1, 2**62))
        samples[:, rows] = rng.multinomial(n_draws, weights[rows] / total, n_trees)
    return samples


@dataclass
class MultiwayGrower:
    cells: Memberships
    labels: Ints
    weights: Floats
    n_classes: int
    limits: Limits
    stop: Bools = field(default_factory=lambda: np.zeros(1, np.bool_))
    batch_size = 10

    def grow(self, n_trees: int, bootstrap: bool, rng: np.random.Generator) -> Batch:
        left_out = np.empty((n_trees, len(self.labels)), np.bool_)
        gains = np.zeros((n_trees, len(self.cells.n_sets)))
        # The kernel draws unweighted rows itself, which is quicker.
        in_kernel = bootstrap and np.array_equal(self.weights, self.weights > 0)
        weights = _tree_weights(self.weights, n_trees, bootstrap and not in_kernel, rng)
        data = self.cells, self.labels, weights, in_kernel, self.limits, rng
        space = new_tally(self.cells, self.n_classes), Watch(np.zeros(1, np.int64), self.stop)
        return Batch(_multiway.grow_trees(*data, *space, left_out, gains), left_out, gains)


@dataclass
class BinaryGrower:
    cells: Cells
    labels: Ints
    weights: Floats
    n_classes: int
    search: Search
    stop: Bools = field(default_factory=lambda: np.zeros(1, np.bool_))

    @property
    def batch_size(self) -> int:
        """Enough trees for the kernel to outweigh the Python around it, which holds the lock."""
        return int(np.clip(20_000 // np.ceil(self.weights).sum(), 1, 25))

    def grow(self, n_trees: int, bootstrap: bool, rng: np.random.Generator) -> Batch:
        n_rows, n_columns = len(self.labels), len(self.cells.kinds)
        weights = _tree_weights(self.weights, n_trees, bootstrap, rng)
        data = self.cells, self.labels, self._by_class, weights, self.search
        seed, room = rng.integers(2**64, dtype=np.uint64), 4 * n_rows * n_trees
        watch, n_nodes = Watch(np.zeros(1, np.int64), self.stop), 0
        sorts = None
        if not self.search.n_thresholds or (self.cells.kinds != NUMBER).any():
            sorts = new_sort_space(n_rows, self.n_classes, self._most_sets)
        while not n_nodes:
            stack = new_stack(n_rows, self.search.min_degree, room)
            space = new_space(
                self.cells, self.n_classes, self.search.n_terms, self._most_sets, room, seed
            )
            trees, gains = self._pure_leaves(n_trees, room), np.zeros((1, n_columns))
            n_nodes = _binary.grow_trees(*data, stack, space, sorts, watch, trees, gains[0])
            room *= 4
        starts = trees.starts[: n_nodes + 1].copy()
        nodes, terms = trees.nodes[:n_nodes].copy(), trees.terms[: starts[-1]].copy()
        return Batch(BinaryTrees(trees.roots, nodes, starts, terms), weights == 0, gains)

    def _pure_leaves(self, n_trees: int, room: int) -> BinaryTrees:
        """The first nodes of a batch, and room for the others."""
        nodes, terms = np.zeros(room, NODE), np.empty(2 * room, TERM)
        starts, k = np.empty(room + 1, np.int32), self.n_classes
        nodes["kind"][:k], terms[:k] = LEAF, (1.0, 0.0, 0)
        terms["index"][:k], starts[: k + 1] = np.arange(k), np.arange(k + 1)
        return BinaryTrees(np.empty(n_trees, np.int64), nodes, starts, terms)

    @cached_property
    def _by_class(self) -> Ints:
        """Within a class the rows are sorted too, so that no draw depends on their order in X."""
        keys = np.vstack([self.labels, self.cells.values / 2])
        # From 0 up, big-endian floats sort as their bytes do, which is quicker than a lexsort.
        keys = (keys - np.fmin.reduce(keys, axis=1, keepdims=True)).T.astype(">f8", order="C")
        return np.argsort(keys.view(f"S{keys[0].nbytes}").ravel(), kind="stable")

    @cached_property
    def _most_sets(self) -> int:
        codes = self.cells.values[self.cells.kinds == GROUP]
        n_categories = int(np.fmax.reduce(codes, axis=None, initial=0)) + 1
        return int(self.cells.sets.n_sets.max(initial=n_categories))


Grower: TypeAlias = BinaryGrower | MultiwayGrower
