"""Sets of candidate cuts, and how adding or dropping one changes their dependency degree.

The gaps of all numeric columns are the candidates, numbered in one run.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from softcut._types import Ints
from softcut.crisp._columns import Problem
from softcut.rough._regions import as_ratio, cell_majorities, find_cells, positive_size


class CutSet(NamedTuple):
    cuts: Ints
    # The rows in cells whose minority share is at most β, and the rows in their cell's majority.
    positive: int
    majority: int


class _Rows(NamedTuple):
    """Column j's candidates start at `starts[j]`."""

    starts: Ints
    # By column and row: the first candidate above the row's value, plus j; or the last place
    # of all if the value is missing.
    places: Ints
    # The row of each cell of `places`, in ascending order of place.
    order: Ints
    # By place, the position in `order` of its first row.
    firsts: Ints
    labels: Ints


@njit(cache=True, inline="always")
def _scramble(x: np.uint64) -> np.uint64:
    """SplitMix64's finaliser."""
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@njit(cache=True, nogil=True)
def _split_effect(
    rows: _Rows, cuts: Ints, column: int, cut: int, n_classes: int, beta: tuple[int, int]
) -> tuple[int, int]:
    """What `cut`, which is not among `cuts`, adds to their positive and majority rows.

    Only the rows between its two neighbours can change cell. Their cells are told apart by a
    64-bit hash of their bins in the other columns.
    """
    starts, places = rows.starts, rows.places
    at = np.searchsorted(cuts, cut)
    low = max(cuts[at - 1] + 1 if at else 0, starts[column]) + column
    high = min(cuts[at] if at < len(cuts) else starts[-1], starts[column + 1]) + column
    start, middle = rows.firsts[low], rows.firsts[cut + column + 1]
    end = rows.firsts[high + 1]
    span = rows.order[start:end]

    hashes, next_cut = np.zeros(len(span), np.uint64), 0
    marks = np.zeros(len(rows.firsts), np.uint64)
    for other in range(len(places)):
        place = starts[other] + other
        while place <= starts[other + 1] + other:
            last = starts[other + 1]
            if next_cut < len(cuts) and cuts[next_cut] < last:
                last = cuts[next_cut]
                next_cut += 1
            if other != column:
                marks[place : last + other + 1] = _scramble(np.uint64(place + 1))
            place = last + other + 1
        if other != column:
            for i in range(len(span)):
                hashes[i] += marks[places[other, span[i]]]

    mask = 1
    while mask < 2 * len(span):
        mask = 2 * mask + 1
    slots, keys = np.zeros(mask + 1, np.int32), np.empty(len(span), np.uint64)
    counts, n_cells = np.zeros((len(span), 2, n_classes), np.int32), 0
    for i in range(len(span)):
        slot = np.int64(hashes[i] & np.uint64(mask))
        while slots[slot] and keys[slots[slot] - 1] != hashes[i]:
            slot = (slot + 1) & mask
        if not slots[slot]:
            keys[n_cells] = hashes[i]
            n_cells += 1
            slots[slot] = n_cells
        counts[slots[slot] - 1, np.int64(start + i >= middle), rows.labels[span[i]]] += 1

    positive = majority = 0
    for cell in range(n_cells):
        for left, right, sign in (1, 0, 1), (0, 1, 1), (1, 1, -1):
            size = largest = 0
            for label in range(n_classes):
                count = left * counts[cell, 0, label] + right * counts[cell, 1, label]
                size += count
                largest = max(largest, count)
            positive += sign * size * ((size - largest) * beta[1] <= beta[0] * size)
            majority += sign * largest
    return positive, majority


class Candidates:
    """The candidate cuts of a table. Cells are formed by its numeric columns alone."""

    def __init__(self, problem: Problem, beta: float) -> None:
        self.problem, self.beta = problem, beta
        self._constants = problem.n_classes, as_ratio(beta)
        self.starts = np.cumsum([0, *(len(column.gaps) for column in problem.numeric)])
        self.count = int(self.starts[-1])
        n_places, n_rows = self.count + len(problem.numeric), len(problem.labels)
        places = np.empty((len(problem.numeric), n_rows), np.int64)
        for j, column in enumerate(problem.numeric):
            places[j] = np.where(column.ranks < 0, n_places, self.starts[j] + j + column.ranks)
        order = np.argsort(places, axis=None, kind="stable")
        firsts = np.searchsorted(places.ravel()[order], np.arange(n_places + 1))
        self._rows = _Rows(self.starts, places, order % n_rows, firsts, problem.labels)

    def column_of(self, cut: int) -> int:
        return int(self.starts.searchsorted(cut, side="right")) - 1

    def gaps(self, cuts: Ints) -> list[Ints]:
        parts = np.split(cuts, cuts.searchsorted(self.starts[1:]))
        return [part - start for part, start in zip(parts[:-1], self.starts[:-1], strict=True)]

    def evaluate(self, cuts: Ints) -> CutSet:
        columns, labels = self.problem.numeric, self.problem.labels
        codes = (column.codes(gaps) for column, gaps in zip(columns, self.gaps(cuts), strict=True))
        cells = find_cells(codes, len(labels))
        majority = int(cell_majorities(cells, labels)[1].sum())
        return CutSet(cuts, positive_size(cells, labels, self.beta), majority)

    def toggle(self, before: CutSet, cut: int) -> CutSet:
        """The set with this cut dropped if it has it, and otherwise added."""
        at = int(before.cuts.searchsorted(cut))
        if at < len(before.cuts) and before.cuts[at] == cut:
            without = after = np.concatenate([before.cuts[:at], before.cuts[at + 1 :]])
            sign = -1
        else:
            without, after = (
                before.cuts,
                np.concatenate([before.cuts[:at], [cut], before.cuts[at:]]),
            )
            sign = 1
        column = self.column_of(cut)
        positive, majority = _split_effect(self._rows, without, column, cut, *self._constants)
        return CutSet(after, before.positive + sign * positive, before.majority + sign * majority)
