"""Kernels that tell a column's bulk from its far values. This is ours, not a paper's.

A column is its distinct `values`, ascending, and the `counts` of their rows.
"""

from typing import NamedTuple

import numpy as np

from softcut._kernels import kernel
from softcut._types import Floats, Ints

# Tukey's outer fences, in interquartile ranges beyond the quartiles.
_FENCE = 3.0
# A tail as heavy as Cauchy's leaves a gap of this surprise with chance exp(-5).
_SURPRISE = 5.0
# So many rows beyond the fences are strays, or this share if that is more. Others are a tail.
_MOST_STRAYS, _STRAY_SHARE = 2, 0.01


class Bulk(NamedTuple):
    """It spans `start` to `end` in the values. Far groups meet it and each other at `gaps`."""

    start: int
    end: int
    has_long_tail: bool
    gaps: Ints


@kernel()
def quantile(values: Floats, counts: Floats, share: float) -> float:
    """Halfway between two values where the share falls between them."""
    wanted, so_far = share * counts.sum(), 0.0
    for i in range(len(values) - 1):
        so_far += counts[i]
        if so_far >= wanted:
            return values[i] if so_far > wanted else values[i] / 2 + values[i + 1] / 2
    return values[-1]


@kernel(error_model="numpy")
def _gaps(distances: Floats, counts: Floats, fence: float, least: float) -> Ints:
    """Where a far group starts, among ascending signed distances from the median."""
    found, n_found, beyond = np.empty(len(distances), np.int64), 0, 0.0
    for i in range(len(distances) - 1, 0, -1):
        if distances[i] <= fence:
            break
        beyond += counts[i]
        ratio = distances[i] / max(distances[i - 1], least)
        if distances[i] - distances[i - 1] > least and beyond * np.log(ratio) > _SURPRISE:
            found[n_found], n_found = i, n_found + 1
    return found[:n_found]


@kernel(error_model="numpy")
def find_bulk(values: Floats, counts: Floats) -> Bulk:
    """Leave out what lies past both a fence and a wide gap, and then any few strays."""
    # The commonest value weighs at most a third, or a column of mostly zeros would have no spread.
    weights, mode = counts.copy(), counts.argmax()
    weights[mode] = min(counts[mode], (counts.sum() - counts[mode]) / 2)
    # Scaled down, since the range of finite numbers can overflow.
    distances = values / 16 - quantile(values, weights, 0.5) / 16
    low, high = quantile(distances, weights, 0.25), quantile(distances, weights, 0.75)
    spread = high - low
    low, high = low - _FENCE * spread, high + _FENCE * spread

    below = len(values) - _gaps(-distances[::-1], counts[::-1].copy(), -low, spread)
    above = _gaps(distances, counts, high, spread)[::-1]
    start, end = below[-1] if len(below) else 0, above[0] if len(above) else len(values)
    first, last = start, end
    while distances[first] < low:
        first += 1
    while distances[last - 1] > high:
        last -= 1
    n_outside = counts[start:first].sum() + counts[last:end].sum()
    gaps = np.concatenate((below, above))
    if n_outside > max(_MOST_STRAYS, _STRAY_SHARE * counts.sum()):
        return Bulk(start, end, True, gaps)
    return Bulk(first, last, False, gaps)


@kernel()
def normal_scores(counts: Floats) -> Floats:
    """Where each value's mid-rank lies in a normal column, by Tukey's λ = 0.14, up to scale."""
    shares = (counts.cumsum() - counts / 2) / counts.sum()
    return shares**0.14 - (1 - shares) ** 0.14
