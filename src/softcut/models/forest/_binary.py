"""Kernels that grow a tree of binary fuzzy splits and send rows down it. The method is ours.

A split gives each row a share of its left branch, from 0 to 1. The kernels call each other, so
they share a file: Numba's cache would miss a change in another one.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from softcut._kernels import check_signals, kernel
from softcut._types import Floats, Ints
from softcut.models.forest._arrays import (
    BinaryTree,
    Cells,
    Records,
    Rows,
    Sample,
    Scratch,
    Search,
    Stack,
    new_stack,
)

# What a split tests: a soft threshold on one column or on a weighted sum of several, a boundary
# between the sets of a partition, or a group of categories.
NUMBER, SUM, BOUNDARY, GROUP = range(4)
# Scores that differ by less than this share of the node's weight are a tie.
_TIE = 1e-10
# No smaller part of a row follows a branch, which bounds the leaves that the row reaches.
MIN_DEGREE = 0.05
# A node is a leaf if no more weight than this is outside its top class.
_MIN_MINORITY = 0.5
# A random search scores a large node's splits on about this many of its rows.
_SAMPLE = 256
# Rows are predicted in blocks of this many, which bounds the memory for their parts.
_BLOCK = 2**14
# The ridge of a discriminant on standardised columns: a constant, and a multiple of terms / weight.
_RIDGE, _RIDGE_PER_TERM = 0.02, 0.5
# The fields of a node that waits to be split: its rows are a slice of the row stack.
_NODE, _START, _END, _DEPTH, _N_SPENT = range(5)

# No kernel here allocates, and counting references to the arrays would take most of their time.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_entry = kernel(**_OPTIONS, nogil=True)
# Kernels that only other kernels call compile sooner without wrappers for Python and C.
_UNWRAPPED: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_inner = kernel(**_UNWRAPPED)
# For a large kernel with one caller, which would otherwise be optimised twice.
_inlined = kernel(**_UNWRAPPED, inline="always")
# Sums that may be added up in any order, so that they vectorise.
_reduction = kernel(**_UNWRAPPED, fastmath={"reassoc"})


@_inner
def _zero() -> int:
    """A literal 0 as an argument would make Numba compile the callee a second time."""
    return np.int64(0)  # type: ignore[return-value]


@_inner
def _uniform(state: NDArray[np.uint64]) -> float:
    """The next number in [0, 1) of a SplitMix64 stream."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@_inner
def _count_reads(work: Scratch, n_cells: int) -> None:
    work.n_read[0] += n_cells
    if work.n_read[0] > 2**20:
        work.n_read[0] = 0
        check_signals()
        if work.stop[0]:
            raise InterruptedError


@_inner
def _argsort(keys: Floats, order: Ints, spare: Ints) -> None:
    """Merge-sort the positions in `order` by their keys."""
    size, run = len(order), 1
    while run < size:
        for start in range(0, size, 2 * run):
            i, middle, end = start, min(start + run, size), min(start + 2 * run, size)
            j = middle
            for place in range(start, end):
                first = j == end or (i < middle and keys[order[i]] <= keys[order[j]])
                spare[place] = order[i if first else j]
                i, j = i + first, j + (not first)
        for place in range(size):
            order[place] = spare[place]
        run *= 2


@_inner
def _ramp(offset: float, half_width: float) -> float:
    """The left share of a value that is `offset` above a cut."""
    if half_width < 1e-300:
        return 1.0 if offset <= 0 else 0.0
    return min(1.0, max(0.0, 0.5 - offset * (0.5 / half_width)))


