"""Kernels for fuzzy c-means on a line, and the triangles of its clusters."""

from typing import NamedTuple

import numpy as np

from softcut._kernels import check_signals_at, kernel
from softcut._sorting import sort_few
from softcut._types import Floats, Ints
from softcut.inputs import find_bulk, quantile

# Stands in for a squared distance of 0, on values scaled to [0, 1]. Its inverse can be squared.
_NEAR = 1e-140


class Settings(NamedTuple):
    n_sets: int
    m: float
    tol: float
    max_iter: int
    # The membership from which a row is in a cluster's hull; negative for no hulls.
    hull_level: float
    robust: bool


@kernel(error_model="numpy")
def _closeness(values: Floats, centres: Floats, m: float, out: Floats, totals: Floats) -> None:
    """out[k, i] ∝ |values[i] − centres[k]|^(−2 / (m − 1)). Over `totals[i]`, it is a membership."""
    totals[:] = 0.0
    for k in range(len(centres)):
        centre = centres[k]
        for i in range(len(values)):
            out[k, i] = 1 / ((values[i] - centre) ** 2 + _NEAR)
            totals[i] += out[k, i]
    if m == 2:
        return
    for i in range(len(values)):
        # Relative to the nearest centre, so that no power overflows as m nears 1.
        nearest, totals[i] = 0.0, 0.0
        for k in range(len(centres)):
            nearest = max(nearest, out[k, i])
        for k in range(len(centres)):
            out[k, i] = (out[k, i] / nearest) ** (1 / (m - 1))
            totals[i] += out[k, i]


