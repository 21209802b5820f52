"""The kernel that merges neighbouring intervals by their χ²."""

import heapq

import numpy as np
from numba import njit

from softcut._types import Floats, Ints


@njit(cache=True)
def _excess(counts: Ints, left: int, right: int, critical: Floats) -> float:
    """χ² of two intervals against the class, less the critical value for their classes."""
    n_left = n_right = n_present = 0
    for label in range(counts.shape[1]):
        n_left += counts[left, label]
        n_right += counts[right, label]
    chi2 = 0.0
    for label in range(counts.shape[1]):
        total = counts[left, label] + counts[right, label]
        if total:
            imbalance = float(counts[left, label] * n_right - counts[right, label] * n_left)
            chi2 += imbalance * imbalance / total
            n_present += 1
    # Rounded, so that equal statistics tie whatever the order of their terms.
    return np.rint(1e9 * chi2 / (n_left * n_right)) / 1e9 - critical[n_present]


@njit(cache=True, nogil=True)
def merge_intervals(value_counts: Ints, gaps: Ints, critical: Floats) -> Ints:
    """The gaps that remain once every pair of neighbours exceeds its critical χ².

    The pair furthest below it merges first, and of equals the leftmost. `critical[k]` applies to a
    pair that holds k classes.
    """
    counts, interval = np.zeros((len(gaps) + 1, value_counts.shape[1]), np.int64), 0
    for value in range(len(value_counts)):
        for label in range(counts.shape[1]):
            counts[interval, label] += value_counts[value, label]
        if interval < len(gaps) and gaps[interval] == value:
            interval += 1
    # Gap g parts the interval that starts after gap `before[g]` from interval g + 1.
    before, after = np.arange(len(gaps)) - 1, np.arange(len(gaps)) + 1
    kept, excess = np.ones(len(gaps), np.bool_), np.empty(len(gaps))
    for gap in range(len(gaps)):
        excess[gap] = _excess(counts, gap, gap + 1, critical)
    heap = [(excess[gap], gap) for gap in range(len(gaps))]
    heapq.heapify(heap)
    while heap and heap[0][0] <= 0:
        noted, gap = heapq.heappop(heap)
        if not kept[gap] or noted != excess[gap]:
            continue
        kept[gap], lower, upper = False, before[gap], after[gap]
        for label in range(counts.shape[1]):
            counts[lower + 1, label] += counts[gap + 1, label]
        if lower >= 0:
            after[lower] = upper
        if upper < len(gaps):
            before[upper] = lower
        for neighbour in lower, upper:
            if 0 <= neighbour < len(gaps):
                excess[neighbour] = _excess(counts, before[neighbour] + 1, neighbour + 1, critical)
                heapq.heappush(heap, (excess[neighbour], neighbour))
    return gaps[kept]