@_inner
def _left_shares(node: Any, terms: Records, cells: Cells, rows: Rows, shares: Floats) -> None:
    """Each row's share of the left branch. An imprecise value widens the crossover by its blur."""
    kind, column, cut, missing = node["kind"], node["column"], node["cut"], node["missing"]
    half_width, values, blurs = node["half_width"], cells.values, cells.blurs
    terms = terms[node["first_term"] : node["first_term"] + node["n_terms"]]
    if kind == NUMBER:
        line = values[column]
        for i in range(len(rows)):
            x = line[rows[i]]
            width = np.hypot(half_width, blurs[column, rows[i]]) if len(blurs) else half_width
            shares[i] = _ramp(x - cut, width) if x == x else missing
    elif kind == SUM:
        for i in range(len(rows)):
            shares[i] = 0.0
        for term in terms:
            line, weight, centre = values[term["index"]], term["weight"], term["centre"]
            for i in range(len(rows)):
                part = weight * (line[rows[i]] - centre)
                shares[i] += part if part == part else 0.0
        for i in range(len(rows)):
            width = half_width
            if len(blurs):
                for term in terms:
                    width = np.hypot(width, term["weight"] * blurs[term["index"], rows[i]])
            shares[i] = _ramp(shares[i] - cut, width)
    elif kind == GROUP:
        for i in range(len(rows)):
            code, place, size = values[column, rows[i]], 0, len(terms)
            while size > 1:
                place += (size >> 1) * (terms[place + (size >> 1)]["index"] <= code)
                size -= size >> 1
            shares[i] = terms[place]["weight"] if terms[place]["index"] == code else missing
    else:
        starts, sets, degrees, _ = cells.sets
        for i in range(len(rows)):
            below = total = 0.0
            for entry in range(starts[column, rows[i]], starts[column, rows[i] + 1]):
                below += degrees[entry] * (sets[entry] <= cut)
                total += degrees[entry]
            shares[i] = below / total if total else missing


@_inner
def _divide(
    shares: Floats, rows: Rows, degrees: Floats, size: int, min_degree: float, spare_rows: Rows
) -> tuple[Any, Any]:
    """Replace the first `size` rows by those of the left child and then those of the right one.

    A row is not divided into a part below `min_degree`: it all goes to its stronger side.
    """
    n_left = n_right = np.uint64(0)
    for i in range(size):
        row, degree, share = rows[i], degrees[i], shares[i]
        # Written without branches, which would be mispredicted half the time.
        keep = np.float64(degree * min(share, 1 - share) >= min_degree)
        share = keep * share + (1 - keep) * np.float64(share >= 0.5)
        rows[n_left], degrees[n_left] = row, degree * share
        spare_rows[n_right], shares[n_right] = row, degree * (1 - share)
        n_left += np.uint64(share > 0)
        n_right += np.uint64(share < 1)
    for i in range(n_right):
        rows[n_left + np.uint64(i)], degrees[n_left + np.uint64(i)] = spare_rows[i], shares[i]
    return np.int64(n_left), np.int64(n_right)


@_inner
def _gain(left: Floats, absent: Floats, totals: Floats) -> tuple[float, float]:
    """The fall in weighted Gini impurity, and the left share of rows without a value.

    Those rows go to the better side. If there are none, the share is that of the other rows.
    """
    total = squares = known_left = n_absent = 0.0
    for k in range(len(totals)):
        total += totals[k]
        squares += totals[k] ** 2
        known_left += left[k]
        n_absent += absent[k]
    best, missing = -1.0, known_left / total
    for side in range(1 + (n_absent > 0)):
        weight = known_left + side * n_absent
        if _TIE * total < weight < (1 - _TIE) * total:
            on_left = on_right = 0.0
            for k in range(len(totals)):
                count = left[k] + side * absent[k]
                on_left += count**2
                on_right += (totals[k] - count) ** 2
            gain = on_left / weight + on_right / (total - weight) - squares / total
            if gain > best + _TIE * total:
                best, missing = gain, (side if n_absent > 0 else missing)
    return best, missing


@_reduction
def _dot(a: Floats, b: Floats, weights: Floats) -> float:
    total = 0.0
    for i in range(len(weights)):
        total += a[i] * b[i] * weights[i]
    return total


@_reduction
def _deviation(line: Floats, weights: Floats, mean: float) -> float:
    total = 0.0
    for i in range(len(weights)):
        distance = abs(line[i] - mean)
        total += weights[i] * (distance if distance > 0 else 0.0)
    return total


