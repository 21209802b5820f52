"""The ways to score a set of columns. Each scores the sets that are one column larger."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from softcut._types import Floats, Ints
from softcut.partition._memberships import Memberships
from softcut.selection._memberships import as_dense
from softcut.selection._product import full_dependency
from softcut.selection._terms import (
    Terms,
    dependencies,
    extend,
    extension_sizes,
    log_likelihoods,
    whole_table,
)

# Each stored pair of a term and a row takes up to 32 bytes.
MOST_PAIRS = 15_000_000


class OverBudget(Exception):
    pass


@dataclass
class Budget:
    """Work is counted in pairs of a term and a row, so it is the same on every machine."""

    limit: float
    spent: int = 0

    def spend(self, work: int) -> None:
        if self.spent + work > self.limit:
            raise OverBudget(f"the next level would pass max_work = {self.limit:g}")
        self.spent += work


@dataclass(frozen=True)
class Node:
    """Some chosen columns, with their terms if the measure keeps them."""

    columns: tuple[int, ...]
    terms: Terms


class CompactDependency:
    """γ on the compact computational domain."""

    _product = False

    def __init__(self, cells: Memberships, classes: Memberships, budget: Budget) -> None:
        self.cells, self.classes, self.budget = cells, classes, budget
        self.root = Node((), whole_table(cells.starts.shape[1] - 1))
        self._prepare()

    def _prepare(self) -> None:
        self._dense_classes = as_dense(self.classes, 0).T.copy()

    def scores(self, node: Node, columns: Ints) -> Floats:
        self._pay(node, columns)
        return dependencies(node.terms, self.cells, columns, self._dense_classes)

    def child(self, node: Node, column: int) -> Node:
        return Node((*node.columns, column), self.split(node.terms, column)[0])

    def split(self, terms: Terms, column: int) -> tuple[Terms, Ints]:
        size = int(extension_sizes(terms, self.cells, np.array([column]))[0])
        if size > MOST_PAIRS:
            raise OverBudget(f"the terms would hold over {MOST_PAIRS:,} rows between them")
        return extend(terms, self.cells, column, size, self._product)

    def _pay(self, node: Node, columns: Ints) -> None:
        self.budget.spend(int(extension_sizes(node.terms, self.cells, columns).sum()))


class FullDependency(CompactDependency):
    """γ over every term of the Cartesian product, and every row."""

    def _prepare(self) -> None:
        self._dense_classes = as_dense(self.classes, 0)
        self._dense = cache(lambda column: as_dense(self.cells, column))

    def scores(self, node: Node, columns: Ints) -> Floats:
        n_sets, n_rows = self.cells.n_sets, self._dense_classes.shape[1]
        if n_rows * int(n_sets.sum()) > 4 * MOST_PAIRS:
            raise OverBudget(f"the sets would hold over {4 * MOST_PAIRS:,} rows between them")
        n_terms = math.prod(n_sets[list(node.columns)].tolist()) * int(n_sets[columns].sum())
        self.budget.spend(n_terms * n_rows)
        larger = ([*node.columns, column] for column in columns.tolist())
        return np.array([self._score(each) for each in larger])

    def _score(self, columns: list[int]) -> float:
        degrees = np.concatenate([self._dense(column) for column in columns])
        return full_dependency(degrees, self.cells.n_sets[columns], self._dense_classes)

    def child(self, node: Node, column: int) -> Node:
        return Node((*node.columns, column), node.terms)


class AveragedLikelihood(CompactDependency):
    """The mean log share that a row's terms give its class, with the row itself left out."""

    _product = True
    # The weight, in rows, of the whole table's class shares in each term.
    SMOOTHING = 1.0

    def _prepare(self) -> None:
        self._in_order = self.root.terms.rows

    def scores(self, node: Node, columns: Ints, order: Ints | None = None) -> Floats:
        self._pay(node, columns)
        return self._score(node, self.cells, columns, self._in_order if order is None else order)

    def empty_score(self) -> float:
        """That of no columns, which is that of a constant one."""
        rows = self._in_order
        constant = self.classes._replace(
            starts=np.arange(len(rows) + 1)[None],
            sets=np.zeros_like(rows),
            degrees=np.ones(len(rows)),
        )
        return float(self._score(self.root, constant, np.array([0]), rows)[0])

    def _score(self, node: Node, cells: Memberships, columns: Ints, order: Ints) -> Floats:
        return log_likelihoods(node.terms, cells, columns, order, self.classes, self.SMOOTHING)
