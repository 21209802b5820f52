"""The geometry of one column's sets: an array with a row (a, b, c, d) for each."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from softcut._types import Floats
from softcut.inputs._table import Category

WHOLE_LINE = np.array([[-np.inf, -np.inf, np.inf, np.inf]])


def checked(sets: ArrayLike | None, categories: tuple[Category, ...] | None, name: str) -> Floats:
    """Valid corners for a column. The set of a category is the single point at its code."""
    if categories is not None:
        if sets is not None:
            raise ValueError(f"Column {name!r} is nominal, so it cannot also have sets or cuts.")
        if len(set(categories)) < len(categories):
            raise ValueError(f"Column {name!r} lists a category twice.")
        return np.repeat(np.arange(len(categories), dtype=float), 4).reshape(-1, 4)
    if sets is None:
        return WHOLE_LINE
    try:
        corners = np.array(sets, dtype=float)
    except (TypeError, ValueError):
        corners = np.empty(0)
    if corners.ndim != 2 or corners.shape[1] != 4 or len(corners) == 0:
        raise ValueError(f"Column {name!r} needs one or more sets of four numbers each.")
    a, b, c, d = corners.T
    if not np.all((a <= b) & (b <= c) & (c <= d)):
        raise ValueError(f"Column {name!r} has a set whose corners are not ascending numbers.")
    if np.any((np.isinf(a) & (b > -np.inf)) | (np.isinf(d) & (c < np.inf))):
        raise ValueError(f"Column {name!r} has an endless slope: an open side has two infinities.")
    if np.any(c[:-1] > b[1:]):
        raise ValueError(f"Column {name!r} has sets whose cores overlap or are out of order.")
    return corners


def around_cuts(cuts: ArrayLike, half_widths: ArrayLike) -> Floats | None:
    points, widths = np.asarray(cuts, dtype=float), np.asarray(half_widths, dtype=float)
    if points.size == 0:
        return None
    if points.ndim != 1 or not np.isfinite(points).all() or np.any(np.diff(points) <= 0):
        raise ValueError(f"Each column's cuts must be a finite, ascending list, got {points}.")
    edges = np.column_stack([points - widths, points + widths]).ravel()
    # Two crossovers that just touch may overlap by a rounding error.
    ordered = np.maximum.accumulate(edges)
    if not np.all(ordered - edges <= 4 * np.spacing(np.abs(edges).max())):
        raise ValueError("half_widths must not be negative or let two crossovers overlap.")
    pairs = np.concatenate([WHOLE_LINE[0, :2], ordered, WHOLE_LINE[0, 2:]]).reshape(-1, 2)
    return np.hstack([pairs[:-1], pairs[1:]])


def crossings(sets: Floats) -> Floats:
    if len(sets) < 2:
        return np.empty(0)
    (c, d), (a, b) = sets[:-1, 2:].T, sets[1:, :2].T
    fall, rise = d - c, b - a
    share = np.divide(rise, fall + rise, out=np.full(len(a), 0.5), where=d > a)
    return a + (d - a) * share


def range_labels(cuts: Floats) -> list[str]:
    """'(low, high]' for each range, with the fewest digits that keep the cuts apart and close."""
    gaps = np.diff(cuts)
    tolerance = gaps.min() / 100 if len(gaps) else np.inf
    # Large numbers, such as timestamps, keep all their whole digits and two more.
    fewest = int(np.clip(np.log10(np.abs(cuts).max(initial=1)) + 3, 6, 15))
    for digits in range(fewest, 18):
        texts = [f"{cut:.{digits}g}" for cut in cuts]
        if np.all(np.abs(np.array(texts, dtype=float) - cuts) <= tolerance):
            break
    ranges = pairwise(["-inf", *texts, "inf"])
    return [f"({low}, {high}{')' if high == 'inf' else ']'}" for low, high in ranges]
