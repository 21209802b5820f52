"""The arrays of a binary tree, of the table that it reads, and of the space that it grows in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from softcut._types import Bools, Floats, Ints
from softcut.partition import Memberships

# `left` is 0 in a leaf, and the right child follows the left one. `missing` is the left share of
# a row without a value. The `cut` of a boundary is the last set on its left.
NODE = np.dtype(
    [(name, np.int32) for name in ("left", "parent", "kind", "column", "first_term", "n_terms")]
    + [(name, np.float64) for name in ("cut", "half_width", "missing")]
)
# In a sum, weight × (column `index` − centre). In a group, category `index` and its left share.
TERM = np.dtype([("index", np.int64), ("weight", np.float64), ("centre", np.float64)])

Records = NDArray[np.void]
Rows = NDArray[np.uint32]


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
    # 0 tries every threshold.
    n_thresholds: int
    n_terms: int
    softness: float
    min_weight: float
    max_depth: int
    # MIN_DEGREE, or 1 to send each training row to its stronger side alone.
    min_degree: float
    # The columns whose thresholds are not blurred, as a mask and as positions.
    is_sharp: Bools
    sharp: Ints
    # The weights of each class were divided by this. A node stops by its undivided weight.
    class_factors: Floats


class BinaryTree(NamedTuple):
    """Node 0 is the root. `shares` holds class weights while the tree grows, and then shares."""

    nodes: Records
    terms: Records
    shares: Floats


class Sample(NamedTuple):
    """The rows on which a node's splits are scored. Those of its k-th class start at starts[k]."""

    rows: Rows
    weights: Floats
    starts: Ints
    totals: Floats


class Scratch(NamedTuple):
    random: NDArray[np.uint64]
    columns: Ints
    # The cells read since the last look for Ctrl-C, and the flag by which another thread tells it.
    n_read: Ints
    stop: Bools
    # The split being tried and the best so far, and the terms of each.
    splits: Records
    terms: Records
    # Class weights: on the left of a split, and of the rows without a value.
    left: Floats
    absent: Floats
    # The sample's values in the column or sum being tried.
    line: Floats
    # Each of a node's rows' share of the left branch.
    left_shares: Floats
    # The best columns so far, which go into a sum, and their gains.
    chosen: Ints
    chosen_gains: Floats
    # For those columns: their standardised values, two classes' means, the scatter within the
    # classes and then its Cholesky factor, and each one's weight in the sum.
    standardised: Floats
    means: Floats
    scatter: Floats
    direction: Floats
    # For sorting.
    order: Ints
    spare: Ints
    classes: Ints
    # The weights in each set or category, which are zero between uses.
    histogram: Floats
    set_weights: Floats
    reached: Ints
    # For each set or category: what it is sorted by, and whether it goes left.
    set_keys: Floats
    goes_left: Bools


class Stack(NamedTuple):
    """The nodes that wait to be split, their rows in order of class, and each row's degree."""

    waiting: Ints
    rows: Rows
    degrees: Floats


def new_stack(n_parts: int) -> Stack:
    return Stack(np.empty((n_parts, 5), np.int64), np.empty(n_parts, np.uint32), np.empty(n_parts))


def workspace(
    n_rows: int, n_columns: int, n_classes: int, most_sets: int, search: Search, stop: Bools
) -> tuple[Stack, Sample, Scratch]:
    """All the memory that `grow_trees` works in. Most of it is never touched."""
    n_parts, n_terms = int(n_rows / search.min_degree) + 2, search.n_terms
    size = max(n_rows, most_sets) + 1
    sample = Sample(
        rows=np.empty(size, np.uint32),
        weights=np.empty(size),
        starts=np.empty(n_classes + 1, np.int64),
        totals=np.empty(n_classes),
    )
    scratch = Scratch(
        random=np.zeros(1, np.uint64),
        columns=np.arange(n_columns),
        n_read=np.zeros(1, np.int64),
        stop=stop,
        splits=np.zeros(2, NODE),
        terms=np.zeros((2, max(n_terms, most_sets)), TERM),
        left=np.empty(n_classes),
        absent=np.empty(n_classes),
        line=np.empty(size),
        left_shares=np.empty(size),
        chosen=np.empty(n_terms + 1, np.int64),
        chosen_gains=np.empty(n_terms + 1),
        standardised=np.empty((n_terms, size)),
        means=np.empty((2, n_terms)),
        scatter=np.empty((n_terms, n_terms)),
        direction=np.empty(n_terms),
        order=np.empty(size, np.int64),
        spare=np.empty(size, np.int64),
        classes=np.empty(size, np.int64),
        histogram=np.zeros((most_sets, n_classes)),
        set_weights=np.zeros(most_sets),
        reached=np.empty(most_sets + 1, np.int64),
        set_keys=np.empty(most_sets),
        goes_left=np.empty(most_sets, np.bool_),
    )
    return new_stack(n_parts), sample, scratch
