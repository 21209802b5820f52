"""Finds the columns along which the class changes within less than a soft threshold's width.

Each row's class is predicted from the other rows in a window around its value. A column is sharp
if a window of the nearest few values has a clearly lower log loss than one as wide as the default
blur. The method is ours.
"""

import math
from typing import Any

import numpy as np

from softcut._kernels import entry_kernel, inner_kernel
from softcut._types import Bools, Floats, Ints
from softcut.models.forest._arrays import Cells
from softcut.models.forest._routing import BOUNDARY, NUMBER
from softcut.models.forest._weights import Observations

# How far the windows reach to each side: in mean absolute deviations, and in distinct values.
_WIDE, _CLOSE = 0.75, (0.0, 1.0, 4.0, 16.0)
# A category has no neighbours, and neither has a value that the blur takes to no other. Such a
# column is sharp if its values leave at most this share of the loss of knowing nothing.
_DECISIVE = 0.5
# Chance seldom saves this many nats, plus the log of the number of columns.
_MARGIN = 3.0
# Columns are sorted about this many cells at a time.
_BLOCK = 2**17


def sharp_columns(
    cells: Cells, labels: Ints, weights: Floats, seen: Observations, saving: float
) -> Bools:
    """A close window must save the share `saving` of the loss: in a long table it always saves
    some. A partition's boundaries are used as they are, so their columns are never sharp.
    """
    # A copy of a row would pass for a neighbour that agrees with it.
    rows, gains = np.sort(seen.rows), np.zeros(len(cells.kinds))
    labels, counts = labels[rows], np.ones(len(rows)) if seen.merged else weights[rows]
    priors = (np.bincount(labels, counts) / counts.sum())[labels]
    columns, width = np.flatnonzero(cells.kinds != BOUNDARY), 1 + _BLOCK // len(rows)
    for first in range(0, len(columns), width):
        block = columns[first : first + width]
        values, numeric = cells.values[np.ix_(block, rows)], cells.kinds[block] == NUMBER
        gains[block] = close_gains(values, numeric, labels, counts, priors, saving)
    return gains > _MARGIN + math.log(len(gains) or 1)


def close_gains(
    values: Floats, numeric: Bools, labels: Ints, counts: Floats, priors: Floats, saving: float
) -> Floats:
    """For each column, by how much the best close window's loss is below what is asked of it.

    Row i counts `counts[i]` times. Missing values are left out.
    """
    orders, gains = np.argsort(values), np.zeros(len(values))
    by_value = np.take_along_axis(values, orders, 1), labels[orders], counts[orders], priors[orders]
    near, space = np.empty(labels.max() + 1), np.empty((3, len(labels)))
    _sorted_gains(by_value, numeric, saving, near, space, gains)
    return gains


@inner_kernel()
def _window_loss(
    places: Floats, reach: float, rows: Any, priors: Floats, shares: Floats, near: Floats
) -> float:
    """−Σ count × log(share). A row's share is that of its class among the other rows within
    `reach` of its place, and one more row that divides as its prior does.
    """
    (labels, counts), total, start, end, loss = rows, 0.0, 0, 0, 0.0
    for k in range(len(near)):
        near[k] = 0.0
    for i in range(len(places)):
        while end < len(places) and places[end] <= places[i] + reach:
            near[labels[end]] += counts[end]
            total, end = total + counts[end], end + 1
        while places[start] < places[i] - reach:
            near[labels[start]] -= counts[start]
            total, start = total - counts[start], start + 1
        own = counts[i] if counts[i] < 1 else 1.0
        alike, others = near[labels[i]] - own, total - own
        shares[i] = (alike * (alike > 0) + priors[i]) / (others * (others > 0) + 1)
        loss -= counts[i] * np.log(shares[i])
    return loss


@entry_kernel()
def _sorted_gains(
    by_value: Any, numeric: Bools, saving: float, near: Floats, space: Floats, gains: Floats
) -> None:
    """Each column has its rows in order of value. The wide window gives the close ones' priors."""
    (values, labels, counts, priors), ranks, blurred, shares = (
        by_value,
        space[0],
        space[1],
        space[2],
    )
    for column in range(len(values)):
        x, y, n, prior = values[column], labels[column], counts[column], priors[column]
        size, total, moment, blind = 0, 0.0, 0.0, 0.0
        while size < len(x) and x[size] == x[size]:
            blind -= n[size] * np.log(prior[size])
            size, total, moment = size + 1, total + n[size], moment + n[size] * x[size]
        width, least_gap, rank = 0.0, np.inf, 0.0
        for i in range(size):
            width += _WIDE * n[i] * abs(x[i] - moment / total) / total
            gap = x[i] - x[i - 1] if i else 0.0
            if gap > 0:
                rank, least_gap = rank + 1, gap if gap < least_gap else least_gap
            ranks[i] = rank
        is_blurred = numeric[column] and width >= least_gap
        loss = _window_loss(x[:size], width * is_blurred, (y, n), prior, blurred, near)
        if is_blurred:
            asked, loss = (1 - saving) * (loss if loss < blind else blind), np.inf
            for reach in _CLOSE:
                close = _window_loss(ranks[:size], reach, (y, n), blurred, shares, near)
                loss = close if close < loss else loss
        else:
            asked = _DECISIVE * blind
        gains[column] = asked - loss