@_reduction
def _left_weight(line: Floats, weights: Floats, cut: float) -> float:
    total = 0.0
    for i in range(len(weights)):
        weight = weights[i]
        total += weight if line[i] <= cut else 0.0
    return total


@_inner
def _try_line(sample: Sample, search: Search, work: Scratch) -> float:
    """The gain of the best soft threshold on `work.line`, or -1. It is left in work.splits[0]."""
    line, weights, starts, split = work.line, sample.weights, sample.starts, work.splits[0]
    sharp = split["kind"] == NUMBER and search.is_sharp[split["column"]]
    low, high, known, moment, total = np.inf, -np.inf, 0.0, 0.0, 0.0
    for k in range(len(sample.totals)):
        absent = 0.0
        for i in range(np.uint64(starts[k]), np.uint64(starts[k + 1])):
            x = line[i]
            if x == x:
                low, high = min(low, x), max(high, x)
                moment += weights[i] * x
            else:
                absent += weights[i]
        work.absent[k], work.left[k] = absent, sample.totals[k] - absent
        known += work.left[k]
        total += sample.totals[k]
    if not low < high:
        # Only having a value or not can tell these rows apart.
        split["cut"], split["half_width"] = np.inf, 0.0
        gain, split["missing"] = _gain(work.left, work.absent, sample.totals)
        return gain
    half_width = search.softness * _deviation(line, weights, moment / known) / known
    if search.n_thresholds == 0:
        best, gap = _try_every_cut(sample, work, total)
        impurity = total
        for weight in sample.totals:
            impurity -= weight**2 / total
        if sharp or best > impurity - _TIE * total:
            # Blurring a cut that separates the classes would only make the tree repeat it.
            half_width = min(half_width, gap / 2)
    else:
        best, half_width = -1.0, 0.0 if sharp else half_width
        for _ in range(search.n_thresholds):
            one, other = _opposed_values(sample, work) if sharp else (low, high)
            one, other = (one, other) if abs(other - one) > 0 else (low, high)
            cut = one + (other - one) * _uniform(work.random)
            cut = cut if cut < high else low
            for k in range(len(sample.totals)):
                start, end = starts[k], starts[k + 1]
                work.left[k] = _left_weight(line[start:end], weights[start:end], cut)
            gain, missing = _gain(work.left, work.absent, sample.totals)
            if gain > best + _TIE * total:
                best, split["cut"], split["missing"] = gain, cut, missing
    split["half_width"] = half_width
    return best


@_inner
def _try_every_cut(sample: Sample, work: Scratch, total: float) -> tuple[float, float]:
    """The gain of the best midpoint, and the distance between the values on either side of it."""
    line, split, size, best, gap = work.line, work.splits[0], _zero(), -1.0, 0.0
    for k in range(len(sample.totals)):
        work.left[k] = 0.0
        for i in range(sample.starts[k], sample.starts[k + 1]):
            work.order[size], work.classes[i] = i, k
            size += line[i] == line[i]
    order = work.order[:size]
    _argsort(line, order, work.spare)
    for place in range(size - 1):
        i, j = order[place], order[place + 1]
        work.left[work.classes[i]] += sample.weights[i]
        if line[i] < line[j]:
            gain, missing = _gain(work.left, work.absent, sample.totals)
            if gain > best + _TIE * total:
                middle = (line[i] + line[j]) / 2
                split["cut"] = middle if middle < line[j] else line[i]
                best, gap, split["missing"] = gain, line[j] - line[i], missing
    return best, gap


@_inner
def _draw_class(totals: Floats, other: int, random: NDArray[np.uint64]) -> int:
    """A class but `other`, with a chance in proportion to its weight."""
    seen, drawn = 0.0, 0
    for k in range(len(totals)):
        if k != other:
            seen += totals[k]
            if _uniform(random) * seen < totals[k]:
                drawn = k
    return drawn


@_inner
def _opposed_values(sample: Sample, work: Scratch) -> tuple[float, float]:
    """The values of a random row of each of two classes. An edge of a class lies between them."""
    one = _draw_class(sample.totals, len(sample.totals), work.random)
    two = _draw_class(sample.totals, one, work.random)
    return work.line[_draw_row(sample, one, work)], work.line[_draw_row(sample, two, work)]


