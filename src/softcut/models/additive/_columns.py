"""First looks at single columns: where their knots lie, and how much each tells by itself."""

import numpy as np
from scipy.special import ndtr

from softcut._types import Floats
from softcut.models.additive._sample import Sample

# Of a wider table, only so many columns are used: those that tell most by themselves.
MOST_COLUMNS = 100
N_KNOTS = 9
_SCREENED_ROWS = 20_000


def distinct_values(sample: Sample, column: int) -> tuple[Floats, Floats]:
    """A column's known values in order, and the weight of each."""
    cells = sample.values[column]
    known = ~np.isnan(cells)
    values, places = np.unique(cells[known], return_inverse=True)
    return values, np.bincount(places, sample.weights[known], len(values)).astype(float)


def quantile_knots(values: Floats, masses: Floats, n_knots: int, tail: float = 0.02) -> Floats:
    """Up to `n_knots` of the distinct values, at even quantiles but for a `tail` on each side.

    A frequent value takes about one knot, and so leaves the rest to the others.
    """
    if len(values) <= n_knots:
        return values
    for _ in range(4):
        masses = masses.clip(max=masses.sum() / (n_knots - 1))
    levels = (np.arange(n_knots) / (n_knots - 1)).clip(tail, 1 - tail)
    return np.unique(values[np.searchsorted(masses.cumsum() / masses.sum(), levels - 1e-9)])


def category_sets(sample: Sample, column: int) -> list[tuple[int, ...]]:
    """The codes in each set of a nominal column. A partition may group them."""
    if sample.partition is None:
        return [(code,) for code in range(len(sample.columns.categories[column] or ()))]
    ends = sample.partition.sets(column).astype(np.int64).tolist()
    return [tuple(range(first, last + 1)) for first, _, _, last in ends]


def heaviest_sets(sample: Sample, column: int, most: int) -> list[tuple[int, ...]]:
    """Of a nominal column's sets that hold any row, the heaviest, from the heaviest down."""
    sets, (codes, masses) = category_sets(sample, column), distinct_values(sample, column)
    owners = np.searchsorted([each[-1] for each in sets], codes)
    totals = np.bincount(owners, masses)
    order = np.argsort(-np.round(totals / totals.sum(), 12), kind="stable")
    return [sets[i] for i in order[: min(most, np.count_nonzero(totals))]]


class Bins:
    """Tests whether the target differs between the bins of a column."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample = sample.at_most(_SCREENED_ROWS)
        target = sample.target()
        slopes, curvatures = target.derivatives(target.start(1).repeat(len(sample.y), axis=1))
        variances = curvatures.sum(axis=1, keepdims=True) / sample.weights.sum()
        self._slopes = slopes / np.sqrt(variances + 1e-12)

    def chi_square(self, column: int, edges: Floats) -> tuple[float, int]:
        """The statistic and its degrees of freedom. Missing values have a bin of their own."""
        bins = np.searchsorted(np.append(edges, np.inf), self._sample.values[column])
        masses = np.bincount(bins, self._sample.weights)
        filled = masses > 0
        sums = np.array([np.bincount(bins, each)[filled] for each in self._slopes])
        return float((sums**2 / masses[filled]).sum()), int(filled.sum() - 1) * len(sums)

    def trend(self, column: int) -> tuple[float, int]:
        """The same for a steady rise or fall with the column's ranks."""
        cells, weights = self._sample.values[column], self._sample.weights
        ascending = np.sort(cells[~np.isnan(cells)])
        ranks = ascending.searchsorted(cells) + ascending.searchsorted(cells, side="right")
        ranks = np.where(np.isnan(cells), len(ascending), ranks)
        ranks = ranks - ranks @ weights / weights.sum()
        size = max(ranks**2 @ weights, 1e-12)
        return float(((self._slopes @ ranks) ** 2).sum() / size), len(self._slopes)

    def strength(self, column: int) -> float:
        """The better of the two tests, as Wilson and Hilferty's normal score."""
        edges, masses = distinct_values(self._sample, column)
        tests = []
        if self._sample.columns.categories[column] is None:
            edges, tests = quantile_knots(edges, masses, N_KNOTS, 0.1), [self.trend(column)]
        scores = []
        for statistic, freedom in [*tests, self.chi_square(column, edges)]:
            mean, variance = statistic / max(freedom, 1), 2 / (9 * max(freedom, 1))
            scores.append((mean ** (1 / 3) - 1 + variance) / variance**0.5)
        return round(max(scores), 6)


def varying_columns(sample: Sample) -> list[int]:
    missing = np.isnan(sample.values)
    varies = np.fmin.reduce(sample.values, axis=1) < np.fmax.reduce(sample.values, axis=1)
    return np.flatnonzero(varies | (missing.any(axis=1) & ~missing.all(axis=1))).tolist()


def screen(sample: Sample, columns: list[int], share: float = 0.1) -> tuple[list[int], int]:
    """The strongest first, and how many of them pass if about `share` of those may by chance."""
    strengths = np.array(list(map(Bins(sample).strength, columns)))
    order = np.argsort(-strengths, kind="stable")
    by_chance = 2 * len(columns) * ndtr(-strengths[order])
    passing = np.flatnonzero(by_chance <= np.arange(1, len(order) + 1) * share)
    return [columns[k] for k in order], int(passing.max(initial=-1)) + 1
