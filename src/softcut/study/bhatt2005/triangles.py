"""The ways to read "c-means, then a triangle from each cluster's convex hull"."""

from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from softcut._types import Bools, Data, Floats, Seed
from softcut.fuzzify import FCMFuzzifier
from softcut.inputs import as_frame, check_choice, make_generator, read_table
from softcut.partition import Partition

_MOST_ROUNDS, _LEAST_CHANGE = 300, 1e-5


class Triangles(FCMFuzzifier):
    """With its defaults, these are the sets of `FCMFuzzifier(shape="hull", robust=False)`.

    `clusters` is "by_column", or "joint" or "joint_scaled" for one clustering of all the numeric
    columns, which is projected on each. A row is in the hull of its strongest cluster, and of any
    in which it has `hull_level`. Without `open_ends`, the outer sets end at the training rows too.
    """

    def __init__(
        self,
        *,
        n_sets: int = 3,
        m: float = 2.0,
        robust: bool = False,
        tol: float = 1e-6,
        max_iter: int = 1000,
        clusters: str = "by_column",
        shape: str = "hull",
        hull_level: float = 0.2,
        open_ends: bool = True,
        random_state: Seed = None,
    ) -> None:
        super().__init__(n_sets=n_sets, m=m, robust=robust, shape=shape, hull_level=hull_level)
        self.tol, self.max_iter = tol, max_iter
        self.clusters = clusters
        self.open_ends = open_ends
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("clusters", self.clusters, ("by_column", "joint", "joint_scaled"))
        check_choice("open_ends", self.open_ends, (False, True))

    def fit(self, X: Data, y: Data = None) -> Self:
        super().fit(X, y)
        columns = [j for j, centres in enumerate(self.centres_) if len(centres) > 1]
        values = read_table(as_frame(X), self.columns_).values[columns].T
        if np.isnan(values).any():
            raise ValueError("The paper's triangles need a table without missing numbers.")
        joint = None
        if self.clusters != "by_column" and len(columns) > 1:
            scale = np.ptp(values, axis=0) if self.clusters == "joint_scaled" else 1
            joint = c_means(values / scale, self.n_sets, make_generator(self.random_state), self.m)
        sets: list[Floats | None] = [None] * len(self.centres_)
        for j, x in zip(columns, values.T, strict=True):
            if joint is None:
                shares = memberships(x[:, None], self.centres_[j][:, None], self.m)
            else:
                peaks = _centres(joint, x[:, None], self.m).ravel()
                shares = joint[np.argsort(peaks, kind="stable")]
                self.centres_[j] = np.sort(peaks)
            sets[j] = self._corners(x, self.centres_[j], shares)
        names, categories = self.columns_.names, self.columns_.categories
        self.partition_ = Partition(sets, names=names, categories=categories)
        return self

    def _corners(self, x: Floats, peaks: Floats, shares: Floats) -> Floats:
        if self.shape == "neighbours":
            left, right = np.append(x.min(), peaks[:-1]), np.append(peaks[1:], x.max())
        else:
            inside: Bools = shares >= np.minimum(self.hull_level, shares.max(axis=0))
            left = np.where(inside, x, np.inf).min(axis=1)
            right = np.where(inside, x, -np.inf).max(axis=1)
        corners = np.column_stack([np.minimum(left, peaks), peaks, peaks, np.maximum(right, peaks)])
        if self.open_ends:
            corners[0, :2], corners[-1, 2:] = -np.inf, np.inf
        return corners


def c_means(points: Floats, n_clusters: int, rng: np.random.Generator, m: float = 2) -> Floats:
    """The memberships, from a random start, of shape (n_clusters, n_points)."""
    shares = rng.dirichlet(np.ones(n_clusters), len(points)).T
    for _ in range(_MOST_ROUNDS):
        before, shares = shares, memberships(points, _centres(shares, points, m), m)
        if np.abs(shares - before).max() < _LEAST_CHANGE:
            break
    return shares


def memberships(points: Floats, centres: Floats, m: float = 2) -> Floats:
    closeness = 1 / (cdist(centres, points, "sqeuclidean") + 1e-140)
    if m != 2:  # relative to the nearest centre, so that the power cannot overflow
        closeness = (closeness / closeness.max(axis=0)) ** (1 / (m - 1))
    return closeness / closeness.sum(axis=0)


def _centres(shares: Floats, points: Floats, m: float) -> Floats:
    weights = shares**m
    return weights @ points / weights.sum(axis=1, keepdims=True)