@_inner
def _draw_row(sample: Sample, k: int, work: Scratch) -> int:
    """A row of the k-th class, with a chance in proportion to its weight."""
    i, rest = sample.starts[k], _uniform(work.random) * sample.totals[k]
    while i + 1 < sample.starts[k + 1] and rest >= sample.weights[i]:
        i, rest = i + 1, rest - sample.weights[i]
    return i


@_inner
def _discriminant(values: Floats, n_terms: int, sample: Sample, work: Scratch) -> bool:
    """Put Fisher's discriminant of two drawn classes, on the chosen columns, in `work.line`.

    It solves (W + ridge) w = difference of the class means, with W the scatter within the classes.
    """
    rows, weights, starts, matrix = sample.rows, sample.weights, sample.starts, work.scatter
    one = _draw_class(sample.totals, len(sample.totals), work.random)
    two = _draw_class(sample.totals, one, work.random)
    terms, size, means, solution = work.terms[0], len(rows), work.means, work.direction
    pair = sample.totals[one] + sample.totals[two]
    a, b, c, d = starts[one], starts[one + 1], starts[two], starts[two + 1]
    for t in range(n_terms):
        column, x = values[work.chosen[t]], work.standardised[t]
        known = moment = 0.0
        for i in range(size):
            x[i] = column[rows[i]]
            if x[i] == x[i]:
                known += weights[i]
                moment += weights[i] * x[i]
        centre = moment / known
        spread = _deviation(x, weights, centre) / known
        # A column with one value may still have a spread of a rounding error.
        scale = 1 / spread if spread > max(1e-14 * abs(centre), 1e-300) else 0.0
        for i in range(size):
            x[i] = (x[i] - centre) * scale if x[i] == x[i] else 0.0
        terms[t]["index"], terms[t]["weight"], terms[t]["centre"] = work.chosen[t], scale, centre
        first = second = 0.0
        for i in range(a, b):
            first += weights[i] * x[i]
        for i in range(c, d):
            second += weights[i] * x[i]
        means[0, t], means[1, t] = first / sample.totals[one], second / sample.totals[two]
        for u in range(t + 1):
            y = work.standardised[u]
            scatter = _dot(x[a:b], y[a:b], weights[a:b]) + _dot(x[c:d], y[c:d], weights[c:d])
            matrix[t, u] = (scatter - first * means[0, u] - second * means[1, u]) / pair
        matrix[t, t] += _RIDGE + _RIDGE_PER_TERM * n_terms / pair
    for t in range(n_terms):  # Cholesky's factor, and the forward substitution
        solution[t] = means[0, t] - means[1, t]
        for u in range(t + 1):
            rest = matrix[t, u]
            for v in range(u):
                rest -= matrix[t, v] * matrix[u, v]
            matrix[t, u] = rest / matrix[u, u] if u < t else np.sqrt(rest)
        for u in range(t):
            solution[t] -= matrix[t, u] * solution[u]
        solution[t] /= matrix[t, t]
    length = 0.0
    for t in range(n_terms - 1, -1, -1):
        for u in range(t + 1, n_terms):
            solution[t] -= matrix[u, t] * solution[u]
        solution[t] /= matrix[t, t]
        length += abs(solution[t])
    if not length > 1e-9:
        return False
    for i in range(size):
        work.line[i] = 0.0
    for t in range(n_terms):
        weight = solution[t] = solution[t] / length
        terms[t]["weight"] *= weight
        for i in range(size):
            work.line[i] += weight * work.standardised[t, i]
    return True


