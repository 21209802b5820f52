"""The search of `OptimalDiscretizer` in one column. Candidate cuts divide it into cells."""

import math
import warnings
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from softcut._decimals import cuts_between
from softcut._types import Floats, Ints
from softcut.discretize.crisp._best_bins import best_bins
from softcut.discretize.crisp._columns import TIE
from softcut.discretize.crisp._equal_frequency import gaps_by_weight
from softcut.discretize.crisp._objectives import Classes, Objective

# The most bins and cells of a first search. Both double while a column needs more.
_FIRST_BINS, _FIRST_CELLS = 10, 100
# The nats that a bin costs beyond its degrees of freedom. A 0/1 column of noise pays 1 time in 70.
_BIN_COST = 2
MAX_STATES = 50_000_000


class Binning(NamedTuple):
    """A numeric column's cuts, or the codes in each group of a nominal one."""

    cuts: Floats
    candidates: Floats
    groups: list[Ints]
    # Of each bin, and then of the missing values.
    sums: Floats
    # Of each category that the target placed, and then of the missing values.
    category_sums: Floats | None = None


class Gaps(NamedTuple):
    """A `Binning` whose candidate cuts are yet to be placed, between `low` and `high`."""

    low: Floats
    high: Floats
    chosen: Ints
    sums: Floats


def placed(found: list[Binning | Gaps]) -> list[Binning]:
    """One call rounds the cuts of many columns, since it takes as long as a short search."""
    ends = np.hstack([np.empty((2, 0)), *((g.low, g.high) for g in found if isinstance(g, Gaps))])
    rest, binnings = cuts_between(*ends), []
    for each in found:
        if isinstance(each, Gaps):
            cuts, rest = rest[: len(each.low)], rest[len(each.low) :]
            each = Binning(cuts[each.chosen], cuts, [], each.sums)
        binnings.append(each)
    return binnings


