"""Kernels that find the best binary split of a sample on one column, or on a sum of several."""

import numpy as np

from softcut._kernels import ZERO, inner_kernel
from softcut._types import Floats
from softcut.models.forest._arrays import (
    Cells,
    Random,
    Records,
    Sample,
    SetSpace,
    SortSpace,
    SumSpace,
)

# Scores that differ by less than this share of the node's weight are a tie.
TIE = 1e-10
# The ridge of a discriminant on standardised columns: a constant, and a multiple of terms / weight.
_RIDGE, _RIDGE_PER_TERM = 0.02, 0.5
# A column's gain is bounded in ranges of about this many rows.
_RANGE = 8

# Sums that may be added up in any order, so that they vectorise.
_reduction = inner_kernel(fastmath={"reassoc"})


@inner_kernel()
def uniform(state: Random) -> float:
    """The next number in [0, 1) of a SplitMix64 stream."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@inner_kernel()
def _sort(values: Floats, sorts: SortSpace) -> int:
    """Sort the values that are not NaN, keeping equal ones in order. Returns their number.

    They are dealt into as many equal ranges as there are values, which leaves a Shell sort little
    to do: no value is further from its place than the fullest range is long.
    """
    keys, order, buckets, _, _ = sorts
    low, high, last = np.inf, -np.inf, len(values) - 1
    for i, x in enumerate(values):
        low, high, buckets[i] = x if x < low else low, x if x > high else high, 0
    span = high - low if high > low else 1.0
    for x in values:
        if x == x:
            buckets[np.uint32((x - low) / span * last)] += 1
    size = gap = ZERO
    for i in range(len(values)):
        buckets[i], size, gap = size, size + buckets[i], max(gap, buckets[i])
    for i, x in enumerate(values):
        if x == x:
            bucket = np.uint32((x - low) / span * last)
            keys[buckets[bucket]], order[buckets[bucket]] = x, i
            buckets[bucket] += 1
    while gap > 1:
        gap = (5 * gap - 1) // 11 if gap > 12 else 1
        for i in range(gap, size):
            x, position, j = keys[i], order[i], i - gap
            while j >= 0 and (keys[j] > x or (keys[j] == x and order[j] > position)):
                keys[j + gap], order[j + gap] = keys[j], order[j]
                j -= gap
            keys[j + gap], order[j + gap] = x, position
    return size


@inner_kernel()
def _gain(left: Floats, absent: Floats, totals: Floats) -> tuple[float, float]:
    """The fall in weighted Gini impurity, and the left share of rows without a value.

    Those rows go to the better side. If there are none, the share is that of the other rows.
    """
    total = squares = known_left = n_absent = 0.0
    for k in range(len(totals)):
        total += totals[k]
        squares += totals[k] * totals[k]
        known_left += left[k]
        n_absent += absent[k]
    best, missing = -1.0, known_left / total
    for side in range(1 + (n_absent > 0)):
        weight = known_left + side * n_absent
        if TIE * total < weight < (1 - TIE) * total:
            on_left = on_right = 0.0
            for k in range(len(totals)):
                count = left[k] + side * absent[k]
                on_left += count * count
                on_right += (totals[k] - count) * (totals[k] - count)
            gain = on_left / weight + on_right / (total - weight) - squares / total
            if gain > best + TIE * total:
                best, missing = gain, (side if n_absent > 0 else missing)
    return best, missing


@_reduction
def _dot(a: Floats, b: Floats, weights: Floats) -> float:
    total = 0.0
    for i in range(len(weights)):
        total += a[i] * b[i] * weights[i]
    return total


@_reduction
def _deviation(values: Floats, weights: Floats, mean: float) -> float:
    total = 0.0
    for i in range(len(weights)):
        distance = abs(values[i] - mean)
        total += weights[i] * (distance if distance > 0 else 0.0)
    return total


@_reduction
def _left_weight(values: Floats, weights: Floats, cut: float) -> float:
    total = 0.0
    for i in range(len(weights)):
        weight = weights[i]
        total += weight if values[i] <= cut else 0.0
    return total


@inner_kernel()
def _draw_class(totals: Floats, other: int, random: Random) -> int:
    """A class but `other`, with a chance in proportion to its weight."""
    rest, drawn = 0.0, 0
    for k in range(len(totals)):
        rest += totals[k] * (k != other)
    rest *= uniform(random)
    for k in range(len(totals)):
        if k != other and rest >= 0:
            drawn, rest = k, rest - totals[k]
    return drawn


@inner_kernel()
def _draw_value(sample: Sample, k: int, random: Random) -> float:
    """The value of a row of the k-th class, with a chance in proportion to its weight."""
    i, rest = sample.starts[k], uniform(random) * sample.totals[k]
    while i + 1 < sample.starts[k + 1] and rest >= sample.weights[i]:
        i, rest = i + 1, rest - sample.weights[i]
    return sample.values[i]


@inner_kernel()
def _class_gain(own: float, weight: float, share: float, total: float) -> float:
    """The part of the gain that is due to a class with `own` of the `weight` on the left."""
    excess, sizes, least = own - weight * share, weight * (total - weight), 1e-14 * total * total
    return excess * excess / (sizes if sizes > least else least) * total


@inner_kernel()
def _may_gain(floor: float, sample: Sample, low: float, high: float, histogram: Floats) -> bool:
    """False only if no threshold gains more than `floor`, which spares most columns their sort.

    The values are dealt into equal ranges. Within one, a class's part of the gain is largest if
    its own rows alone go left, or if all the others do.
    """
    _, weights, classes, values, _, _, totals, left, absent = sample
    n_classes, total, n_absent, lightest = len(totals), 0.0, 0.0, 1.0
    last = min(len(values) // _RANGE, len(histogram) // n_classes - 1)
    for i in range((last + 1) * n_classes):
        histogram[i] = 0.0
    for i in range(len(values)):
        if values[i] == values[i]:
            start = np.uint32((values[i] - low) / (high - low) * last) * n_classes
            histogram[np.uint64(start + classes[i])] += weights[i]
            lightest = weights[i] if weights[i] < lightest else lightest
    for k in range(n_classes):
        total, n_absent = total + totals[k], n_absent + absent[k]
    if lightest < 2 * TIE * total:  # no cut may count, and only the search can tell
        return True
    for side in range(1 + (n_absent > 0)):
        below = side * n_absent
        for k in range(n_classes):
            left[k] = side * absent[k]
        for place in range(last + 1):
            inside, above, bound = histogram[place * n_classes :], below, 0.0
            for k in range(n_classes):
                above += inside[k]
            for k in range(n_classes):
                share = totals[k] * (1 / total)
                first = _class_gain(left[k] + inside[k], below + inside[k], share, total)
                second = _class_gain(left[k], above - inside[k], share, total)
                bound, left[k] = bound + (first if first > second else second), left[k] + inside[k]
            if bound > floor:
                return True
            below = above
    return False


@inner_kernel()
def try_thresholds(
    sample: Sample,
    n_thresholds: int,
    softness: float,
    is_sharp: bool,
    floor: float,
    sorts: SortSpace | None,
    random: Random,
) -> tuple[float, float, float, float]:
    """The best soft threshold on `sample.values`: its gain or -1, cut, half-width and `missing`.

    A gain of at most `floor` may be given as 0, without its threshold.
    """
    _, weights, classes, values, _, starts, totals, left, absent = sample
    low, high, known, moment, total, n_classes = np.inf, -np.inf, 0.0, 0.0, 0.0, len(totals)
    for k in range(n_classes):
        unknown = 0.0
        for i in range(np.uint64(starts[k]), np.uint64(starts[k + 1])):
            x = values[i]
            if x == x:
                low, high = x if x < low else low, x if x > high else high
                moment += weights[i] * x
            else:
                unknown += weights[i]
        absent[k], left[k] = unknown, totals[k] - unknown
        known += left[k]
        total += totals[k]
    # The first cut to be tried is above every value, and parts only the rows that have none.
    best, best_missing = _gain(left, absent, totals) if known < total else (-1.0, 0.0)
    best_cut = np.inf
    if not low < high:
        return best, best_cut, 0.0, best_missing
    half_width = softness * _deviation(values, weights, moment / known) / known
    if sorts is None or n_thresholds:
        for draw in range(n_thresholds):
            one, other = low, high
            if is_sharp or draw % 2:
                # An edge of a class lies between a row of it and a row of another, however skewed
                # the column is.
                first = _draw_class(totals, n_classes, random)
                second = _draw_class(totals, first, random)
                a, b = _draw_value(sample, first, random), _draw_value(sample, second, random)
                one, other = (a, b) if abs(b - a) > 0 else (low, high)
            cut = one + (other - one) * uniform(random)
            cut = cut if cut < high else low
            for k in range(n_classes):
                start, end = starts[k], starts[k + 1]
                left[k] = _left_weight(values[start:end], weights[start:end], cut)
            gain, missing = _gain(left, absent, totals)
            if gain > best + TIE * total:
                best, best_cut, best_missing = gain, cut, missing
        return best, best_cut, 0.0 if is_sharp else half_width, best_missing

    if floor > 0 and not _may_gain(floor, sample, low, high, sorts.histogram):
        return 0.0, 0.0, 0.0, 0.0
    impurity, gap = total, 0.0
    for k in range(n_classes):
        left[k] = 0.0
        impurity -= totals[k] * totals[k] / total
    for place in range(_sort(values, sorts) - 1):
        i, below, above = sorts.order[place], sorts.keys[place], sorts.keys[place + 1]
        left[classes[i]] += weights[i]
        if below < above:
            gain, missing = _gain(left, absent, totals)
            if gain > best + TIE * total:
                middle = (below + above) / 2
                best_cut = middle if middle < above else below
                best, gap, best_missing = gain, above - below, missing
    # Blurring a cut that separates the classes would only make the tree repeat it.
    if (is_sharp or best > impurity - TIE * total) and gap / 2 < half_width:
        half_width = gap / 2
    return best, best_cut, half_width, best_missing


@inner_kernel()
def discriminant(
    values: Floats, terms: Records, sample: Sample, sums: SumSpace, random: Random
) -> bool:
    """Put Fisher's discriminant of two drawn classes, on the best columns, in `sample.values`.

    It solves (W + ridge) w = difference of the class means, with W the scatter within the classes.
    """
    rows, weights, starts, matrix = sample.rows, sample.weights, sample.starts, sums.scatter
    one = _draw_class(sample.totals, len(sample.totals), random)
    two = _draw_class(sample.totals, one, random)
    n_terms, size, means, solution = len(terms), len(rows), sums.means, sums.direction
    pair = sample.totals[one] + sample.totals[two]
    a, b, c, d = starts[one], starts[one + 1], starts[two], starts[two + 1]
    for t in range(n_terms):
        column, x = values[sums.columns[t]], sums.standardised[t]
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
        terms[t].index, terms[t].weight, terms[t].centre = sums.columns[t], scale, centre
        first = second = 0.0
        for i in range(a, b):
            first += weights[i] * x[i]
        for i in range(c, d):
            second += weights[i] * x[i]
        means[0, t], means[1, t] = first / sample.totals[one], second / sample.totals[two]
        for u in range(t + 1):
            y = sums.standardised[u]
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
        sample.values[i] = 0.0
    for t in range(n_terms):
        weight = solution[t] = solution[t] / length
        terms[t].weight *= weight
        for i in range(size):
            sample.values[i] += weight * sums.standardised[t, i]
    return True


@inner_kernel()
def tally_sets(cells: Cells, column: int, is_group: bool, sample: Sample, tally: SetSpace) -> int:
    """Add up the class weights of each set or category. Those reached become the `keys`."""
    size, sets = 0, cells.sets
    for k in range(len(sample.totals)):
        sample.absent[k] = sample.left[k] = 0.0
    for i in range(len(sample.rows)):
        row, k = sample.rows[i], sample.classes[i]
        if is_group:
            code = cells.values[column, row]
            start, end = 0, int(code == code)
        else:
            start, end = sets.starts[column, row], sets.starts[column, row + 1]
        if start == end:
            sample.absent[k] += sample.weights[i]
        for entry in range(start, end):
            index = int(code) if is_group else sets.sets[entry]
            weight = sample.weights[i] * (1.0 if is_group else sets.degrees[entry])
            tally.keys[size] = index
            size += tally.weights[index] == 0 and weight > 0
            tally.weights[index] += weight
            tally.histogram[index, k] += weight
    return size


@inner_kernel()
def _share_beyond_chance(size: int, sample: Sample, tally: SetSpace) -> float:
    """The share of the impurity between the `size` categories that chance does not explain.

    By chance each category explains as much impurity as one row holds. The allowance is that,
    plus two standard deviations, for the categories beyond the two that any split has.
    """
    total = squares = n_absent = absent_squares = between = 0.0
    for k, weight in enumerate(sample.totals):
        total, squares = total + weight, squares + weight * weight
        n_absent += sample.absent[k]
        absent_squares += sample.absent[k] * sample.absent[k]
    for key in tally.keys[:size]:
        own = 0.0
        for k in range(len(sample.totals)):
            own += tally.histogram[int(key), k] * tally.histogram[int(key), k]
        between += own / tally.weights[int(key)]
    between += (absent_squares / n_absent if n_absent else 0.0) - squares / total
    n_extra = size + (n_absent > 0) - 2
    by_chance = (n_extra + np.sqrt(8 * n_extra)) * (total - squares / total) / total
    return 1 - by_chance / between if between > by_chance else 0.0


@inner_kernel()
def try_sets(
    terms: Records,
    is_group: bool,
    bounds: tuple[float, float],
    n_thresholds: int,
    is_sharp: bool,
    sample: Sample,
    sorts: SortSpace,
    random: Random,
) -> tuple[float, float, float]:
    """The best group, or boundary between the `bounds`: its gain or -1, cut and `missing`.

    Each set that was reached gets one of the `terms`. The tally is emptied.
    """
    size, totals, left, order = len(terms), sample.totals, sample.left, sorts.order
    histogram, set_weights, keys = sorts.sets
    (low, high), label, total, n_open = bounds, ZERO, 0.0, 0
    for k in range(len(totals)):
        total += totals[k]
        label = k if totals[k] > totals[label] else label
    # Sorted by their classes, many categories always gain much, so the gain is discounted. Where
    # chance explains it all, a random search groups them blindly, as it draws its thresholds.
    trust = _share_beyond_chance(size, sample, sorts.sets) if is_group and size > 2 else 1.0
    is_blind = n_thresholds > 0 and trust == 0
    trust = 1.0 if is_blind else max(trust, 1 / max(size - 1, 1))
    if n_thresholds and is_group:
        label = _draw_class(totals, len(totals), random)
    _sort(keys[:size], sorts)
    for place in range(size):
        index = terms[place].index = int(sorts.keys[place])
        # Categories are put in order of their share of one class, which is optimal for two classes.
        share = uniform(random) if is_blind else histogram[index, label] / set_weights[index]
        keys[place] = np.rint(1e9 * share)
        order[place] = place
        n_open += place < size - 1 and low < index < high
    if is_group:
        _sort(keys[:size], sorts)

    best, best_missing, last_left = -1.0, 0.0, 0
    n_wanted = n_open if is_sharp and not is_blind else n_thresholds or n_open
    for place in range(size):
        index = terms[order[place]].index
        set_weights[index] = 0.0
        for k in range(len(totals)):
            left[k], histogram[index, k] = left[k] + histogram[index, k], 0.0
        if place < size - 1 and low < index < high:
            if n_wanted >= n_open or uniform(random) * n_open < n_wanted:
                n_wanted -= 1
                gain, missing = _gain(left, sample.absent, totals)
                if gain > best + TIE * total:
                    best, last_left, best_missing = gain, place, missing
            n_open -= 1
    best = best * trust if best > 0 else best
    gain, missing = _gain(left, sample.absent, totals)
    if gain > best + TIE * total:
        return gain, np.inf, missing
    for place in range(size):
        terms[order[place]].weight = place <= last_left
    # Of the boundaries between two sets that are reached, the middle one.
    below, above = sorts.keys[last_left], sorts.keys[last_left + 1]
    return best, int(below + (above if above < high else high) - 1) // 2, best_missing