@_inner
def _tally_sets(cells: Cells, column: int, sample: Sample, work: Scratch) -> int:
    """Add up the class weights of each set or category, and list those that are reached."""
    size, sets, is_group = 0, cells.sets, cells.kinds[column] == GROUP
    for k in range(len(sample.totals)):
        work.absent[k] = work.left[k] = 0.0
        for i in range(sample.starts[k], sample.starts[k + 1]):
            row = sample.rows[i]
            if is_group:
                code = cells.values[column, row]
                start, end = 0, int(code == code)
            else:
                start, end = sets.starts[column, row], sets.starts[column, row + 1]
            if start == end:
                work.absent[k] += sample.weights[i]
            for entry in range(start, end):
                index = int(code) if is_group else sets.sets[entry]
                weight = sample.weights[i] * (1.0 if is_group else sets.degrees[entry])
                work.reached[size] = index
                size += work.set_weights[index] == 0 and weight > 0
                work.set_weights[index] += weight
                work.histogram[index, k] += weight
    return size


@_inner
def _try_sets(
    cells: Cells,
    column: int,
    low: float,
    high: float,
    sample: Sample,
    search: Search,
    work: Scratch,
) -> float:
    """The gain of the best boundary above `low` and below `high`, or of the best group, or -1."""
    size, is_group = _tally_sets(cells, column, sample, work), cells.kinds[column] == GROUP
    split, keys, n_classes = work.splits[0], work.set_keys, len(sample.totals)
    # Categories are put in order of their share of one class, which is optimal for two classes.
    label, total = 0, 0.0
    for k in range(n_classes):
        total += sample.totals[k]
        label = k if sample.totals[k] > sample.totals[label] else label
    if search.n_thresholds and is_group:
        label = _draw_class(sample.totals, len(sample.totals), work.random)
    for place in range(size):
        index = work.order[place] = work.reached[place]
        keys[index] = index
    order = work.order[:size]
    _argsort(keys, order, work.spare)
    for place in range(size):
        index = work.reached[place] = order[place]
        if is_group:
            keys[index] = np.rint(1e9 * work.histogram[index, label] / work.set_weights[index])
    _argsort(keys, order, work.spare)

    n_open = 0
    for place in range(size - 1):
        n_open += is_group or low < order[place] < high
    best, last_left = -1.0, 0
    n_wanted = n_open if search.is_sharp[column] else search.n_thresholds or n_open
    for place in range(size - 1):
        index = order[place]
        for k in range(n_classes):
            work.left[k] += work.histogram[index, k]
        if is_group or low < index < high:
            if n_wanted >= n_open or _uniform(work.random) * n_open < n_wanted:
                n_wanted -= 1
                gain, missing = _gain(work.left, work.absent, sample.totals)
                if gain > best + _TIE * total:
                    best, last_left, split["missing"] = gain, place, missing
            n_open -= 1
    if best > -1 and not is_group:
        # Of the boundaries between two sets that are reached, the middle one.
        split["cut"] = (order[last_left] + min(order[last_left + 1], high) - 1) // 2
    for place in range(size):
        work.goes_left[order[place]] = place <= last_left
    for place in range(size):
        index = work.reached[place]
        term = work.terms[0, place]
        term["index"], term["weight"] = index, work.goes_left[index]
        work.set_weights[index] = 0.0
        for k in range(n_classes):
            work.histogram[index, k] = 0.0
    split["n_terms"] = size * is_group
    return best


@_inner
def _try_column(
    cells: Cells,
    column: int,
    nodes: Records,
    node: int,
    sample: Sample,
    search: Search,
    work: Scratch,
) -> float:
    """The gain of the best split tried on a column, or -1. It is left in work.splits[0]."""
    split, kind, rows = work.splits[0], cells.kinds[column], sample.rows
    split["kind"], split["column"], split["n_terms"] = kind, column, 0
    _count_reads(work, len(rows))
    if kind == NUMBER:
        values = cells.values[column]
        for i in range(len(rows)):
            work.line[i] = values[rows[i]]
        return _try_line(sample, search, work)
    # A fuzzy boundary leaves rows on its far side, but is used only once on a path.
    low, high, child = -1.0, np.inf, node
    while child and kind == BOUNDARY:
        parent = nodes[nodes[child]["parent"]]
        if parent["column"] == column and parent["left"] == child:
            high = min(high, parent["cut"])
        elif parent["column"] == column:
            low = max(low, parent["cut"])
        child = nodes[child]["parent"]
    return _try_sets(cells, column, low, high, sample, search, work)