def _cells(x: Floats, candidates: Floats) -> Ints:
    """Each value's cell. Missing values are in a further one."""
    if len(candidates) > min(len(x) // 100, 100):
        return np.append(candidates, np.inf).searchsorted(x)  # NaN sorts after infinity
    # On a long column, comparing with every cut is faster than a search, which branches.
    cells = np.isnan(x) * np.int8(len(candidates) + 1)
    for cut in candidates:
        cells += (x > cut).view(np.int8)
    return cells.astype(np.int64)


@lru_cache(maxsize=8)
def _spans(size: int) -> tuple[Ints, ...]:
    return np.triu_indices(size, 1)


def _log_arrangements(sizes: list[int]) -> float:
    """ln of the number of ways to deal things into heaps of these sizes."""
    return math.lgamma(sum(sizes) + 1) - sum(math.lgamma(size + 1) for size in sizes)


def _n_states(n_edges: int, n_bins: int, n_sums: int) -> int:
    return n_edges**2 * max(n_bins, n_sums, _FIRST_BINS)


@dataclass(frozen=True)
class ColumnSearch:
    objective: Objective
    # None lets the rows decide.
    max_bins: int | None
    min_weight: float
    # The number of cells of equal weight to choose from. None searches all places.
    n_cells: int | None
    # It has 1 if the levels may rise, -1 if they may fall, or 0 for any shape.
    directions: tuple[int, ...]
    is_nominal: bool

    def cut_among(self, x: Floats, candidates: Floats) -> Binning:
        sums = self.objective.sums(_cells(x, candidates), len(candidates) + 2)
        filled = np.flatnonzero(sums[0, :-1])
        ends = filled[self._search(sums[:, filled], len(filled))[0][1:-1] - 1]
        starts = [0, *(ends + 1), len(candidates) + 1]
        return Binning(candidates[ends], candidates, [], np.add.reduceat(sums, starts, axis=1))

    def cut(self, x: Floats) -> Gaps:
        # Missing values become one infinite value, which sorts last.
        values, places = np.unique(np.append(np.fmin(x, np.inf), np.inf), return_inverse=True)
        sums = self.objective.sums(places[:-1], len(values))
        edges, tried = self._search(sums[:, :-1], self.n_cells)
        by_bin = np.add.reduceat(sums, edges, axis=1) if edges[-1] else np.c_[0 * sums, sums]
        chosen = tried.searchsorted(edges[1:-1]) - 1
        return Gaps(values[tried[1:-1] - 1], values[tried[1:-1]], chosen, by_bin)

    def group(self, codes: Floats, n_categories: int) -> Binning:
        """Categories are cut like numbers, in their own order or else in that of their levels."""
        sums = self.objective.sums(np.fmin(codes, n_categories).astype(np.int64), n_categories + 1)
        poolings = [np.arange(n_categories)] if n_categories else []
        is_rare = sums[0, :-1] < sums[0].sum() / _FIRST_CELLS
        if self.is_nominal and not self.max_bins and 1 < is_rare.sum() < n_categories:
            # Dealing out many rare categories costs so much that it can hide what the others tell.
            poolings.append(np.where(is_rare, 0, (~is_rare).cumsum()))
        found = (self._group_pools(sums[:, :-1], pools) for pools in poolings)
        groups = max(found, key=lambda each: each[0], default=(0, []))[1]
        by_group = np.column_stack([*(sums[:, group].sum(axis=1) for group in groups), sums[:, -1]])
        return Binning(
            np.empty(0), np.empty(0), groups, by_group, sums if self.is_nominal else None
        )

    def _group_pools(self, by_category: Floats, pools: Ints) -> tuple[float, list[Ints]]:
        """The profit and the groups, if the categories of each pool stay together."""
        sums = np.array([np.bincount(pools, each) for each in by_category], float)
        levels = self.objective.levels(sums) if self.is_nominal else np.arange(sums.shape[1])
        order = levels.round(12).argsort(kind="stable")
        edges, places = self._search(sums[:, order], self.n_cells)[0], order.argsort()[pools]
        groups = [np.flatnonzero((a <= places) & (places < b)) for a, b in pairwise(edges)]
        by_group = np.add.reduceat(sums[:, order], edges[:-1], axis=1)
        return self._profit(by_group, edges, len(order) - 1), groups

    def _search(self, sums: Floats, n_cells: int | None) -> tuple[Ints, Ints]:
        """The edges of the bins among the ordered values of these sums, and all edges tried."""
        if (n_values := sums.shape[1]) < 2:
            return np.array([0, n_values]), np.array([0, n_values])
        most, size = self.max_bins or max(_FIRST_BINS, self.objective.n_classes), _FIRST_CELLS
        while True:
            gaps = gaps_by_weight(sums[0], n_cells or size, favour_tails=not n_cells)
            grid = np.concatenate([[0], gaps + 1, [n_values]])
            edges = self._best(sums, grid, most, len(gaps))
            n_states = _n_states(min(n_cells or 2 * size, n_values) + 1, 2 * most, len(sums))
            if n_states > MAX_STATES or not self._needs_more(sums, edges, most):
                break
            most, size = 2 * most, 2 * size
        if not n_cells and len(edges) > 2 and len(grid) <= n_values:
            nearby = np.union1d(edges, self._moved(sums, grid, edges))
            edges, grid = (
                self._best(sums, nearby, len(edges) - 1, len(gaps)),
                np.union1d(grid, nearby),
            )
        if n_states > MAX_STATES and self._needs_more(sums, edges, most):
            warnings.warn(
                f"A column may need more than the {most} bins that the search can hold. "
                "MDLPDiscretizer has no such limit.",
                stacklevel=5,
            )
        return edges, grid

    def _needs_more(self, sums: Floats, edges: Ints, most: int) -> bool:
        """Whether the bins reach their limit, and joining pairs loses a quarter of their gain."""
        if self.max_bins or not len(edges) >= most < sums.shape[1]:
            return False
        fine, coarse = (np.add.reduceat(sums, edges[:-1:step], axis=1) for step in (1, 2))
        return bool(self.objective.gains(coarse).sum() < 0.75 * self.objective.gains(fine).sum())

    def _moved(self, sums: Floats, grid: Ints, edges: Ints) -> list[int]:
        """For each cut, the best place in the cells on both its sides, if the other cuts stay."""
        moved = []
        for k, at in enumerate(grid.searchsorted(edges[1:-1])):
            first, end = grid[at - 1], grid[at + 1]
            left = sums[:, first : end - 1].cumsum(axis=1)
            left += sums[:, edges[k] : first].sum(axis=1, keepdims=True)
            right = sums[:, end - 1 : first : -1].cumsum(axis=1)[:, ::-1]
            right += sums[:, end : edges[k + 2]].sum(axis=1, keepdims=True)
            gains = self.objective.gains(left) + self.objective.gains(right)
            gains[np.minimum(left[0], right[0]) < self.min_weight] = -np.inf
            moved.append(first + 1 + int(np.argmax(gains >= gains.max() - TIE)))
        return moved

    def _profit(self, by_bin: Floats, edges: Ints, n_places: int) -> float:
        """The bins' support less their cost. A cut between numbers is a choice among `n_places`."""
        n_cuts = len(edges) - 2
        heaps = np.diff(edges).tolist() if self.is_nominal else [n_cuts, n_places - n_cuts]
        return self.objective.support(by_bin) - self._cost(n_cuts, heaps)

    def _cost(self, n_cuts: int, heaps: list[int]) -> float:
        return _log_arrangements(heaps) + n_cuts * (self.objective.freedom + _BIN_COST)

    def _best(self, sums: Floats, grid: Ints, most: int, n_places: int) -> Ints:
        """The best edges in the grid."""
        cells = np.add.reduceat(sums, grid[:-1], axis=1)
        n_cuts = min(most, len(grid) - 1) - 1
        is_screened = n_cuts and not (self.max_bins or self.is_nominal)
        if is_screened and _n_states(len(grid), n_cuts + 1, len(sums)) <= MAX_STATES:
            # Most columns of a wide table are noise. A cut is cheapest among as many as possible.
            price = self._cost(n_cuts, [n_cuts, n_places - n_cuts]) / n_cuts
            if isinstance(self.objective, Classes) and self.objective.is_hopeless(cells, price):
                return grid[[0, -1]]
        options = self._options(cells, most)

        def profit(edges: Ints) -> float:
            return self._profit(np.add.reduceat(cells, edges[:-1], axis=1), grid[edges], n_places)

        return grid[options[-1] if self.max_bins else max(options, key=profit)]

    def _options(self, sums: Floats, most: int) -> list[Ints]:
        """The best edges for each number of bins that beats all smaller numbers."""
        size = sums.shape[1] + 1
        most = min(most, size - 1)
        if _n_states(size, most, len(sums)) > MAX_STATES:
            raise ValueError(
                f"{size - 2:,} candidate cuts in a column are too many for {most:,} bins: the "
                f"limit on candidates² × bins, or × classes, is {MAX_STATES:,}. Lower candidates "
                "or max_bins."
            )
        (first, end), below = _spans(size), np.zeros((len(sums), size))
        sums.cumsum(axis=1, out=below[:, 1:])
        spans = below.take(end, axis=1) - below.take(first, axis=1)
        # A minute weight can be lost in a running sum.
        is_allowed = (spans[0] >= self.min_weight) & (spans[0] > 0)
        is_allowed[size - 2] = True  # the whole column
        places, spans = (first * size + end)[is_allowed], spans[:, is_allowed]
        gains, levels = np.full((size, size), -np.inf), np.zeros((size, size))
        gains.put(places, self.objective.gains(spans))
        if any(self.directions):
            levels.put(places, self.objective.levels(spans))
        found = [
            option
            for sign in self.directions
            for option in best_bins(gains, sign * levels if sign else None, most)
        ]
        options, record = [], -np.inf
        for total, edges in sorted(found, key=lambda option: (len(option[1]), -option[0])):
            if total > record + TIE:
                options.append(edges)
                record = total
        return options
