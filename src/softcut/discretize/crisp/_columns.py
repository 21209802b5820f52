"""The sorted columns of a training table, and their class counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from softcut._decimals import cuts_between
from softcut._kernels import check_signals, check_signals_at, kernel
from softcut._sorting import column_orders
from softcut._types import Bools, Floats, Ints
from softcut.inputs import find_bulk

# Class counts are made for this many (value, class) pairs at a time, which bounds their memory.
_BLOCK = 2**17
# Scores of the order of 1 that differ by less than this are equal, apart from rounding.
TIE = 1e-12


@kernel(nogil=True)
def _rank(cells: Floats, order: Ints) -> tuple[Floats, Ints, Ints]:
    """`order` sorts each column, with missing values last."""
    values, starts = np.empty(cells.size), np.zeros(len(cells) + 1, np.int64)
    ranks, size = np.empty(cells.shape, np.int64), 0
    for column in range(len(cells)):
        check_signals_at(column, cells.shape[1])
        previous = np.nan
        for row in order[column]:
            value = cells[column, row]
            if np.isnan(value):
                ranks[column, row] = -1
                continue
            if value != previous:
                values[size] = previous = value
                size += 1
            ranks[column, row] = size - 1 - starts[column]
        starts[column + 1] = size
    check_signals()
    return values[:size], starts, ranks


@kernel(nogil=True)
def _counts_below(ranks: Ints, starts: Ints, labels: Ints, n_classes: int) -> Ints:
    """The rows of each class before each distinct value, running on from column to column."""
    below = np.zeros((starts[-1] + 1, n_classes), np.int64)
    for column in range(len(ranks)):
        for row in range(len(labels)):
            if ranks[column, row] >= 0:
                below[starts[column] + ranks[column, row] + 1, labels[row]] += 1
    for value in range(1, len(below)):
        for label in range(n_classes):
            below[value, label] += below[value - 1, label]
    return below


@dataclass(frozen=True)
class SortedColumn:
    """A numeric column's distinct values. Gap g lies between `values[g]` and `values[g + 1]`."""

    values: Floats
    # Each row's position in `values`, or -1 if it is missing.
    ranks: Ints

    @property
    def gaps(self) -> Ints:
        return np.arange(max(len(self.values) - 1, 0))

    @cached_property
    def counts(self) -> Floats:
        """The rows of each distinct value."""
        return np.bincount(self.ranks + 1)[1:].astype(float)

    @property
    def tame_values(self) -> Floats:
        """The distinct values that are not wild."""
        if len(self.values) <= 2:
            return self.values
        return self.values[slice(*find_bulk(self.values, self.counts).tame)]

    def class_counts(self, labels: Ints) -> Ints:
        """The rows of each distinct value and class."""
        return np.diff(self.counts_below(labels), axis=0)

    def counts_below(self, labels: Ints) -> Ints:
        """The rows of each class before each distinct value, and then in all."""
        starts = np.array([0, len(self.values)])
        return _counts_below(self.ranks[None], starts, labels, int(labels.max()) + 1)

    def codes(self, gaps: Ints) -> Ints:
        """Each row's bin when the column is cut at these gaps, or -1 if it is missing."""
        # A missing value's rank picks the last entry.
        return np.append(np.searchsorted(gaps, np.arange(len(self.values))), -1)[self.ranks]


class Problem:
    """Numeric column j has the distinct values `values[starts[j]:starts[j + 1]]`.

    `ranks[j]` and each entry of `nominal` give a row's value or category, or -1 if it is missing.
    """

    def __init__(self, cells: Floats, nominal: Sequence[Ints], labels: Ints) -> None:
        cells = np.require(cells, float, ["C", "W"])
        self.values, self.starts, self.ranks = _rank(cells, column_orders(cells))
        self.nominal, self.labels, self.n_classes = nominal, labels, int(labels.max()) + 1

    @cached_property
    def numeric(self) -> list[SortedColumn]:
        spans = zip(pairwise(self.starts.tolist()), self.ranks, strict=True)
        return [SortedColumn(self.values[start:end], ranks) for (start, end), ranks in spans]

    def positions(self, gaps: Sequence[Ints]) -> Ints:
        """The position in `values` of the value below each of these gaps of each numeric column."""
        firsts = np.repeat(self.starts[:-1], [len(each) for each in gaps])
        return firsts + np.concatenate([firsts[:0], *gaps])

    def midpoints(self, gaps: Sequence[Ints]) -> list[Floats]:
        return self.cuts_above(self.positions(gaps))

    def cuts_above(self, positions: Ints) -> list[Floats]:
        """Each numeric column's cuts, just above these ascending positions in `values`."""
        cuts = cuts_between(self.values[positions], self.values[positions + 1])
        return [cuts[a:b] for a, b in pairwise(positions.searchsorted(self.starts).tolist())]

    def cut_each(self, kernel: Callable[..., Bools], *settings: object) -> Ints:
        """The `positions` cut by a method that takes one column at a time, without a call for each.

        `kernel(below, starts, *settings)` says which values have a cut above them. `below[v, k]`
        counts the rows of class k before value v, and `starts` are the columns' first values.
        """
        width = max(_BLOCK // (len(self.labels) * self.n_classes), 1)
        found = [np.empty(0, np.int64)]
        for first in range(0, len(self.ranks), width):
            offset = self.starts[first]
            starts = self.starts[first : first + width + 1] - offset
            ranks = self.ranks[first : first + width]
            below = _counts_below(ranks, starts, self.labels, self.n_classes)
            found.append(offset + np.flatnonzero(kernel(below, starts, *settings)))
        return np.concatenate(found)
