"""Kernels that grow trees of binary fuzzy splits. The method is ours."""

import numpy as np

from softcut._kernels import ZERO, entry_kernel, inner_kernel
from softcut._types import Floats, Ints
from softcut.models.forest._arrays import (
    BinaryTrees,
    Cells,
    Classes,
    Random,
    Records,
    Rows,
    Sample,
    Search,
    SortSpace,
    Space,
    Stack,
    SumSpace,
)
from softcut.models.forest._routing import (
    BOUNDARY,
    GROUP,
    LEAF,
    NUMBER,
    SUM,
    divide,
    find_left_shares,
)
from softcut.models.forest._splits import (
    TIE,
    discriminant,
    tally_sets,
    try_sets,
    try_thresholds,
    uniform,
)
from softcut.models.forest._threads import Watch, count_reads

# A node is a leaf if no more weight than this is outside its top class.
_MIN_MINORITY = 0.5
# A random search scores a large node's splits on about this many of its rows.
_SAMPLE = 256


@inner_kernel()
def _weigh(
    rows: Rows, degrees: Floats, labels: Ints, row_weights: Floats, room: Classes
) -> Classes:
    present, starts, totals = room
    k, label, total, starts[0] = 0, labels[rows[0]], 0.0, 0
    for i in range(len(rows)):
        if labels[rows[i]] != label:
            present[k], totals[k], starts[k + 1] = label, total, i
            k, label, total = k + 1, labels[rows[i]], 0.0
        total += row_weights[rows[i]] * degrees[i]
    present[k], totals[k], starts[k + 1] = label, total, len(rows)
    return Classes(present, starts, totals[: k + 1])


@inner_kernel()
def _must_stop(classes: Classes, depth: int, search: Search) -> tuple[bool, float]:
    """Whether a node is a leaf, and its weight."""
    total = largest = 0.0
    for k in range(len(classes.totals)):
        count = classes.totals[k] * search.class_factors[classes.labels[k]]
        total, largest = total + count, count if count > largest else largest
    is_pure = total - largest <= _MIN_MINORITY + TIE * total
    return is_pure or total < search.min_weight * (1 - TIE) or depth == search.max_depth, total


@inner_kernel()
def _take_sample(
    rows: Rows,
    degrees: Floats,
    row_weights: Floats,
    classes: Classes,
    quota: int,
    room: Sample,
    random: Random,
) -> Sample:
    """At most `quota` evenly spaced rows of each class, with its whole weight."""
    taken, weights, ks, values, taken_starts, _, left, absent = room
    _, starts, totals = classes
    end = taken_starts[0] = ZERO
    for k in range(len(totals)):
        size = starts[k + 1] - starts[k]
        start, n_taken = end, min(size, quota)
        end = taken_starts[k + 1] = start + n_taken
        step, total = size / n_taken, 0.0
        shift = uniform(random) if step > 1 else 0.0
        for j in range(start, end):
            i = starts[k] + min(int((j - start + shift) * step), size - 1)
            weight = degrees[i] * row_weights[rows[i]]
            taken[j], weights[j], ks[j] = rows[i], weight, k
            total += weight
        if step > 1:
            factor = totals[k] / total
            for j in range(start, end):
                weights[j] *= factor
    return Sample(taken[:end], weights[:end], ks, values[:end], taken_starts, totals, left, absent)


@inner_kernel()
def _open_boundaries(nodes: Records, parents: Ints, node: int, column: int) -> tuple[float, float]:
    """A fuzzy boundary leaves rows on its far side, but is used only once on a path."""
    low, high = -1.0, np.inf
    while parents[node] >= 0:
        parent = nodes[parents[node]]
        if parent.column == column and low < parent.cut < high:
            low, high = (low, parent.cut) if parent.left == node else (parent.cut, high)
        node = parents[node]
    return low, high


