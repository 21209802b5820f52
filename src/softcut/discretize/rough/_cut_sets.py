"""Sets of candidate cuts, and how adding or dropping one changes their dependency degree.

The gaps of all numeric columns are the candidates, numbered in one run. Each bin has a random
64-bit mark, and a cell is known by the sum of its bins' marks. When a bin is split, or two are
merged, the larger part keeps its mark, so only the rows of the smaller part have to be visited.
"""

from bisect import bisect_right
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from softcut._kernels import check_signals, check_signals_at, kernel
from softcut._sorting import column_orders
from softcut._types import Ints
from softcut.discretize.crisp._columns import Problem
from softcut.discretize.rough._regions import as_ratio, find_cells

Marks = NDArray[np.uint64]


class CutSet(NamedTuple):
    cuts: Ints
    # The rows in cells whose minority share is at most β, and the rows in their cell's majority.
    positive: int
    majority: int
    # The bins of all columns, in one run.
    marks: Marks
    # Each class of each cell that has rows of it: the cell's key, and the class and its rows.
    keys: Marks
    tallies: NDArray[np.int32]


class _Rows(NamedTuple):
    """Column j's candidates start at `starts[j]`."""

    starts: Ints
    # By column and row: the first candidate above the row's value, plus j; or the last place
    # of all if the value is missing.
    places: NDArray[np.uint32]
    # The row of each cell of `places`, in ascending order of place.
    order: Ints
    # By place, the position in `order` of its first row.
    firsts: Ints
    labels: Ints
    # By row, the mark of its cell before any cut.
    bases: Marks


@kernel(inline="always")
def _scramble(number: int) -> np.uint64:
    """SplitMix64."""
    x = np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@kernel()
def _cell_keys(rows: _Rows, cuts: Ints, marks: Marks, span: Ints) -> Marks:
    """The cell of each row of `span`. A missing value adds no mark."""
    starts, keys, at = rows.starts, np.empty(len(span), np.uint64), 0
    by_place = np.empty(len(rows.firsts), np.uint64)
    by_place[-1] = 0
    for column in range(len(starts) - 1):
        place, end = starts[column] + column, starts[column + 1] + column + 1
        while place < end:
            mark, stop = marks[at + column], end
            if at < len(cuts) and cuts[at] < starts[column + 1]:
                stop, at = cuts[at] + column + 1, at + 1
            by_place[place:stop] = mark
            place = stop
    for i in range(len(span)):
        keys[i] = rows.bases[np.uint64(span[i])]
    for column in range(len(starts) - 1):
        check_signals_at(column, len(span))
        for i in range(len(span)):
            keys[i] += by_place[rows.places[column, np.uint64(span[i])]]
    return keys


@kernel()
def _empty_slots(n_entries: int) -> NDArray[np.int32]:
    """A hash table that is at most half full. A slot holds an entry's position, plus 1."""
    size = 2
    while size < 2 * n_entries:
        size *= 2
    return np.zeros(size, np.int32)


@kernel()
def _add_up(keys: Marks, tallies: Any) -> tuple[Marks, Any]:
    """Merge the tallies of the same cell and class, and drop the empty ones. Works in place."""
    slots, size = _empty_slots(len(keys)), 0
    for i in range(len(keys)):
        key, label, n_rows = keys[i], tallies[i, 0], tallies[i, 1]
        slot = (np.int64(key) + label) & (len(slots) - 1)
        while slots[slot] and (
            keys[slots[slot] - 1] != key or tallies[slots[slot] - 1, 0] != label
        ):
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot]:
            tallies[slots[slot] - 1, 1] += n_rows
        else:
            keys[size], tallies[size, 0], tallies[size, 1] = key, label, n_rows
            size += 1
            slots[slot] = size
    n_kept = 0
    for i in range(size):
        keys[n_kept], tallies[n_kept, 0], tallies[n_kept, 1] = keys[i], tallies[i, 0], tallies[i, 1]
        n_kept += tallies[i, 1] != 0
    return keys[:n_kept].copy(), tallies[:n_kept].copy()


@kernel()
def _tally(rows: _Rows, cuts: Ints, marks: Marks, span: Ints) -> tuple[Marks, Any]:
    tallies = np.empty((len(span), 2), np.int32)
    for i in range(len(span)):
        tallies[i, 0], tallies[i, 1] = rows.labels[np.uint64(span[i])], 1
    return _add_up(_cell_keys(rows, cuts, marks, span), tallies)


@kernel()
def _regions(keys: Marks, tallies: Any, beta: tuple[int, int]) -> tuple[int, int]:
    """The positive and the majority rows."""
    slots, positive, majority = _empty_slots(len(keys)), 0, 0
    sizes, largest = np.zeros(len(keys), np.int64), np.zeros(len(keys), np.int64)
    for i in range(len(keys)):
        slot = np.int64(keys[i]) & (len(slots) - 1)
        while slots[slot] and keys[slots[slot] - 1] != keys[i]:
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            slots[slot] = i + 1
        cell = slots[slot] - 1
        sizes[cell] += tallies[i, 1]
        largest[cell] = max(largest[cell], tallies[i, 1])
    for cell in range(len(keys)):
        positive += sizes[cell] * ((sizes[cell] - largest[cell]) * beta[1] <= beta[0] * sizes[cell])
        majority += largest[cell]
    return positive, majority


