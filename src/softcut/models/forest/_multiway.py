"""Kernels that grow a fuzzy tree with one branch per set."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from softcut._kernels import check_signals, kernel
from softcut._types import Bools, Floats, Ints
from softcut.partition import Memberships

# Children are stored side by side, by ascending `branch`: the set that leads to them. A set that
# no known training value reached has no node.
NODE = np.dtype([(field, np.int32) for field in ("column", "branch", "first_child", "n_children")])
# The fields of a node that waits to be split: its rows are a slice of the row stack.
_NODE, _START, _END, _DEPTH = range(4)
# Gains that differ by less than this share of the node's weight are a tie.
_TIE = 1e-10


# These allocate nothing, so they need not count references to their arrays, which is slow.
_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True}
_inner = kernel(forceinline=True, **_OPTIONS)


class Tree(NamedTuple):
    """Node 0 is the root. `importances` is each column's summed gain."""

    nodes: NDArray[np.void]
    shares: Floats
    importances: Floats


class Limits(NamedTuple):
    n_draws: int
    min_weight: float
    max_depth: int


class _Tally(NamedTuple):
    """Scratch space for the class weights of the sets that a node's rows reach."""

    counts: Floats
    n_rows: Ints
    reached: Ints
    missing: Floats


@kernel()
def _with_room(array: NDArray[Any], size: int) -> NDArray[Any]:
    larger = np.zeros((2 * size,) + array.shape[1:], array.dtype)  # noqa: RUF005
    source, target = array.reshape(-1), larger.reshape(-1)
    for i in range(len(source)):
        target[i] = source[i]
    return larger


@_inner
def _xlogx(x: float) -> float:
    return x * np.log(x) if x > 0 and x != 1 else 0.0


@_inner
def _count(
    cells: Memberships, column: int, labels: Ints, rows: Ints, weights: Floats, tally: _Tally
) -> tuple[int, int]:
    """Fill the tally, and return the numbers of sets reached and of rows without a value."""
    n_reached = n_missing = 0
    tally.missing[:] = 0.0
    starts = cells.starts[column]
    # Unsigned positions spare the test for a negative index.
    for i in range(len(rows)):
        row, weight = np.uint64(rows[i]), weights[i]
        first, last = np.uint64(starts[row]), np.uint64(starts[row + np.uint64(1)])
        label = np.uint64(labels[row])
        if first == last:
            tally.missing[label] += weight
            n_missing += 1
        for entry in range(first, last):
            branch = np.uint64(cells.sets[entry])
            tally.reached[np.uint64(n_reached)] = branch
            n_reached += tally.n_rows[branch] == 0
            tally.n_rows[branch] += 1
            tally.counts[branch, label] += weight * cells.degrees[entry]
    return n_reached, n_missing


@_inner
def _take_gain(tally: _Tally, n_reached: int, known: Floats) -> float:
    """The information gain among the known rows, times their weight. Empties the tally."""
    gain = 0.0
    known[:] = 0.0
    for position in range(n_reached):
        branch = tally.reached[position]
        total = largest = 0.0
        for label in range(len(known)):
            total += tally.counts[branch, label]
            largest = max(largest, tally.counts[branch, label])
        for label in range(len(known)):
            if largest < total:
                gain += _xlogx(tally.counts[branch, label])
            known[label] += tally.counts[branch, label]
            tally.counts[branch, label] = 0.0
        if largest < total:
            gain -= _xlogx(total)
        tally.n_rows[branch] = 0
    for count in known:
        gain -= _xlogx(count)
    return gain + _xlogx(known.sum())


@_inner
def _sort(branches: Ints) -> None:
    """Shell sort. A node has few branches, and NumPy's sort would allocate each time."""
    gap = len(branches)
    while gap > 1:
        gap = gap // 3 + 1
        for i in range(gap, len(branches)):
            branch, place = branches[i], i
            while place >= gap and branches[place - gap] > branch:
                branches[place] = branches[place - gap]
                place -= gap
            branches[place] = branch


@_inner
def _can_split(counts: Floats, depth: int, limits: Limits) -> bool:
    weight, n_present = 0.0, 0
    for count in counts:
        weight += count
        n_present += count > 0
    return n_present > 1 and weight >= limits.min_weight * (1 - _TIE) and depth < limits.max_depth