@inner_kernel()
def _rank(sums: SumSpace, place: int, column: int, gain: float, tie: float) -> None:
    """Put a column among the `place` best so far, in order of their gains."""
    columns, gains = sums.columns, sums.gains
    while place and gains[place - 1] + tie < gain:
        columns[place], gains[place] = columns[place - 1], gains[place - 1]
        place -= 1
    columns[place], gains[place] = column, gain


# Numba optimises a kernel again with each kernel above it, and this one calls most of the others.
@inner_kernel(inline="always")
def _find_split(
    cells: Cells,
    trees: BinaryTrees,
    node: int,
    n_spent: int,
    sample: Sample,
    search: Search,
    space: Space,
    sorts: SortSpace | None,
    watch: Watch,
) -> tuple[float, int]:
    """Give `node` the best split. Returns its gain, or -1, and the new `n_spent`.

    It tries the drawn columns, then a sum of the best, then a sharp column. The first `n_spent` of
    `space.columns` cannot split this node or any below it.
    """
    random, columns, parents, _, terms, _, sums = space
    rows, split, first_term = sample.rows, trees.nodes[node], trees.starts[node]
    best, tie, slot, n_tried, n_ranked = -1.0, 0.0, n_spent, ZERO, ZERO
    for weight in sample.totals:
        tie += TIE * weight
    # Left to the draw, other columns would cut a narrow range's few rows apart before it is found.
    wants_sharp = len(search.sharp) > 0 and search.n_draws < len(columns)
    while True:
        is_drawn, n_terms = n_tried < search.n_draws and slot < len(columns), ZERO
        if is_drawn:
            # Columns come in random order, so keeping the first of equals breaks ties at random.
            drawn = slot + int(uniform(random) * (len(columns) - slot))
            column = columns[drawn]
            columns[drawn], columns[slot] = columns[slot], column
        elif n_ranked > 1:
            column, n_terms, n_ranked = ZERO - 1, n_ranked, ZERO
            if not discriminant(cells.values, terms[:n_terms], sample, sums, random):
                continue
        elif wants_sharp:
            column, wants_sharp = search.sharp[int(uniform(random) * len(search.sharp))], False
        else:
            break

        count_reads(watch, len(rows))
        kind = SUM if n_terms else cells.kinds[column]
        n_thresholds, is_sharp = search.n_thresholds, kind != SUM and search.is_sharp[column]
        if kind == NUMBER:
            x = cells.values[column]
            for i in range(len(rows)):
                sample.values[i] = x[rows[i]]
        if sorts is None or (kind != GROUP and kind != BOUNDARY):
            # A column that cannot be ranked cannot win either.
            floor = sums.gains[n_ranked - 1] if n_ranked == search.n_terms else 0.0
            gain, cut, half_width, missing = try_thresholds(
                sample, n_thresholds, search.softness, is_sharp, floor, sorts, random
            )
        else:
            bounds, half_width, is_group = (-1.0, np.inf), 0.0, kind == GROUP
            if kind == BOUNDARY:
                bounds = _open_boundaries(trees.nodes, parents, node, column)
            reached = terms[: tally_sets(cells, column, is_group, sample, sorts.sets)]
            gain, cut, missing = try_sets(
                reached, is_group, bounds, n_thresholds, is_sharp, sample, sorts, random
            )
            n_terms = len(reached) * is_group

        if gain > best + tie:
            best, split.kind, split.column = gain, kind, column
            split.cut, split.half_width, split.missing = cut, half_width, missing
            trees.starts[node + 1] = first_term + n_terms
            for t in range(n_terms):
                trees.terms[first_term + t] = terms[t]
        if is_drawn:
            if gain == -1:
                columns[slot], columns[n_spent] = columns[n_spent], column
                n_spent += 1
            elif kind == NUMBER:
                _rank(sums, n_ranked, column, gain, tie)
                n_ranked = min(n_ranked + 1, search.n_terms)
            slot, n_tried = slot + 1, n_tried + (gain != -1)
    return best, n_spent


