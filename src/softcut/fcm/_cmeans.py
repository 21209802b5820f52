"""Kernels for fuzzy c-means on a line."""

import numpy as np
from numba import njit

from softcut._types import Floats

# Stands in for a squared distance of 0, on values scaled to [0, 1].
_NEAR = 1e-200


@njit(cache=True, nogil=True, error_model="numpy")
def memberships(values: Floats, centres: Floats, m: float, out: Floats) -> None:
    """out[k, i] ∝ |values[i] − centres[k]|^(−2 / (m − 1)), summing to 1 over k."""
    nearest, total = np.full(len(values), np.inf), np.zeros(len(values))
    for k in range(len(centres)):
        for i in range(len(values)):
            out[k, i] = (values[i] - centres[k]) ** 2 + _NEAR
            nearest[i] = min(nearest[i], out[k, i])
    for k in range(len(centres)):
        # Relative to the nearest centre, so that no power overflows as m nears 1.
        for i in range(len(values)):
            out[k, i] = nearest[i] / out[k, i]
        if m != 2:
            for i in range(len(values)):
                out[k, i] **= 1 / (m - 1)
        for i in range(len(values)):
            total[i] += out[k, i]
    for k in range(len(centres)):
        for i in range(len(values)):
            out[k, i] /= total[i]


@njit(cache=True, nogil=True, error_model="numpy")
def find_centres(
    values: Floats, counts: Floats, start: Floats, m: float, tol: float, max_iter: int
) -> tuple[Floats, int]:
    """The centres, each Σ u^m x / Σ u^m, once none moves by more than `tol`; and the rounds."""
    centres, degrees = start.copy(), np.empty((len(start), len(values)))
    for done in range(1, max_iter + 1):
        memberships(values, centres, m, degrees)
        moved = 0.0
        for k in range(len(centres)):
            if m != 2:
                for i in range(len(values)):
                    degrees[k, i] **= m / 2
            weight = moment = 0.0
            for i in range(len(values)):
                pull = counts[i] * degrees[k, i] * degrees[k, i]
                weight += pull
                moment += pull * values[i]
            if weight > 0:
                moved = max(moved, abs(moment / weight - centres[k]))
                centres[k] = moment / weight
        if moved <= tol:
            return centres, done
    return centres, max_iter
