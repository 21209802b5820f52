"""What the weights of rows, and copies of a row, mean to a tree."""

from typing import NamedTuple

import numpy as np

from softcut._types import Floats, Ints

# Columns that allow more combinations than this for each distinct row seldom repeat one by chance.
_MOST_COMBINATIONS = 30
# A few rows that are much repeated, such as all zeros, say nothing about the rest of their class.
_HEAVIEST = 0.9


class Observations(NamedTuple):
    """The rows that were observed apart, and the weight of each together with its copies."""

    rows: Ints
    weights: Floats
    merged: bool


def in_rows(weights: Floats) -> Floats:
    """Weights as numbers of rows. Ones that sum to 1, as in boosting, would allow no split."""
    largest = weights.max()
    relative = weights / largest
    # Anything lighter would vanish from the sums, and anything heavier overflow their squares.
    relative[relative < 1e-100] = 0.0
    mean = relative[relative > 0].mean()
    if largest * mean < 1 or largest > 1e100:
        return relative / mean
    return np.where(relative > 0, weights, 0.0)


def observations(values: Floats, labels: Ints, weights: Floats, *, merge: bool) -> Observations:
    """Copies are merged, unless the columns have so few values that equal rows are natural."""
    rows = np.flatnonzero(weights)
    apart = Observations(rows, weights[rows], merged=False)
    if not merge:
        return apart
    records = np.empty((len(rows), len(values) + 1))
    records[:, :-1], records[:, -1] = values[:, rows].T, labels[rows]
    as_bytes = records.view(f"V{records[0].nbytes}").ravel()
    _, first, copy_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    records.sort(axis=0)
    n_values = 1 + (records[1:, :-1] > records[:-1, :-1]).sum(axis=0)
    if np.sort(n_values)[-2:].prod() <= min(weights.sum(), _MOST_COMBINATIONS * len(first)):
        return apart
    return Observations(rows[first], np.bincount(copy_of, weights[rows]).astype(float), True)


def class_factors(seen: Observations, labels: Ints, n_classes: int) -> Floats:
    """Each class's mean weight for an observation, over that of the lightest class or over 1."""
    means, labels = np.full(n_classes, np.nan), labels[seen.rows]
    for label in np.unique(labels):
        weights = seen.weights[labels == label]
        means[label] = np.minimum(weights, np.quantile(weights, _HEAVIEST, method="lower")).mean()
    return np.nan_to_num(means / max(np.nanmin(means), 1), nan=1.0)
