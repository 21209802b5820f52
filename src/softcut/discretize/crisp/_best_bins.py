"""The best ways to join a line of cells into bins, by dynamic programming.

Bin (i, j) holds the cells from i up to j. With best[k][i, j] the greatest total of k + 1 bins
whose last is (i, j):

    best[k][j, l] = gains[j, l] + max(best[k − 1][i, j] for i with levels[i, j] ≤ levels[j, l])

Sorting the bins that meet at j by level makes that maximum a running one, so a step takes cells²
operations and not cells³.
"""

from collections.abc import Callable, Iterator

import numpy as np

from softcut._types import Floats, Ints
from softcut.discretize.crisp._columns import TIE


def best_bins(gains: Floats, levels: Floats | None, most: int) -> Iterator[tuple[float, Ints]]:
    """The total and edges of the best 1, 2, ... `most` bins, where they beat fewer bins.

    A bin that is not allowed has a gain of -inf. `levels` must not fall from one bin to the next.
    """
    best, record = [np.full_like(gains, -np.inf)], -np.inf
    best[0][0] = gains[0]
    before = _best_before(levels)
    for k in range(most):
        if k:
            best.append(gains + before(best[-1]))
        if (total := best[-1][:, -1].max()) == -np.inf:
            return  # joining two allowed bins gives an allowed one, so more bins fail too
        if total > record + TIE:
            record = total
            yield total, _edges(best, levels)


def _best_before(levels: Floats | None) -> Callable[[Floats], Floats]:
    """From `best[k − 1]`, the maximum in the formula above."""
    if levels is None:
        return lambda best: best.max(axis=0)[:, None]
    size = len(levels)
    # Line j has the bins that end at j and then those that start there, so equal levels may follow.
    order = np.hstack([levels.T, levels]).argsort(axis=1, kind="stable")
    order += 2 * size * np.arange(size)[:, None]
    places = np.empty(order.size, np.int64)
    places[order.ravel()] = np.arange(order.size)
    starting, lines = places.reshape(size, -1)[:, size:].copy(), np.full(order.shape, -np.inf)

    def before(best: Floats) -> Floats:
        lines[:, :size] = best.T
        return np.maximum.accumulate(lines.take(order), axis=1).take(starting)

    return before


def _edges(best: list[Floats], levels: Floats | None) -> Ints:
    edges = [len(best[0]) - 1]
    for totals in reversed(best):
        options = totals[:, edges[-1]]
        if levels is not None and len(edges) > 1:
            may_precede = levels[:, edges[-1]] <= levels[edges[-1], edges[-2]]
            options = np.where(may_precede, options, -np.inf)
        edges.append(int(options.argmax()))
    return np.array(edges[::-1])