@_inner
def _keep(work: Scratch) -> None:
    """Make the split being tried the best so far."""
    work.splits[1] = work.splits[0]
    for t in range(work.splits[0]["n_terms"]):
        work.terms[1, t] = work.terms[0, t]


@_inner
def _find_split(
    cells: Cells,
    nodes: Records,
    node: int,
    n_spent: int,
    sample: Sample,
    search: Search,
    work: Scratch,
) -> tuple[float, int]:
    """Leave the best split in work.splits[1]. Returns its gain, or -1, and the new `n_spent`.

    The first `n_spent` of `work.columns` cannot split this node or any below it.
    """
    columns, split = work.columns, work.splits[0]
    best, tie, n_tried, n_chosen = -1.0, 0.0, 0, _zero()
    for weight in sample.totals:
        tie += _TIE * weight
    # Columns come in random order, so keeping the first of equals breaks ties at random.
    for slot in range(n_spent, len(columns)):
        drawn = slot + int(_uniform(work.random) * (len(columns) - slot))
        column = columns[drawn]
        columns[drawn], columns[slot] = columns[slot], column
        gain = _try_column(cells, column, nodes, node, sample, search, work)
        if gain == -1:
            columns[slot], columns[n_spent] = columns[n_spent], column
            n_spent += 1
            continue
        n_tried += 1
        if gain > best + tie:
            best = gain
            _keep(work)
        if cells.kinds[column] == NUMBER:
            # The best few columns, in order of their gains, go into the sum.
            place = n_chosen
            while place and work.chosen_gains[place - 1] + tie < gain:
                work.chosen[place], work.chosen_gains[place] = (
                    work.chosen[place - 1],
                    work.chosen_gains[place - 1],
                )
                place -= 1
            work.chosen[place], work.chosen_gains[place] = column, gain
            n_chosen = min(n_chosen + 1, search.n_terms)
        if n_tried >= search.n_draws:
            break
    if n_chosen > 1 and _discriminant(cells.values, n_chosen, sample, work):
        split["kind"], split["column"], split["n_terms"] = SUM, -1, n_chosen
        gain = _try_line(sample, search, work)
        if gain > best + tie:
            best = gain
            _keep(work)
    # Left to the draw, other columns would cut a narrow range's few rows apart before it is found.
    if len(search.sharp) and search.n_draws < len(columns):
        column = search.sharp[int(_uniform(work.random) * len(search.sharp))]
        gain = _try_column(cells, column, nodes, node, sample, search, work)
        if gain > best + tie:
            best = gain
            _keep(work)
    return best, n_spent


