"""Kernels that find the degree of values in trapezoids (a, b, c, d)."""

from typing import NamedTuple

import numpy as np
from numba import njit

from softcut._types import Floats, Ints


class Memberships(NamedTuple):
    """The non-zero degrees of a table's cells, for some of its columns.

    The cell of the k-th chosen column and a row spans `starts[k, row]` to `starts[k, row + 1]`
    in `sets` and `degrees`. It is empty where the value is missing or lies in no set.
    """

    starts: Ints
    sets: Ints
    degrees: Floats
    n_sets: Ints


@njit(cache=True)
def _degree(x: float, a: float, b: float, c: float, d: float) -> float:
    if x < a or x > d:
        return 0.0
    if x < b:
        return (x - a) / (b - a)
    if x > c:
        return (d - x) / (d - c)
    return 1.0


@njit(cache=True)
def _overlap(value: Floats, corners: Floats) -> float:
    """∫ min(μ_value, μ_set) dx, exact: both are linear between their corners."""
    low, high = max(value[0], corners[0]), min(value[3], corners[3])
    area = 0.0
    while low < high:
        end = high
        for k in range(1, 3):
            if low < value[k] < end:
                end = value[k]
            if low < corners[k] < end:
                end = corners[k]
        f0 = _degree(low, value[0], value[1], value[2], value[3])
        f1 = _degree(end, value[0], value[1], value[2], value[3])
        g0 = _degree(low, corners[0], corners[1], corners[2], corners[3])
        g1 = _degree(end, corners[0], corners[1], corners[2], corners[3])
        left, right = min(f0, g0), min(f1, g1)
        if (f0 - g0) * (f1 - g1) < 0:
            crossing = (f0 - g0) / ((f0 - g0) - (f1 - g1))
            height = f0 + crossing * (f1 - f0)
            area += (end - low) * (crossing * left + height + (1 - crossing) * right) / 2
        else:
            area += (end - low) * (left + right) / 2
        low = end
    return area


@njit(cache=True, nogil=True)
def column_memberships(shapes: Floats, sets: Floats, normalise: bool) -> tuple[Ints, Ints, Floats]:
    """The non-zero degrees of one column's values, as (starts, sets, degrees).

    `shapes` has a row per value: its four corners, or just the value. An interval or fuzzy value
    is shared out by its overlap with each set. `normalise` makes a crisp value's degrees sum to
    1 too.
    """
    # Feet need not be in order, so the sets to try are found from their running extremes.
    reach, onset = sets[:, 3].copy(), sets[:, 0].copy()
    for s in range(1, len(sets)):
        reach[s] = max(reach[s], reach[s - 1])
        onset[-s - 1] = min(onset[-s - 1], onset[-s])
    first = np.searchsorted(reach, shapes[:, 0])
    last = np.searchsorted(onset, shapes[:, -1], side="right")
    starts = np.zeros(len(shapes) + 1, np.int64)
    found = np.empty((last - first).sum(), np.int64)
    degrees = np.empty(len(found))
    size = 0
    for row in range(len(shapes)):
        x = shapes[row, 0]
        imprecise = x < shapes[row, -1]
        total = 0.0
        for s in range(first[row], last[row]):
            if imprecise:
                degree = _overlap(shapes[row], sets[s])
            elif s > 0 and x == sets[s, 0] == sets[s - 1, 2] == sets[s - 1, 3]:
                degree = 0.0  # a value on a crisp cut belongs to the lower set
            else:
                degree = _degree(x, sets[s, 0], sets[s, 1], sets[s, 2], sets[s, 3])
            if degree > 0:
                found[size], degrees[size] = s, degree
                size += 1
                total += degree
        if imprecise or normalise:
            for entry in range(starts[row], size):
                degrees[entry] /= total
        starts[row + 1] = size
    return starts, found[:size], degrees[:size]
