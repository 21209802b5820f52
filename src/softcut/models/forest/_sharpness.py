"""Finds the columns along which the class changes within less than a soft threshold's width.

Each row's class is predicted from the other rows in a window around its value. A column is sharp
if a window of the nearest few values has a clearly lower log loss than one as wide as the default
blur. The method is ours.
"""

import math

import numpy as np

from softcut._kernels import kernel
from softcut._types import Bools, Floats, Ints

# How far the windows reach to each side: in mean absolute deviations, and in distinct values.
_WIDE, _CLOSE = 0.75, (0.0, 1.0, 4.0, 16.0)
# A category has no neighbours, and neither has a value that the blur takes to no other. Such a
# column is sharp if its values leave at most this share of the loss of knowing nothing.
_DECISIVE = 0.5
# Chance seldom saves this many nats, plus the log of the number of columns.
_MARGIN = 3.0
# Columns are sorted about this many cells at a time.
_BLOCK = 2**20


def sharp_columns(
    values: Floats, numeric: Bools, labels: Ints, counts: Floats, saving: float
) -> Bools:
    """Row i counts `counts[i]` times.

    A close window must save the share `saving` of the loss: in a long table it always saves some.
    """
    rows, gains = np.flatnonzero(counts), np.zeros(len(values))
    labels, counts = labels[rows], counts[rows]
    priors = (np.bincount(labels, counts) / counts.sum())[labels]
    for block in np.array_split(np.arange(len(values)), values.size // _BLOCK + 1):
        cells = np.ascontiguousarray(values[np.ix_(block, rows)])
        orders = np.argsort(cells)
        gains[block] = close_gains(cells, orders, numeric[block], labels, counts, priors, saving)
    return gains > _MARGIN + math.log(len(gains) or 1)


@kernel(error_model="numpy")
def _window_loss(
    places: Floats, reach: float, labels: Ints, counts: Floats, priors: Floats, shares: Floats
) -> float:
    """−Σ count × log(share). A row's share is that of its class among the other rows within
    `reach` of its place, and one more row that divides as its prior does.
    """
    near, total, start, end, loss = np.zeros(labels.max() + 1), 0.0, 0, 0, 0.0
    for i in range(len(places)):
        while end < len(places) and places[end] <= places[i] + reach:
            near[labels[end]] += counts[end]
            total, end = total + counts[end], end + 1
        while places[start] < places[i] - reach:
            near[labels[start]] -= counts[start]
            total, start = total - counts[start], start + 1
        own = min(counts[i], 1.0)
        shares[i] = (max(near[labels[i]] - own, 0.0) + priors[i]) / (max(total - own, 0.0) + 1)
        loss -= counts[i] * np.log(shares[i])
    return loss


@kernel(nogil=True, error_model="numpy")
def close_gains(
    cells: Floats,
    orders: Ints,
    numeric: Bools,
    labels: Ints,
    counts: Floats,
    priors: Floats,
    saving: float,
) -> Floats:
    """For each column, by how much the best close window's loss is below what is asked of it.

    The wide window's shares are the priors of the close ones. Missing values are left out.
    """
    gains, n_rows = np.zeros(len(cells)), len(labels)
    x, ranks, y, n = np.empty(n_rows), np.empty(n_rows), np.empty_like(labels), np.empty(n_rows)
    blurred, shares = np.empty(n_rows), np.empty(n_rows)
    for column in range(len(cells)):
        size, total, moment, blind = 0, 0.0, 0.0, 0.0
        for row in orders[column]:
            if not np.isnan(cells[column, row]):
                x[size], y[size], n[size] = cells[column, row], labels[row], counts[row]
                shares[size] = priors[row]
                blind -= n[size] * np.log(shares[size])
                size, total, moment = size + 1, total + n[size], moment + n[size] * x[size]
        if size == 0:
            continue
        width, least_gap = 0.0, np.inf
        for i in range(size):
            width += _WIDE * n[i] * abs(x[i] - moment / total) / total
            gap = x[i] - x[i - 1] if i else 0.0
            ranks[i] = ranks[i - 1] + (gap > 0) if i else 0.0
            least_gap = min(least_gap, gap) if gap > 0 else least_gap
        if numeric[column] and width >= least_gap:
            wide, close = _window_loss(x[:size], width, y[:size], n, shares, blurred), np.inf
            for reach in _CLOSE:
                close = min(close, _window_loss(ranks[:size], reach, y[:size], n, blurred, shares))
            gains[column] = (1 - saving) * min(wide, blind) - close
        else:
            close = _window_loss(x[:size], 0.0, y[:size], n, shares, blurred)
            gains[column] = _DECISIVE * blind - close
    return gains