@inner_kernel()
def _make_leaf(trees: BinaryTrees, node: int, classes: Classes) -> None:
    (present, _, totals), first_term, total = classes, trees.starts[node], 0.0
    for weight in totals:
        total += weight
    for k in range(len(totals)):
        term = trees.terms[first_term + k]
        term.index, term.weight, term.centre = present[k], totals[k] / total, 0.0
    trees.nodes[node].kind, trees.starts[node + 1] = LEAF, first_term + len(totals)


@entry_kernel()
def grow_trees(
    cells: Cells,
    labels: Ints,
    by_class: Ints,
    weights: Floats,
    search: Search,
    stack: Stack,
    space: Space,
    sorts: SortSpace | None,
    watch: Watch,
    trees: BinaryTrees,
    gains: Floats,
) -> int:
    """Grow a tree, depth first, for each row of `weights`. Returns the nodes used; 0 if too few.

    `by_class` lists the rows in order of class, which every node keeps, so that a class's weight
    is a sum over a slice. If `sorts` is None, Numba does not compile the searches that need it.
    """
    (roots, nodes, starts, terms), waiting = trees, stack.waiting
    n_nodes = len(search.class_factors)
    most_terms = n_nodes + len(space.terms)
    for tree in range(len(roots)):
        row_weights, task, size, n_waiting = weights[tree], waiting[0], ZERO, ZERO + 1
        for row in by_class:
            stack.rows[size], stack.degrees[size] = row, 1.0
            size += row_weights[row] > 0
        task.size = task.top = size
        task.parent, task.start, task.depth, task.n_spent = -1, 0, 0, 0
        while n_waiting:
            if n_nodes == len(nodes) or starts[n_nodes] + most_terms > len(terms):
                return 0
            n_waiting -= 1
            task, next_task = waiting[n_waiting], waiting[n_waiting + 1]
            size, n_spent = task.size, task.n_spent
            rows, degrees = stack.rows[task.start : task.start + size], stack.degrees[task.start :]
            classes = _weigh(rows, degrees, labels, row_weights, space.classes)
            n_classes = len(classes.totals)
            node = classes.labels[0] if n_classes == 1 else n_nodes
            if task.parent < 0:
                roots[tree] = node
            elif task.start:  # only a right child's rows are at the bottom
                nodes[task.parent].left = node
            else:
                nodes[task.parent].right = node
            count_reads(watch, size)
            if n_classes == 1:
                continue
            n_nodes, space.parents[node] = n_nodes + 1, task.parent

            is_done, total = _must_stop(classes, task.depth, search)
            gain, quota = -1.0, size
            if search.n_thresholds and size > _SAMPLE:
                quota = max(_SAMPLE // n_classes, ZERO + 16)
            while not is_done:
                sample = _take_sample(
                    rows, degrees, row_weights, classes, quota, space.sample, space.random
                )
                gain, now_spent = _find_split(
                    cells, trees, node, n_spent, sample, search, space, sorts, watch
                )
                n_spent = now_spent if len(sample.rows) == size else n_spent
                # A sample may have missed the few rows that differ.
                is_done, quota = gain > -1 or len(sample.rows) == size, size

            if gain > -1:
                split, split_terms = nodes[node], terms[starts[node] : starts[node + 1]]
                find_left_shares(split, split_terms, cells, rows, stack.left_shares)
                divide(stack, n_waiting, search.min_degree)
                if task.size and next_task.size:
                    task.parent = next_task.parent = node
                    task.n_spent = next_task.n_spent = n_spent
                    task.depth = next_task.depth = task.depth + 1
                    n_waiting += 2
                    if gain > TIE * total and split.kind == SUM:
                        for t in range(len(split_terms)):
                            gains[split_terms[t].index] += gain * abs(space.sums.direction[t])
                    elif gain > TIE * total:
                        gains[split.column] += gain
                    continue
            _make_leaf(trees, node, classes)
    return n_nodes
