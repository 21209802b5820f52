"""What `OptimalDiscretizer` maximises, for classes and for a quantity.

`sums[:, bin]` is all that is known of a bin's rows, and `sums[0]` is their weight.
"""

import math

import numpy as np
from scipy.special import xlogy

from softcut._kernels import kernel
from softcut._types import Floats, Ints
from softcut.partition import information_values, observed_woe


def _log_likelihoods(counts: Floats) -> Floats:
    """Of each bin's classes, given their shares in it."""
    return xlogy(counts, counts / counts.sum(axis=0)).sum(axis=0)


def _likelihood_gain(counts: Floats) -> float:
    return float(_log_likelihoods(counts).sum() - _log_likelihoods(counts.sum(axis=1)))


@kernel()
def _is_one_bin_best(counts: Ints, x_log_x: Floats, price: float) -> bool:
    """Whether no cuts between these cells add `price` each to the log likelihood of the classes."""
    # The first row of `counts` has the sizes. best[j] is the most that the cells before j can give.
    best, scores = np.zeros(counts.shape[1] + 1), np.empty(counts.shape[1])
    for end in range(1, len(best)):
        for row in range(len(counts)):
            count = 0
            for first in range(end - 1, -1, -1):
                count += counts[row, first]
                scores[first] = scores[first] + x_log_x[count] if row else -x_log_x[count]
        most = scores[0]
        for first in range(1, end):
            most = max(most, best[first] + scores[first] - price)
        best[end] = most
    return bool(best[-1] == scores[0])


class Classes:
    """Information value for two classes, and mutual information for more."""

    def __init__(self, labels: Ints, weights: Floats) -> None:
        self.labels, self.weights = labels, weights
        self.totals = np.bincount(labels, weights).astype(float)
        self.n_classes = len(self.totals)
        self.freedom = self.n_classes - 1
        counts = np.arange(len(labels) + 1.0)
        self._x_log_x = xlogy(counts, counts) if (weights == 1).all() else None

    def sums(self, cells: Ints, n_cells: int) -> Floats:
        size = self.n_classes * n_cells
        counts = np.bincount(self.labels * n_cells + cells, self.weights, size).reshape(-1, n_cells)
        return np.vstack([counts.sum(axis=0), counts])

    def gains(self, sums: Floats) -> Floats:
        if self.n_classes == 2:
            return information_values(observed_woe(sums[1:], self.totals), sums[1:], self.totals)
        return _log_likelihoods(sums[1:]) / self.totals.sum()

    def levels(self, sums: Floats) -> Floats:
        """The event rate. For more classes, the first principal component of their shares."""
        if self.n_classes <= 2:
            return sums[-1] / sums[0]
        centred = sums[1:] / sums[0] - sums[1:].sum(axis=1, keepdims=True) / sums[0].sum()
        axis = np.linalg.svd(centred * np.sqrt(sums[0]), full_matrices=False)[0][:, 0]
        return axis @ centred * np.sign(axis[np.abs(axis).round(9).argmax()])

    def support(self, sums: Floats) -> float:
        """The log likelihood ratio of these bins to a single one."""
        return _likelihood_gain(sums[1:])

    def is_hopeless(self, sums: Floats, price: float) -> bool:
        """True only if no bins of these cells have a support of `price` for each cut."""
        if self._x_log_x is None:
            return False
        # The margin is far above the rounding errors.
        return _is_one_bin_best(sums.astype(np.int64, "C"), self._x_log_x, price - 1e-3)


class Quantity:
    """The share of the variance that the bins' means explain."""

    n_classes, freedom = 0, 1

    def __init__(self, y: Floats, weights: Floats) -> None:
        self.weights, self._total = weights, weights.sum()
        y = y / (np.abs(y).max() or 1)
        y -= np.average(y, weights=weights)
        self._scores = weights * y / (math.sqrt(np.average(y * y, weights=weights)) or 1)

        places = np.unique(y, return_inverse=True)[1]
        sizes = np.bincount(places, weights)
        ranks = sizes.cumsum() - sizes / 2
        ranks = ((ranks - ranks[0]) / (np.ptp(ranks) or 1))[places]
        self._ranks, mean = weights * ranks, np.average(ranks, weights=weights)
        variance = np.average((ranks - mean) ** 2, weights=weights)
        self._precision = mean * (1 - mean) / variance if variance else 0.0
        of_single_rows = self._rank_gain(weights, self._ranks)
        self._most_gain = max(self._total / 2, of_single_rows) * (1 + 1e-9)

    def sums(self, cells: Ints, n_cells: int) -> Floats:
        amounts = self.weights, self._scores, self._ranks
        return np.array([np.bincount(cells, each, n_cells) for each in amounts])

    def gains(self, sums: Floats) -> Floats:
        return sums[1] ** 2 / sums[0] / self._total

    def levels(self, sums: Floats) -> Floats:
        return sums[1] / sums[0]

    def _rank_gain(self, sizes: Floats, ranks: Floats) -> float:
        return self._precision * _likelihood_gain(np.array([ranks, sizes - ranks]).clip(0))

    def support(self, sums: Floats) -> float:
        """A quasi log likelihood ratio of these bins to a single one.

        A row counts as a part of an event, by its rank from 0 to 1. So neither an outlier nor a
        target that is mostly 0 makes noise look real. The logarithm judges a further bin against
        the variation that is left.
        """
        explained = self._rank_gain(sums[0], sums[2]) / self._most_gain
        return -self._most_gain * math.log1p(-explained)


Objective = Classes | Quantity
