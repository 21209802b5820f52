"""The search of `OptimalDiscretizer` in one column. Candidate cuts divide it into cells."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from softcut._decimals import cuts_between
from softcut._types import Floats, Ints
from softcut.discretize.crisp._best_bins import TIE, best_bins
from softcut.discretize.crisp._equal_frequency import gaps_by_weight
from softcut.discretize.crisp._objectives import Objective

_AUTO_BINS = 10
# The nats that a bin costs beyond its degrees of freedom. A 0/1 column of noise pays 1 time in 70.
_BIN_COST = 2
MAX_STATES = 50_000_000


class Binning(NamedTuple):
    """A numeric column's cuts, or the codes in each group of a nominal one."""

    cuts: Floats
    groups: list[Ints] | None
    # Of each bin, and then of the missing values.
    sums: Floats


def quantile_cuts(x: Floats, weights: Floats, n_cells: int) -> Floats:
    is_known = ~np.isnan(x)
    if (weights == 1).all():
        values, sizes = np.unique(x[is_known], return_counts=True)
    else:
        values, places = np.unique(x[is_known], return_inverse=True)
        sizes = np.bincount(places, weights[is_known])
    gaps = gaps_by_weight(sizes, n_cells)
    return cuts_between(values[gaps], values[gaps + 1])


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


@dataclass(frozen=True)
class ColumnSearch:
    objective: Objective
    # None lets the rows decide.
    max_bins: int | None
    min_weight: float

    def cut(self, x: Floats, candidates: Floats, directions: tuple[int, ...]) -> Binning:
        """`directions` has 1 if the levels may rise, -1 if they may fall, or 0 for any shape."""
        sums = self.objective.sums(_cells(x, candidates), len(candidates) + 2)
        filled = np.flatnonzero(sums[0, :-1])
        edges = self._edges(sums[:, filled], directions)
        ends = filled[edges[1:-1] - 1]
        starts = [0, *(ends + 1), len(candidates) + 1]
        return Binning(candidates[ends], None, np.add.reduceat(sums, starts, axis=1))

    def group(self, codes: Floats, n_categories: int, n_cells: int) -> Binning:
        """The categories stand in the order of their levels, and are cut like numbers."""
        cells = np.where(np.isnan(codes), n_categories, codes).astype(np.int64)
        sums = self.objective.sums(cells, n_categories + 1)
        if not n_categories:
            return Binning(np.empty(0), [], sums)
        order = self.objective.levels(sums[:, :-1]).round(12).argsort(kind="stable")
        starts = np.r_[0, gaps_by_weight(sums[0, order], n_cells) + 1, n_categories]
        edges = self._edges(np.add.reduceat(sums[:, order], starts[:-1], axis=1), (0,), starts)
        groups = [np.sort(order[start:end]) for start, end in pairwise(starts[edges])]
        by_group = [sums[:, group].sum(axis=1) for group in groups]
        return Binning(np.empty(0), groups, np.column_stack([*by_group, sums[:, -1]]))

    def _edges(self, sums: Floats, directions: tuple[int, ...], starts: Ints | None = None) -> Ints:
        """The cells at which bins start, and the end. `starts` are the cells' first categories."""
        n_cells = sums.shape[1]
        if n_cells < 2:
            return np.array([0, n_cells])
        options = self._options(sums, directions)
        if self.max_bins is not None:
            return options[-1]

        def profit(edges: Ints) -> float:
            n_cuts = len(edges) - 2
            heaps = [n_cuts, n_cells - 1 - n_cuts] if starts is None else np.diff(starts[edges])
            cost = _log_arrangements(list(heaps)) + n_cuts * (self.objective.freedom + _BIN_COST)
            return self.objective.support(np.add.reduceat(sums, edges[:-1], axis=1)) - cost

        return max(options, key=profit)

    def _options(self, sums: Floats, directions: tuple[int, ...]) -> list[Ints]:
        """The best edges for each number of bins that beats all smaller numbers."""
        size = sums.shape[1] + 1
        most = min(self.max_bins or max(_AUTO_BINS, self.objective.n_classes), size - 1)
        if size * size * max(most, len(sums), _AUTO_BINS) > MAX_STATES:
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
        if any(directions):
            levels.put(places, self.objective.levels(spans))
        found = [
            option
            for sign in directions
            for option in best_bins(gains, sign * levels if sign else None, most)
        ]
        options, record = [], -np.inf
        for total, edges in sorted(found, key=lambda option: (len(option[1]), -option[0])):
            if total > record + TIE:
                options.append(edges)
                record = total
        return options
