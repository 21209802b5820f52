"""Kernels over the compact domain: only the terms that hold a row, and only those rows.

A term takes one set from each chosen column.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from softcut._types import Floats, Ints
from softcut.partition._memberships import Memberships


class Terms(NamedTuple):
    """Term t spans `starts[t]` to `starts[t + 1]` in `rows` and `degrees`."""

    starts: Ints
    rows: Ints
    degrees: Floats


def whole_table(n_rows: int) -> Terms:
    """The one term of no columns."""
    return Terms(np.array([0, n_rows]), np.arange(n_rows), np.ones(n_rows))


@njit(cache=True, nogil=True)
def extension_sizes(terms: Terms, cells: Memberships, columns: Ints) -> Ints:
    """For each of `columns`, the pairs of a term and a row that there are once it is added."""
    n_terms = np.zeros(cells.starts.shape[1] - 1, np.int64)
    for row in terms.rows:
        n_terms[row] += 1
    sizes = np.zeros(len(columns), np.int64)
    for k, column in enumerate(columns):
        for row in range(len(n_terms)):
            sizes[k] += n_terms[row] * (cells.starts[column, row + 1] - cells.starts[column, row])
    return sizes


@njit(cache=True, nogil=True)
def extend(
    terms: Terms, cells: Memberships, column: int, size: int, product: bool
) -> tuple[Terms, Ints]:
    """Split each term by the sets of `column`, under the product or the minimum.

    Also returns each new term's origin: its parent times the number of sets, plus its set.
    """
    at, n_sets = cells.starts[column], cells.n_sets[column]
    starts, origins = np.zeros(size + 1, np.int64), np.empty(size, np.int64)
    rows, degrees = np.empty(size, np.int64), np.empty(size)
    cursors, reached = np.zeros(n_sets, np.int64), np.empty(n_sets + 1, np.int64)
    n_terms = 0
    for term in range(len(terms.starts) - 1):
        n_reached = 0
        for i in range(terms.starts[term], terms.starts[term + 1]):
            for entry in range(at[terms.rows[i]], at[terms.rows[i] + 1]):
                reached[n_reached] = cells.sets[entry]
                n_reached += cursors[cells.sets[entry]] == 0
                cursors[cells.sets[entry]] += 1
        for k in range(n_reached):
            starts[n_terms + 1] = starts[n_terms] + cursors[reached[k]]
            cursors[reached[k]], origins[n_terms] = starts[n_terms], term * n_sets + reached[k]
            n_terms += 1
        for i in range(terms.starts[term], terms.starts[term + 1]):
            for entry in range(at[terms.rows[i]], at[terms.rows[i] + 1]):
                place, old, new = cursors[cells.sets[entry]], terms.degrees[i], cells.degrees[entry]
                rows[place], degrees[place] = terms.rows[i], old * new if product else min(old, new)
                cursors[cells.sets[entry]] += 1
        for k in range(n_reached):
            cursors[reached[k]] = 0
    return Terms(starts[: n_terms + 1].copy(), rows, degrees), origins[:n_terms].copy()


@njit(cache=True, nogil=True, fastmath={"nnan", "nsz"})
def dependencies(terms: Terms, cells: Memberships, columns: Ints, classes: Floats) -> Floats:
    """γ once each of `columns` is added. `classes[x, A]` is μ_A(x).

    γ = mean_x max_F min(μ_F(x), max_A lower(F, A)), with lower(F, A) = min_x max(1 − μ_F, μ_A).
    """
    n_rows, n_classes = classes.shape
    result, positive = np.empty(len(columns)), np.empty(n_rows)
    for k, column in enumerate(columns):
        at, n_sets = cells.starts[column], cells.n_sets[column]
        lower, certainty = np.ones((n_sets, n_classes)), np.empty(n_sets)
        last_term, reached = np.full(n_sets, -1), np.empty(n_sets + 1, np.int64)
        positive[:] = 0.0
        for term in range(len(terms.starts) - 1):
            n_reached = 0
            for i in range(terms.starts[term], terms.starts[term + 1]):
                row = terms.rows[i]
                for entry in range(at[row], at[row + 1]):
                    s, outside = cells.sets[entry], 1 - min(terms.degrees[i], cells.degrees[entry])
                    reached[n_reached] = s
                    n_reached += last_term[s] != term
                    last_term[s] = term
                    for label in range(n_classes):
                        lower[s, label] = min(lower[s, label], max(outside, classes[row, label]))
            for position in range(n_reached):
                s, best = reached[position], 0.0
                for label in range(n_classes):
                    best = max(best, lower[s, label])
                    lower[s, label] = 1.0
                certainty[s] = best
            for i in range(terms.starts[term], terms.starts[term + 1]):
                row = terms.rows[i]
                for entry in range(at[row], at[row + 1]):
                    degree = min(terms.degrees[i], cells.degrees[entry])
                    positive[row] = max(positive[row], min(degree, certainty[cells.sets[entry]]))
        total = 0.0
        for row in range(n_rows):
            total += positive[row]
        result[k] = total / n_rows
    return result
