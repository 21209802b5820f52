"""First looks at single columns: where their knots lie, and how much each tells by itself."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtr

from softcut._types import Floats
from softcut.models.additive._sample import Sample

N_KNOTS = 9
_SCREENED_ROWS = 20_000


def distinct_values(sample: Sample, column: int) -> tuple[Floats, Floats]:
    """A column's known values in order, and the weight of each."""
    cells = sample.amounts(column)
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


def telling_sets(sample: Sample, column: int) -> list[tuple[int, ...]]:
    """Of a nominal column's sets that hold any row, first those whose targets differ most."""
    sets, cells = category_sets(sample, column), sample.values[column]
    # Missing values come after the last set.
    owners = np.searchsorted([each[-1] for each in sets], cells)
    masses = np.bincount(owners, sample.weights, len(sets) + 1)[:-1]
    sums = np.array([np.bincount(owners, each, len(sets) + 1)[:-1] for each in _pulls(sample)])
    filled = np.flatnonzero(masses)
    sizes = (sums[:, filled] ** 2).sum(axis=0) / masses[filled] / masses.sum()
    return [sets[k] for k in filled[np.lexsort((masses[filled], -sizes.round(9)))]]


def _pulls(sample: Sample) -> Floats:
    """Each row's weight times its standardised deviation from the best constant model."""
    target = sample.target()
    slopes, curvatures = target.derivatives(target.start(1).repeat(len(sample.y), axis=1))
    return slopes / np.sqrt(curvatures.sum(axis=1, keepdims=True) / sample.weights.sum() + 1e-12)


class Bins:
    """Tests whether the target differs between the bins of a column."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample.at_most(_SCREENED_ROWS)
        self._slopes = _pulls(self._sample)

    def chi_square(self, column: int, edges: Floats) -> tuple[float, int]:
        """The statistic and its degrees of freedom. Gaps and codes have their own bins."""
        bins = np.searchsorted(np.append(edges, np.inf), self._sample.values[column])
        for k, code in enumerate(self._sample.columns.special_codes(column)):
            bins[self._sample.values[column] == code] = len(edges) + 2 + k
        masses = np.bincount(bins, self._sample.weights)
        filled = masses > 0
        sums = np.array([np.bincount(bins, each)[filled] for each in self._slopes])
        return float((sums**2 / masses[filled]).sum()), int(filled.sum() - 1) * len(sums)

    def trend(self, column: int) -> tuple[float, int]:
        """The same for a steady rise or fall with the column's ranks."""
        cells, weights = self._sample.amounts(column), self._sample.weights
        ascending = np.sort(cells[~np.isnan(cells)])
        ranks = ascending.searchsorted(cells) + ascending.searchsorted(cells, side="right")
        ranks = np.where(np.isnan(cells), len(ascending), ranks)
        ranks = ranks - ranks @ weights / weights.sum()
        size = max(ranks**2 @ weights, 1e-12)
        return float(((self._slopes @ ranks) ** 2).sum() / size), len(self._slopes)

    def tests(self, column: int) -> tuple[tuple[float, int], tuple[float, int]]:
        """For a trend, and for any difference. A nominal column has only the second."""
        edges, masses = distinct_values(self._sample, column)
        if self._sample.columns.categories[column] is not None:
            return (self.chi_square(column, edges),) * 2
        edges = quantile_knots(edges, masses, N_KNOTS, 0.1)
        return self.trend(column), self.chi_square(column, edges)


def varying_columns(sample: Sample) -> list[int]:
    missing = np.isnan(sample.values)
    varies = np.fmin.reduce(sample.values, axis=1) < np.fmax.reduce(sample.values, axis=1)
    return np.flatnonzero(varies | (missing.any(axis=1) & ~missing.all(axis=1))).tolist()


class Screening(NamedTuple):
    # From the strongest down.
    ranked: list[int]
    # How many of them are significant by themselves.
    n_telling: int
    # How far all of them together are above chance, as a normal score.
    together: float


def screen(sample: Sample, columns: list[int], share: float = 0.1) -> Screening:
    """Tests each column alone. About `share` of the significant ones may be so by chance."""
    tests = np.reshape(list(map(Bins(sample).tests, columns)), (-1, 2, 2))
    statistics, freedoms = tests[:, :, 0], tests[:, :, 1].clip(1)
    # Wilson and Hilferty's normal scores still rank columns whose p-values round to 0.
    variances = 2 / (9 * freedoms)
    scores = (np.cbrt(statistics / freedoms) - 1 + variances) / np.sqrt(variances)
    strengths = scores.max(axis=1).round(6)
    order = np.argsort(-strengths, kind="stable")
    by_chance = 2 * len(columns) * ndtr(-strengths[order])
    passing = np.flatnonzero(by_chance <= np.arange(1, len(order) + 1) * share)
    # By chance a p-value is uniform, so a few strong columns add little to this sum.
    excess = (0.5 - chdtrc(freedoms[:, 0], statistics[:, 0])).sum()
    together = float(excess / np.sqrt(max(len(columns), 1) / 12))
    return Screening([columns[k] for k in order], int(passing.max(initial=-1)) + 1, together)
