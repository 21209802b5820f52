"""Kernels for the averaged measure, once a candidate column is added to some terms.

It is mean_x Σ_A μ_A(x) log Σ_F μ_F(x) share(F, A, x). The share is class A's part of term F's
weight, once row x is replaced by one that divides among the classes as the whole table does, by
`prior`. So a row never vouches for itself, and is smoothed less the thinner it is spread.
If rows come in groups, every row of x's group is replaced, so none vouches for another.
Both kernels give the score of each order of the candidates' rows, and each candidate.
"""

import numpy as np

from softcut._kernels import check_signals_at, kernel
from softcut._types import Floats, Ints
from softcut.partition import Memberships
from softcut.select._terms import Terms

# So many probabilities are multiplied for one logarithm, and cannot underflow.
_FACTORS = 12
_LEAST = 1e-24
# The weight of an empty term, which is divided by.
_EMPTY = 1e-300


@kernel()
def side_by_side(cells: Memberships, columns: Ints) -> tuple[Floats, Ints]:
    """By row, the degrees in all first sets, then all second sets, and so on; and their starts."""
    starts = np.zeros(cells.n_sets[columns[0]] + 1, np.int64)
    for column in columns:
        for s in range(cells.n_sets[column]):
            starts[s + 1] += 1
    for s in range(1, len(starts)):
        starts[s] += starts[s - 1]
    degrees = np.zeros((cells.starts.shape[1] - 1, starts[-1]))
    for k, column in enumerate(columns):
        for row in range(len(degrees)):
            for entry in range(cells.starts[column, row], cells.starts[column, row + 1]):
                degrees[row, starts[cells.sets[entry]] + k] = cells.degrees[entry]
    return degrees, starts


@kernel(error_model="numpy")
def _add_shares(
    terms: Terms, degrees: Floats, order: Ints, classes: Memberships, prior: Floats, out: Floats
) -> None:
    """For each membership of a row in a class, and each candidate set: Σ_F μ_F(x) share."""
    (starts, rows, strengths), labels, belongings = terms, classes.sets, classes.degrees
    own, width = classes.starts[0], degrees.shape[1]
    weights, totals = np.empty((len(prior), width)), np.empty(width)
    last_term = np.full(len(prior), -1)
    for term in range(len(starts) - 1):
        totals[:] = _EMPTY
        for i in range(starts[term], starts[term + 1]):
            row, source = rows[i], order[rows[i]]
            for c in range(own[row], own[row + 1]):
                label, part = labels[c], strengths[i] * belongings[c]
                if last_term[label] != term:
                    last_term[label] = term
                    for s in range(width):
                        weights[label, s] = 0.0
                for s in range(width):
                    weight = part * degrees[source, s]
                    weights[label, s] += weight
                    totals[s] += weight
        for s in range(width):
            totals[s] = 1 / totals[s]
        for i in range(starts[term], starts[term + 1]):
            row, source, so_far = rows[i], order[rows[i]], strengths[i]
            for c in range(own[row], own[row + 1]):
                label, excess = labels[c], belongings[c] - prior[labels[c]]
                for s in range(width):
                    degree = so_far * degrees[source, s]
                    out[c, s] += degree * totals[s] * (weights[label, s] - degree * excess)


@kernel(nogil=True, error_model="numpy")
def dense_scores(
    terms: Terms,
    cells: Memberships,
    columns: Ints,
    orders: Ints,
    classes: Memberships,
    prior: Floats,
) -> Floats:
    """For columns of few sets, those with most first. The loops run across all their sets."""
    degrees, starts = side_by_side(cells, columns)
    scores = np.zeros((len(orders), len(columns)))
    shares = np.zeros((len(classes.sets), starts[-1]))
    expected, products = np.empty(len(columns)), np.ones(len(columns))
    for turn in range(len(orders)):
        check_signals_at(turn, len(terms.rows))
        _add_shares(terms, degrees, orders[turn], classes, prior, shares)
        for c, belonging in enumerate(classes.degrees):
            expected[:] = _LEAST
            for s in range(len(starts) - 1):
                # Unsigned, or the check for a negative index would keep the loop scalar.
                first = np.uint64(starts[s])
                for k in range(np.uint64(starts[s + 1]) - first):
                    expected[k] += shares[c, first + k]
                    shares[c, first + k] = 0.0
            if belonging == 1:
                for k in range(len(columns)):
                    products[k] *= expected[k]
            else:
                for k in range(len(columns)):
                    scores[turn, k] += belonging * np.log(expected[k])
            if (len(shares) - 1 - c) % _FACTORS == 0:
                for k in range(len(columns)):
                    scores[turn, k] += np.log(products[k])
                    products[k] = 1.0
    return scores / len(degrees)


@kernel(nogil=True, error_model="numpy")
def sparse_scores(
    terms: Terms,
    cells: Memberships,
    column: int,
    orders: Ints,
    classes: Memberships,
    prior: Floats,
    groups: Ints,
) -> Floats:
    """For one column of many sets, or for rows in groups.

    The loops visit only the sets that hold a row. A term must list its rows group by group.
    """
    (starts, rows, strengths), labels, belongings = terms, classes.sets, classes.degrees
    sets, degrees = cells.sets, cells.degrees
    own, at, n_sets = classes.starts[0], cells.starts[column], cells.n_sets[column]
    # Tally 0 is of a whole term, and tally 1 of one group's rows in it. One row needs no tally.
    weights, totals = np.empty((2, n_sets, len(prior))), np.empty((2, n_sets))
    scores = np.zeros(len(orders))
    for turn, order in enumerate(orders):
        check_signals_at(turn, len(rows))
        tallied_from, expected = np.full((2, n_sets), -1), np.full(len(labels), _LEAST)
        for term in range(len(starts) - 1):
            tally, first, end = 0, starts[term], starts[term + 1]
            while first < starts[term + 1]:
                is_alone = tally == 1 and end == first + 1
                for i in range(first + is_alone, end):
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
                for i in range(first, end if tally else first):
                    row = rows[i]
                    for entry in range(at[order[row]], at[order[row] + 1]):
                        s, degree = sets[entry], strengths[i] * degrees[entry]
                        for c in range(own[row], own[row + 1]):
                            if is_alone:
                                excess = degree * (belongings[c] - prior[labels[c]])
                            else:
                                excess = weights[1, s, labels[c]] - totals[1, s] * prior[labels[c]]
                            expected[c] += (
                                degree / totals[0, s] * (weights[0, s, labels[c]] - excess)
                            )
                first = end = end if tally else first
                while end < starts[term + 1] and groups[rows[end]] == groups[rows[first]]:
                    end += 1
                tally = 1
        for c, belonging in enumerate(belongings):
            scores[turn] += belonging * np.log(expected[c])
    return scores / orders.shape[1]