@kernel(inline="always")
def _sums(weights: Floats, values: Floats) -> tuple[float, float]:
    """Σ w and Σ w·x. Two chains of additions overlap, in an order that is the same on any CPU."""
    even = odd = even_moment = odd_moment = 0.0
    for pair in range(len(values) // 2):
        even += weights[2 * pair]
        odd += weights[2 * pair + 1]
        even_moment += weights[2 * pair] * values[2 * pair]
        odd_moment += weights[2 * pair + 1] * values[2 * pair + 1]
    last = weights[-1] * (len(values) % 2)
    return even + odd + last, even_moment + odd_moment + last * values[-1]


@kernel(error_model="numpy")
def _converge(values: Floats, counts: Floats, centres: Floats, settings: Settings) -> int:
    """Move each centre to Σ u^m x / Σ u^m until none moves by more than `tol`. Gives the rounds."""
    near, m = np.empty((len(centres), len(values))), settings.m
    totals, pulls = np.empty(len(values)), np.empty(len(values))
    for done in range(1, settings.max_iter + 1):
        check_signals_at(done, near.size)
        _closeness(values, centres, m, near, totals)
        if m == 2:
            for i in range(len(values)):
                totals[i] = counts[i] / totals[i] ** 2
        moved = 0.0
        for k in range(len(centres)):
            if m == 2:
                for i in range(len(values)):
                    pulls[i] = totals[i] * near[k, i] ** 2
            else:
                for i in range(len(values)):
                    pulls[i] = counts[i] * (near[k, i] / totals[i]) ** m
            weight, moment = _sums(pulls, values)
            if weight > 0:
                moved = max(moved, abs(moment / weight - centres[k]))
                centres[k] = moment / weight
        if moved <= settings.tol:
            return done
    return settings.max_iter


@kernel()
def _distinct(ascending: Floats) -> tuple[Floats, Floats]:
    """The distinct values, without NaN, and how often each occurs."""
    values, counts, size = np.empty(len(ascending)), np.zeros(len(ascending)), 0
    for x in ascending:
        if not np.isnan(x):
            size += size == 0 or x != values[size - 1]
            values[size - 1] = x
            counts[size - 1] += 1
    return values[:size], counts[:size]


@kernel(error_model="numpy")
def _scaled(points: Floats, values: Floats) -> Floats:
    # Halved, since the range of finite numbers can overflow.
    return (points / 2 - values[0] / 2) / (values[-1] / 2 - values[0] / 2)


@kernel()
def _centres(values: Floats, counts: Floats, n_sets: int, settings: Settings) -> tuple[Floats, int]:
    """Distinct and ascending. They start at evenly spaced quantiles of the distinct values."""
    if len(values) <= n_sets:
        return values, 1
    scaled, centres = _scaled(values, values), np.empty(n_sets)
    for k in range(len(centres)):
        place = (k + 0.5) / len(centres) * (len(values) - 1)
        below = int(place)
        centres[k] = scaled[below] + (place - below) * (scaled[below + 1] - scaled[below])
    rounds = _converge(scaled, counts, centres, settings)
    for k in range(len(centres)):
        centres[k] = 2 * (values[0] / 2 + centres[k] * (values[-1] / 2 - values[0] / 2))
    sort_few(centres)
    return _distinct(centres)[0], rounds


@kernel()
def normal_scores(counts: Floats) -> Floats:
    """Where each value's mid-rank lies in a normal column, by Tukey's λ = 0.14, up to scale."""
    shares = (counts.cumsum() - counts / 2) / counts.sum()
    return shares**0.14 - (1 - shares) ** 0.14


@kernel()
def _robust_centres(
    values: Floats, counts: Floats, settings: Settings
) -> tuple[Floats, int, Floats]:
    """The centres of the bulk and of the largest far groups; the rounds; and the bulk."""
    start, end, has_long_tail, groups, is_cluster, _ = find_bulk(values, counts)
    sizes = np.array([counts[first:last].sum() for first, last in groups])
    found, n_sets = np.empty(2 * settings.n_sets), settings.n_sets
    n_found = min(len(groups), n_sets - 1)
    for place in range(n_found):
        k = sizes.argmax()
        first, last = groups[k]
        found[place], sizes[k] = quantile(values[first:last], counts[first:last], 0.5), 0
        n_sets -= is_cluster[k]

    values, counts = values[start:end], counts[start:end]
    scale = normal_scores(counts) if has_long_tail else values
    centres, rounds = _centres(scale, counts, n_sets, settings)
    for centre in centres:
        found[n_found] = _unscaled(centre, scale, values) if has_long_tail else centre
        n_found += 1
    sort_few(found[:n_found])
    return _distinct(found[:n_found])[0], rounds, values


@kernel(error_model="numpy")
def _unscaled(point: float, scale: Floats, values: Floats) -> float:
    """The value at a point of the scale, by linear interpolation."""
    i = 1
    while i < len(scale) - 1 and scale[i] < point:
        i += 1
    share = (point - scale[i - 1]) / (scale[i] - scale[i - 1])
    return (1 - share) * values[i - 1] + share * values[i]


@kernel(error_model="numpy")
def _widen_to_hulls(values: Floats, centres: Floats, settings: Settings, sets: Floats) -> None:
    near, totals = np.empty((len(centres), len(values))), np.empty(len(values))
    _closeness(_scaled(values, values), _scaled(centres, values), settings.m, near, totals)
    for k in range(len(centres)):
        for i, x in enumerate(values):
            if near[k, i] / totals[i] >= settings.hull_level:
                sets[k, 0], sets[k, 3] = min(sets[k, 0], x), max(sets[k, 3], x)


@kernel(nogil=True)
def triangles(table: Floats, settings: Settings) -> tuple[Floats, Ints, int]:
    """For each row of `table`, which is a sorted column: (foot, centre, centre, foot) of each
    cluster, and how many there are. Also the most rounds that any took.
    """
    sets = np.zeros((len(table), min(2 * settings.n_sets, table.shape[1]), 4))
    sizes, most_rounds = np.empty(len(table), np.int64), 1
    for column in range(len(table)):
        values, counts = _distinct(table[column])
        if settings.robust and len(values) > settings.n_sets:
            centres, rounds, values = _robust_centres(values, counts, settings)
        else:
            centres, rounds = _centres(values, counts, settings.n_sets, settings)
        sizes[column], most_rounds = len(centres), max(most_rounds, rounds)
        for k, centre in enumerate(centres):
            sets[column, k] = centre
            if k and settings.hull_level < 0:
                sets[column, k, 0], sets[column, k - 1, 3] = centres[k - 1], centre
        if min(len(centres), len(values)) > 1 and settings.hull_level >= 0:
            _widen_to_hulls(values, centres, settings, sets[column])
    return sets, sizes, most_rounds
