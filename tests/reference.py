"""Slow, obvious versions of what the kernels compute, and random inputs for them."""

from itertools import pairwise

import numpy as np
import pandas as pd

from softcut import FuzzyNumber, Partition


def trapezoid(x, corners):
    a, b, c, d = corners
    x = np.asarray(x, dtype=float)
    rising = (x - a) / (b - a) if a < b else x >= a
    falling = (d - x) / (d - c) if c < d else x <= d
    return np.clip(np.minimum(rising, falling), 0.0, 1.0)


def entropy(counts):
    counts = np.asarray(counts, dtype=float).ravel()
    shares = counts[counts > 0] / counts.sum()
    return -(shares * np.log(shares)).sum()


def class_weights(y, weights, n_classes):
    return np.bincount(y, weights, n_classes)


def gain(memberships, y, weights):
    """Information gain among the known rows, times their weight, in nats."""
    known = ~np.isnan(memberships[:, 0])
    n_classes = y.max() + 1
    branches = [class_weights(y[known], (weights * m)[known], n_classes) for m in memberships.T]
    parent = sum(branches)
    return parent.sum() * entropy(parent) - sum(b.sum() * entropy(b) for b in branches)


def by_column(partition, X):
    """The membership matrix of each column."""
    memberships = partition.memberships(X)
    return [memberships[:, start:end] for start, end in pairwise(partition.offsets)]


def fitness(partition, X, y, weights):
    """Σ I / Σ H from the joint distribution of set and class, as the paper defines it."""
    information = joint_entropy = 0.0
    for memberships in by_column(partition, X):
        known = ~np.isnan(memberships[:, 0])
        joint = np.array(
            [class_weights(y[known], (weights * m)[known], y.max() + 1) for m in memberships.T]
        )
        mutual = entropy(joint.sum(axis=0)) + entropy(joint.sum(axis=1)) - entropy(joint)
        information += joint.sum() * mutual
        joint_entropy += joint.sum() * entropy(joint)
    return information / joint_entropy


def messy_table(seed, n_rows=60, imprecise=False):
    """Three numeric columns and a nominal one, with ties and missing values, and three classes."""
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=n_rows)
    X = pd.DataFrame((rng.normal(size=(n_rows, 3)) + y[:, None] * [1, 0.5, 0]).round(1))
    X.columns = ["a", "b", "c"]
    X["colour"] = np.array(["red", "green", "blue"])[(y + (rng.random(n_rows) < 0.5)) % 3]
    X = X.mask(rng.random(X.shape) < 0.1)
    if imprecise:
        X["a"] = [
            x if np.isnan(x) or row % 2 else FuzzyNumber(x - 0.6, x - 0.1, x, x + 0.3)
            for row, x in enumerate(X["a"])
        ]
    return X, y


def messy_partition():
    return Partition.from_cuts(
        [[0, 1, 2, 9], [0.5], [-1, 0.3], []],
        half_widths=[[0.3, 0.5, 0.1, 1], [0.8], [0, 0.2], []],
        names=["a", "b", "c", "colour"],
        categories=[None, None, None, ["blue", "green", "red"]],
    )


def small_table(seed, n_rows=40, n_columns=3):
    """Few distinct values, so that rows tie and contradict each other, and some missing ones."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(n_rows) % rng.integers(2, 5)
    signal = y[:, None] * rng.random(n_columns) * 3
    X = (signal + rng.normal(0, rng.uniform(0.5, 3), (n_rows, n_columns))).round()
    return np.where(rng.random(X.shape) < 0.08 * (seed % 2), np.nan, X), y


def midpoints(x):
    distinct = np.unique(x[~np.isnan(x)])
    return ((distinct[:-1] + distinct[1:]) / 2).tolist()


def bins(x, cuts):
    return np.where(np.isnan(x), -1, np.searchsorted(sorted(cuts), x))


def bin_counts(x, y, cuts):
    """The class counts of each bin."""
    codes = bins(x, cuts)
    return np.array([np.bincount(y[codes == b], None, y.max() + 1) for b in range(len(cuts) + 1)])


def cells(X, y, cuts):
    """The labels of each group of rows that agree in every bin."""
    groups = {}
    for row, label in enumerate(y):
        key = tuple(int(bins(X[row, j], each)) for j, each in enumerate(cuts))
        groups.setdefault(key, []).append(label)
    return list(groups.values())


def positive(X, y, cuts, percent=0):
    """The rows in cells whose minority is at most this percentage."""
    return sum(
        len(labels)
        for labels in cells(X, y, cuts)
        if 100 * (len(labels) - max(np.bincount(labels))) <= percent * len(labels)
    )


def chi2(pair):
    pair = pair[:, pair.sum(axis=0) > 0]
    expected = np.outer(pair.sum(axis=1), pair.sum(axis=0)) / pair.sum()
    return ((pair - expected) ** 2 / expected).sum()


def merge_by_chi2(x, y, cuts, critical):
    """`critical` takes the number of classes in a pair."""
    cuts = list(cuts)
    while cuts:
        counts = bin_counts(x, y, cuts)
        pairs = [counts[i : i + 2] for i in range(len(cuts))]
        excess = [round(chi2(p), 9) - critical(np.count_nonzero(p.sum(axis=0))) for p in pairs]
        if min(excess) > 0:
            break
        del cuts[np.argmin(excess)]
    return cuts


def as_lists(cuts):
    return [np.asarray(each).tolist() for each in cuts]
