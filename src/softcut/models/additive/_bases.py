"""The terms that a scorecard's curves are made of.

A numeric curve is a straight line plus a random walk over its sets. A nominal one has a term for
each set. Missing values have a term too, if the training rows hold any.
"""

from dataclasses import dataclass

import numpy as np

from softcut._types import Floats, Ints
from softcut.models.additive._card import Curve
from softcut.models.additive._columns import (
    MOST_COLUMNS,
    N_KNOTS,
    Bins,
    category_sets,
    distinct_values,
    heaviest_sets,
    quantile_knots,
    screen,
    varying_columns,
)
from softcut.models.additive._sample import Sample
from softcut.models.additive._sum import short

LINE, WALK, CATEGORY, MISSING = KINDS = range(4)
# With one output. More outputs get fewer, by their cube root, so that a fit takes as long.
MOST_TERMS = 1500
# The rarer categories of a column share one effect.
MOST_CATEGORIES = 500
_N_FINE_KNOTS, _TAIL = 33, 0.01
# The line takes a gap between sets as at most so many median gaps, so far values cannot tilt it.
_WIDEST_GAP = 8.0


@dataclass(frozen=True)
class Basis:
    """Each term as a curve: `curve.points[term, entry]`."""

    curve: Curve
    kinds: Ints


def choose_bases(sample: Sample, n_outputs: int) -> list[Basis]:
    """Those of the strongest columns, while there is room; then finer ones where needed."""
    columns, room = varying_columns(sample), MOST_TERMS / n_outputs ** (1 / 3)
    if len(columns) > MOST_COLUMNS:
        # The best of many columns look good even if all are noise, and the fit could not tell.
        ranked, n_telling = screen(sample, columns)
        columns = ranked[: min(n_telling, MOST_COLUMNS)]
    bases = [_basis(sample, column, N_KNOTS) for column in columns]
    if sum(len(each.kinds) for each in bases) > room:
        by_column = dict(zip(columns, bases, strict=True))
        bases = [by_column[column] for column in screen(sample, columns)[0]]
        del bases[np.searchsorted(np.cumsum([len(each.kinds) for each in bases]), room) + 1 :]
    if sample.partition is None:
        bins = Bins(sample)
        needs = np.array([_need_for_detail(sample, bins, each.curve.column) for each in bases])
        for k in np.argsort(-needs, kind="stable")[: np.count_nonzero(needs > 0)]:
            if sum(len(each.kinds) for each in bases) < room:
                bases[k] = _basis(sample, bases[k].curve.column, _N_FINE_KNOTS)
    return [each for each in bases if len(each.kinds)]


def _need_for_detail(sample: Sample, bins: Bins, column: int) -> float:
    """Positive if fine bins tell clearly more than coarse ones, as with "the hour is 8 or 17"."""
    values, masses = distinct_values(sample, column)
    if sample.columns.categories[column] is not None or len(values) <= N_KNOTS:
        return 0.0
    (coarse, few), (fine, many) = (
        bins.chi_square(column, quantile_knots(values, masses, n, _TAIL))
        for n in (N_KNOTS, _N_FINE_KNOTS)
    )
    extra = max(many - few, 1)
    return round(fine - 1.2 * coarse - extra - 5 * (2 * extra) ** 0.5, 6)


def _basis(sample: Sample, column: int, n_knots: int) -> Basis:
    if sample.columns.categories[column] is None:
        cores = _cores(sample, column, n_knots)
        points, kinds = _line_and_walk(cores)
    else:
        sets = category_sets(sample, column)
        cores = np.array([[each[0], each[-1]] for each in sets], float)
        firsts = sorted(each[0] for each in heaviest_sets(sample, column, MOST_CATEGORIES))
        points = np.equal.outer(firsts, cores[:, 0]).astype(float)
        kinds = [CATEGORY] * len(firsts)
    lower, upper, along = Curve(column, cores, points, np.empty(0)).place(sample.values[column])

    def spread_over_entries(weights: Floats) -> Floats:
        ends = (lower, 1 - along), (upper, along)
        totals = np.sum([np.bincount(at, weights * d, len(cores) + 1) for at, d in ends], axis=0)
        return totals / totals.sum()

    # A missing value is an average one, but for its own term.
    masses = spread_over_entries(sample.weights)
    points = np.pad(points - points @ masses[:-1, None] / masses[:-1].sum(), [(0, 0), (0, 1)])
    if masses[-1] > 0:
        points = np.vstack([points, (np.arange(len(masses)) == len(cores)) - masses[-1]])
        kinds.append(MISSING)
    coverages = spread_over_entries(sample.shares).round(9)
    return Basis(Curve(column, cores, points, coverages), np.array(kinds, np.int64))


def _cores(sample: Sample, column: int, n_knots: int) -> Floats:
    if sample.partition is not None:
        cores = sample.partition.sets(column)[:, 1:3].copy()
    else:
        values, masses = distinct_values(sample, column)
        knots = quantile_knots(values, masses, n_knots, _TAIL)
        # A long tail gets a knot at its end, or the curve would be level over most of the range.
        ends = values[[0, -1]]
        knots = np.union1d(knots, ends[np.abs(ends - knots[[0, -1]]) > np.ptp(knots) / 2])
        gaps = np.diff(knots, prepend=-np.inf, append=np.inf)
        knots = np.array(list(map(short, knots, np.minimum(gaps[:-1], gaps[1:]))))
        cores = np.column_stack([knots, knots])
    cores[0, 0], cores[-1, 1] = -np.inf, np.inf
    return cores


def _line_and_walk(cores: Floats) -> tuple[Floats, list[int]]:
    """By term and set. Each climbs about as much from the first set to the last, in the prior."""
    n_steps = len(cores) - 1
    if n_steps < 1:
        return np.empty((0, len(cores))), []
    # The outer cores are endless, so they lie at their inner ends.
    gaps = np.diff(cores.clip(cores[0, 1], cores[-1, 0]).mean(axis=1))
    gaps = gaps / gaps.max() if gaps.max() > 0 else np.ones(n_steps)
    gaps = gaps.clip(max=_WIDEST_GAP * np.median(gaps[gaps > 0]))
    line = 2.5 * np.append(0, gaps.cumsum()) / gaps.sum()
    if n_steps == 1:
        return line[None], [LINE]
    walk = 2 * np.triu(np.ones((n_steps, n_steps + 1)), 1) / n_steps**0.5
    return np.vstack([line, walk]), [LINE] + [WALK] * n_steps