@_inner
def _take_sample(
    rows: Rows,
    degrees: Floats,
    labels: Ints,
    row_weights: Floats,
    counts: Floats,
    most: int,
    sample: Sample,
    random: NDArray[np.uint64],
) -> tuple[int, int]:
    """At most about `most` of a node's rows, evenly spaced in each class and with its weight."""
    n_present = size = k = start = 0
    for count in counts:
        n_present += count > 0
    quota = len(rows) if len(rows) <= most else max(most // n_present, 16)
    while start < len(rows):
        label, end, beyond = labels[rows[start]], start + 1, len(rows)
        while end < beyond:
            middle = (end + beyond) >> 1
            end, beyond = (middle + 1, beyond) if labels[rows[middle]] == label else (end, middle)
        n_taken = min(end - start, quota)
        step, total = (end - start) / n_taken, 0.0
        shift = _uniform(random) if step > 1 else 0.0
        for j in range(n_taken):
            i = min(start + int((j + shift) * step), end - 1)
            sample.rows[size + j] = rows[i]
            sample.weights[size + j] = degrees[i] * row_weights[rows[i]]
            total += sample.weights[size + j]
        if step > 1:
            for j in range(size, size + n_taken):
                sample.weights[j] *= counts[label] / total
        sample.starts[k], sample.totals[k] = size, counts[label]
        size, k, start = size + n_taken, k + 1, end
    sample.starts[k] = size
    return size, k


@_inner
def _weigh(rows: Rows, degrees: Floats, labels: Ints, row_weights: Floats, counts: Floats) -> None:
    """The weight of each class among rows that are in order of class."""
    for k in range(len(counts)):
        counts[k] = 0.0
    label, total = labels[rows[0]], 0.0
    for i in range(len(rows)):
        if labels[rows[i]] != label:
            counts[label], label, total = total, labels[rows[i]], 0.0
        total += row_weights[rows[i]] * degrees[i]
    counts[label] = total


@_inlined
def _grow(
    cells: Cells,
    labels: Ints,
    row_weights: Floats,
    search: Search,
    stack: Stack,
    room: Sample,
    work: Scratch,
    tree: BinaryTree,
    gains: Floats,
) -> tuple[int, int]:
    """Grow depth first from `waiting[0]`. Returns the nodes and terms used; 0 if out of room."""
    (nodes, terms, counts), (waiting, rows, degrees) = tree, stack
    n_nodes, n_terms, n_waiting = 1, 0, 1
    while n_waiting:
        n_waiting -= 1
        task = waiting[n_waiting]
        node, start, end = task[_NODE], task[_START], task[_END]
        depth, n_spent = task[_DEPTH], task[_N_SPENT]
        _weigh(rows[start:end], degrees[start:end], labels, row_weights, counts[node])
        _count_reads(work, end - start)
        total = largest = 0.0
        for label, factor in enumerate(search.class_factors):
            count = counts[node, label] * factor
            total, largest = total + count, max(largest, count)
        is_pure = total - largest <= _MIN_MINORITY + _TIE * total
        if is_pure or total < search.min_weight * (1 - _TIE) or depth == search.max_depth:
            continue
        most = _SAMPLE if search.n_thresholds else end - start
        while True:
            size, k = _take_sample(
                rows[start:end],
                degrees[start:end],
                labels,
                row_weights,
                counts[node],
                most,
                room,
                work.random,
            )
            sample = Sample(room.rows[:size], room.weights[:size], room.starts, room.totals[:k])
            gain, now_spent = _find_split(cells, nodes, node, n_spent, sample, search, work)
            if size == end - start:
                n_spent = now_spent
            if size == end - start or gain > -1:
                break
            most = end - start  # the sample may have missed the few rows that differ
        if gain == -1:
            continue
        split = work.splits[1]
        if n_nodes + 2 > len(nodes) or n_terms + split["n_terms"] > len(terms):
            return 0, 0
        split["first_term"], split["left"] = n_terms, n_nodes
        split["parent"] = nodes[node]["parent"]
        for t in range(split["n_terms"]):
            terms[n_terms + t] = work.terms[1, t]
        shares = work.left_shares
        _left_shares(split, terms, cells, rows[start:end], shares)
        n_left, n_right = _divide(
            shares, rows[start:], degrees[start:], end - start, search.min_degree, room.rows
        )
        if n_left == 0 or n_right == 0:
            continue
        nodes[node] = split
        if gain > _TIE * total and split["kind"] == SUM:
            for t in range(split["n_terms"]):
                gains[work.chosen[t]] += gain * abs(work.direction[t])
        elif gain > _TIE * total:
            gains[split["column"]] += gain
        for side in range(2):
            _start_leaf(nodes[n_nodes], node)
            task = waiting[n_waiting]
            task[_NODE], task[_DEPTH], task[_N_SPENT] = n_nodes, depth + 1, n_spent
            task[_START], task[_END] = start + side * n_left, start + n_left + side * n_right
            n_nodes, n_waiting = n_nodes + 1, n_waiting + 1
        n_terms += split["n_terms"]
    return n_nodes, n_terms


@_inner
def _start_leaf(node: Any, parent: int) -> None:
    node["left"] = node["kind"] = node["column"] = node["first_term"] = node["n_terms"] = 0
    node["cut"] = node["half_width"] = node["missing"] = 0.0
    node["parent"] = parent


@_entry
def grow_trees(
    cells: Cells,
    labels: Ints,
    by_class: Ints,
    weights: Floats,
    search: Search,
    seed: np.uint64,
    space: tuple[Stack, Sample, Scratch],
    pool: BinaryTree,
    ends: Ints,
    gains: Floats,
) -> bool:
    """Grow a tree for each row of `weights`, side by side in `pool`. False if it is too small.

    `by_class` lists the rows in order of class, which every node keeps, so that a class's weight
    is a sum over a slice. `ends[i + 1]` becomes where the nodes and the terms of tree i end.
    """
    stack, room, work = space
    work.random[0] = seed
    for i in range(len(weights)):
        first = ends[i, 0]
        if first == len(pool.nodes):
            return False
        tree = BinaryTree(pool.nodes[first:], pool.terms[ends[i, 1] :], pool.shares[first:])
        counts, task, size = tree.shares, stack.waiting[0], 0
        for row in by_class:
            stack.rows[size], stack.degrees[size] = row, 1.0
            size += weights[i, row] > 0
        task[_NODE] = task[_START] = task[_DEPTH] = task[_N_SPENT] = 0
        task[_END] = size
        _start_leaf(tree.nodes[0], _zero())
        n_nodes, n_terms = _grow(cells, labels, weights[i], search, stack, room, work, tree, gains)
        if n_nodes == 0:
            return False
        for node in range(n_nodes):
            total = 0.0
            for count in counts[node]:
                total += count
            for k in range(counts.shape[1]):
                counts[node, k] /= total
        ends[i + 1, 0], ends[i + 1, 1] = first + n_nodes, ends[i, 1] + n_terms
    return True


@_entry
def _add_votes(
    tree: BinaryTree,
    cells: Cells,
    chosen: Ints,
    top_class: bool,
    by_degree: bool,
    votes: Floats,
    stack: Stack,
    left_shares: Floats,
    spare_rows: Rows,
    places: Rows,
) -> None:
    """Add the votes of the leaves that each of the `chosen` rows reaches.

    The rows go down together, a node at a time, which is several times faster than one by one.
    """
    (nodes, terms, shares), (waiting, rows, degrees) = tree, stack
    for i, row in enumerate(chosen):
        rows[i], degrees[i], places[row] = row, 1.0, i
    end = len(chosen)
    node = start = n_waiting = _zero()
    while True:
        while nodes[node]["left"]:
            left = nodes[node]["left"]
            _left_shares(nodes[node], terms, cells, rows[start:end], left_shares)
            n_left, n_right = _divide(
                left_shares, rows[start:], degrees[start:], end - start, MIN_DEGREE, spare_rows
            )
            if n_left and n_right:
                waiting[n_waiting, _NODE], waiting[n_waiting, _START] = left, start
                n_waiting, start = n_waiting + 1, start + n_left
            node, end = left + (n_right > 0), start + (n_right if n_right else n_left)
        top, n_top = 0.0, 0
        if top_class:
            for share in shares[node]:
                top = max(top, share * (1 - 1e-12))
            for share in shares[node]:
                n_top += share >= top
        for k, share in enumerate(shares[node]):
            vote = (share >= top) / n_top if top_class else share
            if vote:
                for i in range(start, end):
                    votes[places[rows[i]], k] += vote * (degrees[i] if by_degree else 1.0)
        if not n_waiting:
            return
        n_waiting -= 1
        node, start, end = waiting[n_waiting, _NODE], waiting[n_waiting, _START], start


def binary_votes(
    tree: BinaryTree, cells: Cells, rows: Ints, top_class: bool, by_degree: bool
) -> Floats:
    """The summed votes of one tree's leaves, for each of `rows` and each class."""
    votes = np.zeros((len(rows), tree.shares.shape[1]))
    size = min(len(rows), _BLOCK)
    n_parts = int(size / MIN_DEGREE) + 2
    space = new_stack(n_parts), np.empty(size), np.empty(size, np.uint32)
    places = np.empty(cells.values.shape[1], np.uint32)
    for start in range(0, len(rows), _BLOCK):
        block = slice(start, start + _BLOCK)
        _add_votes(tree, cells, rows[block], top_class, by_degree, votes[block], *space, places)
    return votes