@kernel(nogil=True)
def grow_tree(
    cells: Memberships,
    labels: Ints,
    n_classes: int,
    row_weights: Floats,
    limits: Limits,
    rng: np.random.Generator,
    stop: Bools,
) -> Tree:
    """Grow depth first. A row's weight in a child is its weight in the parent times its share.

    `limits.max_depth` must not exceed the number of columns, since each is used once on a path.
    """
    n_columns, most_sets = len(cells.n_sets), 1
    for n_sets in cells.n_sets:
        most_sets = max(most_sets, n_sets)
    tally = _Tally(
        np.zeros((most_sets, n_classes)),
        np.zeros(most_sets, np.int64),
        np.zeros(most_sets + 1, np.int64),
        np.zeros(n_classes),
    )
    known, cursors = np.zeros(n_classes), np.zeros(most_sets, np.int64)
    importances = np.zeros(n_columns)
    # The columns used on the path to a node of depth d are columns[:d].
    columns = np.arange(n_columns)

    rows = np.flatnonzero(row_weights)
    weights = row_weights[rows]
    nodes, counts = np.zeros(len(rows), NODE), np.zeros((len(rows), n_classes))
    for row in rows:
        counts[0, labels[row]] += row_weights[row]
    waiting = np.zeros((16, 4), np.int64)
    waiting[0, _END] = len(rows)
    n_read, n_nodes, n_waiting = 0, 1, int(_can_split(counts[0], 0, limits))

    while n_waiting:
        n_waiting -= 1
        node, start, end, depth = waiting[n_waiting]
        node_rows, node_weights = rows[start:end], weights[start:end]
        best, best_gain, tie = -1, -np.inf, _TIE * counts[node].sum()
        # Columns come in random order, so keeping the first of equals breaks ties at random.
        for slot in range(depth, min(depth + limits.n_draws, n_columns)):
            drawn = slot + int(rng.random() * (n_columns - slot))
            columns[slot], columns[drawn] = columns[drawn], columns[slot]
            n_reached, _ = _count(cells, columns[slot], labels, node_rows, node_weights, tally)
            gain = _take_gain(tally, n_reached, known)
            n_read += end - start
            if n_read > 2**20:
                n_read = 0
                check_signals()
                if stop[0]:
                    raise InterruptedError
            if n_reached and gain > best_gain + tie:
                best, best_gain = slot, gain
        if best < 0:
            continue
        column = columns[best]
        columns[best], columns[depth] = columns[depth], column
        if best_gain > tie:
            importances[column] += best_gain

        n_reached, n_missing = _count(cells, column, labels, node_rows, node_weights, tally)
        branches = tally.reached[:n_reached]
        _sort(branches)
        if n_nodes + n_reached > len(nodes):
            nodes = _with_room(nodes, n_nodes + n_reached)
            counts = _with_room(counts, n_nodes + n_reached)
        if n_waiting + n_reached > len(waiting):
            waiting = _with_room(waiting, n_waiting + n_reached)
        nodes[node]["column"], nodes[node]["first_child"] = column, n_nodes
        nodes[node]["n_children"] = n_reached
        equal_share, top, first_waiting = 1 / cells.n_sets[column], end, n_waiting
        for branch in branches:
            nodes[n_nodes]["branch"] = branch
            for label in range(n_classes):
                missing = tally.missing[label] * equal_share
                counts[n_nodes, label] = tally.counts[branch, label] + missing
                tally.counts[branch, label] = 0.0
            cursors[branch] = -1
            if _can_split(counts[n_nodes], depth + 1, limits):
                cursors[branch] = top
                waiting[n_waiting, _NODE], waiting[n_waiting, _START] = n_nodes, top
                top += tally.n_rows[branch] + n_missing
                waiting[n_waiting, _END], waiting[n_waiting, _DEPTH] = top, depth + 1
                n_waiting += 1
            tally.n_rows[branch] = 0
            n_nodes += 1

        # Everything above `end` on the row stack belongs to finished nodes.
        if top > len(rows):
            rows, weights = _with_room(rows, top), _with_room(weights, top)
        for i in range(start, end):
            row = rows[i]
            first, last = cells.starts[column, row], cells.starts[column, row + 1]
            for entry in range(first, last):
                place = cursors[cells.sets[entry]]
                if place >= 0:
                    rows[place], weights[place] = row, weights[i] * cells.degrees[entry]
                    cursors[cells.sets[entry]] += 1
            if first == last:
                for child in range(first_waiting, n_waiting):
                    branch = nodes[waiting[child, _NODE]]["branch"]
                    rows[cursors[branch]], weights[cursors[branch]] = row, weights[i] * equal_share
                    cursors[branch] += 1

    shares = np.empty((n_nodes, n_classes))
    for node in range(n_nodes):
        total = counts[node].sum()
        for label in range(n_classes):
            shares[node, label] = counts[node, label] / total
    return Tree(nodes[:n_nodes].copy(), shares, importances)


@kernel(nogil=True)
def grow_bootstrap_trees(
    cells: Memberships,
    labels: Ints,
    n_classes: int,
    row_weights: Floats,
    n_trees: int,
    limits: Limits,
    rng: np.random.Generator,
    stop: Bools,
) -> tuple[list[Tree], NDArray[np.bool_]]:
    """The trees, and for each a mask of the rows that its sample left out."""
    trees, left_out = [], np.ones((n_trees, len(labels)), np.bool_)
    rows = np.flatnonzero(row_weights)
    for tree in range(n_trees):
        weights = np.zeros(len(labels))
        for _ in range(len(rows)):
            row = rows[int(rng.random() * len(rows))]
            weights[row] += row_weights[row]
            left_out[tree, row] = False
        trees.append(grow_tree(cells, labels, n_classes, weights, limits, rng, stop))
    check_signals()
    return trees, left_out
