"""Finds the columns along which the class changes within less than a soft threshold's width.

Each row's class is predicted from the other rows in a window around its value. A column is sharp
if a window of the nearest few values does clearly better than one as wide as the default blur.
The method is ours.
"""

import math

import numpy as np

from softcut._kernels import kernel
from softcut._types import Bools, Floats, Ints

# How far the windows reach to each side: in mean absolute deviations, and in distinct values.
_WIDE, _CLOSE = 0.75, (0.0, 1.0, 4.0, 16.0)
# Chance seldom saves this many nats, plus the log of the number of columns.
_MARGIN = 3.0
# Columns are sorted about this many cells at a time.
_BLOCK = 2**20


def sharp_columns(
    values: Floats, columns: Ints, labels: Ints, counts: Floats, saving: float
) -> Bools:
    """A mask over all `values`, of which only `columns` are tested. Row i counts `counts[i]` times.

    A close window must save that share of the log loss: in a long table it always saves a little.
    """
    rows, sharp = np.flatnonzero(counts), np.zeros(len(values), np.bool_)
    labels, counts = labels[rows], counts[rows]
    priors = np.bincount(labels, counts) / counts.sum()
    for block in np.array_split(columns, len(columns) * len(rows) // _BLOCK + 1):
        cells = np.ascontiguousarray(values[np.ix_(block, rows)])
        wide, close = log_losses(cells, np.argsort(cells), labels, counts, priors)
        sharp[block] = close < (1 - saving) * wide - _MARGIN - math.log(len(columns) or 1)
    return sharp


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
def log_losses(
    cells: Floats, orders: Ints, labels: Ints, counts: Floats, priors: Floats
) -> tuple[Floats, Floats]:
    """For each column, the loss of the wide window or of none, and that of the best close one.

    The wide window's shares are the priors of the close ones. Missing values are left out.
    """
    wide, close, n_rows = np.zeros(len(cells)), np.full(len(cells), np.inf), len(labels)
    x, ranks, y, n = np.empty(n_rows), np.empty(n_rows), np.empty_like(labels), np.empty(n_rows)
    blurred, shares = np.empty(n_rows), np.empty(n_rows)
    for column in range(len(cells)):
        size, total, moment, deviation = 0, 0.0, 0.0, 0.0
        for row in orders[column]:
            if not np.isnan(cells[column, row]):
                x[size], y[size], n[size] = cells[column, row], labels[row], counts[row]
                ranks[size] = ranks[size - 1] + (x[size] > x[size - 1]) if size else 0.0
                shares[size] = priors[labels[row]]
                size, total, moment = size + 1, total + n[size], moment + n[size] * x[size]
        if size == 0:
            continue
        for i in range(size):
            deviation += n[i] * abs(x[i] - moment / total) / total
            wide[column] -= n[i] * np.log(shares[i])
        loss = _window_loss(x[:size], _WIDE * deviation, y[:size], n, shares, blurred)
        wide[column] = min(wide[column], loss)
        for reach in _CLOSE:
            loss = _window_loss(ranks[:size], reach, y[:size], n, blurred, shares)
            close[column] = min(close[column], loss)
    return wide, close
