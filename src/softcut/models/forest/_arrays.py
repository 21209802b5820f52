"""The arrays of binary trees, of the table that they read, and of the space that they grow in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from softcut._types import Bools, Floats, Ints
from softcut.partition import Memberships

# `missing` is the left share of a row without a value. The `cut` of a boundary is the last set on
# its left.
NODE = np.dtype(
    [(name, np.float64) for name in ("cut", "half_width", "missing")]
    + [("left", np.int32), ("right", np.int32), ("column", np.int32), ("kind", np.int8)]
)
# In a sum, weight × (column `index` − centre). In a group, category `index` and its left share.
# In a leaf, class `index` and its share.
TERM = np.dtype([("weight", np.float64), ("centre", np.float64), ("index", np.int32)])
# A node that waits for its turn. It has `size` rows from `start` on, and the stack is free from
# `top` on once they are read. In a growing tree it does not exist yet, and has only a `parent`.
TASK = np.dtype(
    [(name, np.int64) for name in ("start", "size", "top", "node", "parent", "depth", "n_spent")]
)

Records = NDArray[np.void]
Rows = NDArray[np.uint32]
Random = NDArray[np.uint64]


class BinaryTrees(NamedTuple):
    """A batch of trees. Node i has the terms from `starts[i]` to `starts[i + 1]`.

    Most leaves hold one class, so they are stored once: node k is every leaf of class k alone.
    """

    roots: Ints
    nodes: Records
    starts: NDArray[np.int32]
    terms: Records

    def terms_of(self, node: int) -> Records:
        return self.terms[self.starts[node] : self.starts[node + 1]]


class Cells(NamedTuple):
    """The columns that can split a node.

    `values[column, row]` is a number, a category's code or NaN. An imprecise number also has a
    half-width in `blurs`, which is empty if there is none. A BOUNDARY column is read from `sets`.
    """

    kinds: Ints
    values: Floats
    blurs: Floats
    sets: Memberships


class Search(NamedTuple):
    n_draws: int
    min_weight: float
    max_depth: int
    # 0 tries every threshold.
    n_thresholds: int
    n_terms: int
    softness: float
    # MIN_DEGREE, or 1 to send each training row to its stronger side alone.
    min_degree: float
    # The columns whose thresholds are not blurred, as a mask and as positions.
    is_sharp: Bools
    sharp: Ints


class Stack(NamedTuple):
    """The nodes that wait, their rows, each row's degree, and its share of a left branch.

    A right child's turn comes next, so its rows go to the bottom. Left children's pile up above.
    """

    waiting: Records
    rows: Rows
    degrees: Floats
    left_shares: Floats


class Sample(NamedTuple):
    """A node's rows, or those that its splits are scored on.

    Its k-th class is `labels[k]`, and the rows of that class start at `starts[k]`.
    """

    rows: Rows
    weights: Floats
    # Each row's k, and its value in the column or sum being tried.
    classes: Rows
    values: Floats
    labels: Ints
    starts: Ints
    # Class weights: in all, on the left of a split, and of the rows without a value.
    totals: Floats
    left: Floats
    absent: Floats


class SumSpace(NamedTuple):
    # The best columns so far, which go into a sum, and their gains.
    columns: Ints
    gains: Floats
    # For those columns: their standardised values, two classes' means, the scatter within the
    # classes and then its Cholesky factor, and each one's weight in the sum.
    standardised: Floats
    means: Floats
    scatter: Floats
    direction: Floats


class SetSpace(NamedTuple):
    # The weights in each set or category, by class and in all, which are zero between uses.
    histogram: Floats
    weights: Floats
    # What the sets that a node reaches are sorted by.
    keys: Floats


class SortSpace(NamedTuple):
    """For the searches that sort: of every threshold, of boundaries, and of groups."""

    # The sorted keys, the position that each came from, and a counter for each bucket.
    keys: Floats
    order: Ints
    buckets: Ints
    # Each class's weight in each range of a column.
    histogram: Floats
    sets: SetSpace


class Space(NamedTuple):
    """With a stack and a `SortSpace`, all the memory that trees grow in. Most is never touched."""

    random: Random
    columns: Ints
    parents: Ints
    # The terms of the split being tried.
    terms: Records
    # Room for all the rows of a node, and for a sample of them.
    whole: Sample
    sample: Sample
    sums: SumSpace


def new_stack(n_rows: int, min_degree: float, n_nodes: int) -> Stack:
    size = n_rows + int(n_rows / min_degree) + 2
    rows, degrees = np.empty(size, np.uint32), np.empty(size)
    return Stack(np.empty(n_nodes + 1, TASK), rows, degrees, np.empty(n_rows))


def new_space(
    cells: Cells, n_classes: int, n_terms: int, most_sets: int, n_nodes: int, seed: np.uint64
) -> Space:
    n_columns, n_rows = cells.values.shape
    totals, left, absent = np.empty((3, n_classes))
    weights, sample_weights, values = np.empty((3, n_rows))
    labels, starts, sample_starts = np.empty((3, n_classes + 1), np.int64)
    rows, classes, sample_classes = np.empty((3, n_rows), np.uint32)
    whole = Sample(rows, weights, classes, values, labels, starts, totals, left, absent)
    return Space(
        random=np.array([seed], np.uint64),
        columns=np.arange(n_columns),
        parents=np.empty(n_nodes, np.int64),
        terms=np.zeros(max(n_terms, most_sets), TERM),
        whole=whole,
        sample=whole._replace(weights=sample_weights, classes=sample_classes, starts=sample_starts),
        sums=SumSpace(
            columns=np.empty(n_terms + 1, np.int64),
            gains=np.empty(n_terms + 1),
            standardised=np.empty((n_terms, n_rows)),
            means=np.empty((2, n_terms)),
            scatter=np.empty((n_terms, n_terms)),
            direction=np.empty(n_terms),
        ),
    )


def new_sort_space(n_rows: int, n_classes: int, most_sets: int) -> SortSpace:
    size = max(n_rows, most_sets, n_classes) + 1
    (keys, set_keys), (order, buckets) = np.empty((2, size)), np.empty((2, size), np.int64)
    sets = SetSpace(np.zeros((most_sets, n_classes)), np.zeros(most_sets), set_keys)
    return SortSpace(keys, order, buckets, np.empty(4 * size), sets)