@kernel(nogil=True)
def _evaluate(rows: _Rows, cuts: Ints, beta: tuple[int, int]) -> tuple[Any, ...]:
    marks = np.empty(len(cuts) + len(rows.starts) - 1, np.uint64)
    for number in range(len(marks)):
        marks[number] = _scramble(number)
    keys, tallies = _tally(rows, cuts, marks, np.arange(len(rows.labels)))
    positive, majority = _regions(keys, tallies, beta)
    check_signals()
    return cuts, positive, majority, marks, keys, tallies


@kernel(nogil=True)
def _toggle(
    rows: _Rows, before: CutSet, column: int, cut: int, serial: int, beta: tuple[int, int]
) -> tuple[Any, ...]:
    """`serial` is a number that no mark was made from yet."""
    starts, old, at = rows.starts, before.cuts, 0
    for other in old:
        at += other < cut
    is_drop = at < len(old) and old[at] == cut
    above, growth = at + is_drop, 1 - 2 * is_drop
    low = max(old[at - 1] + 1 if at else 0, starts[column]) + column
    high = min(old[above] if above < len(old) else starts[-1], starts[column + 1]) + column
    start, middle, end = rows.firsts[low], rows.firsts[cut + column + 1], rows.firsts[high + 1]
    moves_upper = end - middle < middle - start
    span = rows.order[middle:end] if moves_upper else rows.order[start:middle]

    cuts = np.full(len(old) + growth, cut)
    for i in range(at):
        cuts[i] = old[i]
    for i in range(above, len(old)):
        cuts[i + growth] = old[i]
    # The smaller part's bin is the one that appears or disappears.
    smaller, marks = at + column + moves_upper, np.empty(len(before.marks) + growth, np.uint64)
    for i in range(smaller):
        marks[i] = before.marks[i]
    for i in range(smaller + is_drop, len(before.marks)):
        marks[i + growth] = before.marks[i]
    if is_drop:
        shift = marks[at + column] - before.marks[smaller]
    else:
        marks[smaller] = _scramble(serial)
        shift = marks[smaller] - before.marks[at + column]

    # Its rows leave their cells, and enter those whose keys differ by `shift`.
    sources, moved = _tally(rows, old, before.marks, span)
    keys = np.empty(len(before.keys) + 2 * len(sources), np.uint64)
    tallies = np.empty((len(keys), 2), np.int32)
    for i in range(len(before.keys)):
        keys[i], tallies[i, 0] = before.keys[i], before.tallies[i, 0]
        tallies[i, 1] = before.tallies[i, 1]
    for i in range(len(sources)):
        to = len(before.keys) + 2 * i
        keys[to], tallies[to, 0], tallies[to, 1] = sources[i], moved[i, 0], -moved[i, 1]
        keys[to + 1], tallies[to + 1, 0] = sources[i] + shift, moved[i, 0]
        tallies[to + 1, 1] = moved[i, 1]
    keys, tallies = _add_up(keys, tallies)
    positive, majority = _regions(keys, tallies, beta)
    check_signals()
    return cuts, positive, majority, marks, keys, tallies


class Candidates:
    """The candidate cuts of a table. Cells are formed by all its columns, nominal ones included."""

    def __init__(self, problem: Problem, beta: float) -> None:
        self._beta = as_ratio(beta)
        starts = np.cumsum([0, *(len(column.gaps) for column in problem.numeric)])
        self.starts: list[int] = starts.tolist()
        self.count = self.starts[-1]
        n_places, n_rows = self.count + len(problem.numeric), len(problem.labels)
        places = np.empty((len(problem.numeric), n_rows), np.int64)
        for j, column in enumerate(problem.numeric):
            places[j] = np.where(column.ranks < 0, n_places, self.starts[j] + j + column.ranks)
        order = column_orders(places, "stable")
        order = np.concatenate(
            [o[: np.sum(p < n_places)] for o, p in zip(order, places, strict=True)]
        )
        firsts = np.append(0, np.bincount(places.ravel(), minlength=n_places)[:n_places].cumsum())
        cells = find_cells(problem.nominal, n_rows)
        bases = np.random.default_rng(0).integers(2**64, size=cells.max() + 1, dtype=np.uint64)
        self._rows = _Rows(
            starts, places.astype(np.uint32), order, firsts, problem.labels, bases[cells]
        )
        self._serials = count(n_places)

    def column_of(self, cut: int) -> int:
        return bisect_right(self.starts, cut) - 1

    def gaps(self, cuts: Ints) -> list[Ints]:
        parts = np.split(cuts, cuts.searchsorted(self.starts[1:]))
        return [part - start for part, start in zip(parts[:-1], self.starts[:-1], strict=True)]

    def evaluate(self, cuts: Ints) -> CutSet:
        return CutSet(*_evaluate(self._rows, cuts, self._beta))

    def toggle(self, before: CutSet, cut: int) -> CutSet:
        """The set with this cut dropped if it has it, and otherwise added."""
        column, serial = self.column_of(cut), next(self._serials)
        return CutSet(*_toggle(self._rows, before, column, cut, serial, self._beta))
