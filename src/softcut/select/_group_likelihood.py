"""The kernel for the averaged measure where rows come in groups.

As in `_likelihood`, but every row of x's group is replaced by one that divides by `prior`. So no
row vouches for another of its group.
"""

import numpy as np

from softcut._kernels import check_signals, kernel
from softcut._types import Floats, Ints
from softcut.partition import Memberships
from softcut.select._terms import LONG_PASS, Terms

_LEAST = 1e-24
_EMPTY = 1e-300


@kernel(nogil=True, error_model="numpy")
def group_scores(
    terms: Terms,
    cells: Memberships,
    column: int,
    orders: Ints,
    classes: Memberships,
    prior: Floats,
    groups: Ints,
) -> Floats:
    """One column's score in each order of its rows. A term must list its rows group by group."""
    (starts, rows, strengths), labels, belongings = terms, classes.sets, classes.degrees
    sets, degrees = cells.sets, cells.degrees
    own, at, n_sets = classes.starts[0], cells.starts[column], cells.n_sets[column]
    # Tally 0 is of a whole term, and tally 1 of one group's rows in it.
    weights, totals = np.empty((2, n_sets, len(prior))), np.empty((2, n_sets))
    scores = np.zeros(len(orders))
    for turn, order in enumerate(orders):
        if len(rows) > LONG_PASS:
            check_signals()
        tallied_from, expected = np.full((2, n_sets), -1), np.full(len(labels), _LEAST)
        for term in range(len(starts) - 1):
            tally, first, end = 0, starts[term], starts[term + 1]
            while first < starts[term + 1]:
                for i in range(first, end):
                    row = rows[i]
                    for entry in range(at[order[row]], at[order[row] + 1]):
                        s, degree = sets[entry], strengths[i] * degrees[entry]
                        if tallied_from[tally, s] != first:
                            tallied_from[tally, s], totals[tally, s] = first, _EMPTY
                            for label in range(len(prior)):
                                weights[tally, s, label] = 0.0
                        totals[tally, s] += degree
                        for c in range(own[row], own[row + 1]):
                            weights[tally, s, labels[c]] += degree * belongings[c]
                if tally == 1:
                    for i in range(first, end):
                        row = rows[i]
                        for entry in range(at[order[row]], at[order[row] + 1]):
                            s = sets[entry]
                            part = strengths[i] * degrees[entry] / totals[0, s]
                            for c in range(own[row], own[row + 1]):
                                others = weights[0, s, labels[c]] - weights[1, s, labels[c]]
                                expected[c] += part * (others + totals[1, s] * prior[labels[c]])
                    first = end
                tally, end = 1, first
                while end < starts[term + 1] and groups[rows[end]] == groups[rows[first]]:
                    end += 1
        for c, belonging in enumerate(belongings):
            scores[turn] += belonging * np.log(expected[c])
    return scores / orders.shape[1]
