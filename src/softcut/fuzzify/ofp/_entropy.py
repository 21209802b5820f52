"""Kernels that sum n ln n over the sets of every individual, for many samples at once.

With each column sorted once, running sums of w and w·x give a trapezoid's mass from two binary
searches, whatever the number of rows. The samples lie side by side, in SIMD lanes.
"""

import operator
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from softcut._kernels import check_signals, check_signals_at, kernel
from softcut._types import Floats, Ints
from softcut.fuzzify.ofp._genetic import Genes

# Each step of a logarithm waits for the last, so several registers of them go side by side.
LOG_BLOCK = 32
# Few enough that their masses stay in the first-level cache.
_BATCH_SETS = 48


class Points(NamedTuple):
    """The distinct values of column k are `values[starts[k]:starts[k + 1] - 1]`, then infinity."""

    values: Floats
    starts: Ints
    # Each row's place in `values` for each column, or -1 if it is missing.
    places: Ints
    # For each gene, the place of the first value above its cut.
    above_cut: Ints
    # By place and class, the row of `Sums` that covers the class's values before that place.
    # It moves on only past a value that occurs in the class.
    slots: Ints


class Sums(NamedTuple):
    """Running sums for each slot and sample."""

    weight: Floats
    # Of weight × (value − the column's middle value), up to a constant.
    moment: Floats


@kernel(nogil=True)
def running_sums(points: Points, labels: Ints, samples: Floats) -> Sums:
    slots, values, n_lanes = points.slots, points.values, samples.shape[1]
    weight, moment = np.zeros((slots[-1, -1] + 1, n_lanes)), np.zeros((slots[-1, -1] + 1, n_lanes))
    for column in range(len(points.places)):
        check_signals_at(column, samples.size)
        for row, place in enumerate(points.places[column]):
            if place >= 0:
                for lane in range(n_lanes):
                    weight[slots[place + 1, labels[row]], lane] += samples[row, lane]
        start, end = points.starts[column], points.starts[column + 1] - 1
        middle = (start + end) // 2
        for label in range(slots.shape[1]):
            # Summed outward from the middle, so that an outlier cannot swamp the other values.
            for place in range(middle, end):
                slot, x = slots[place, label], values[place] - values[middle]
                for lane in range(n_lanes if slots[place + 1, label] > slot else 0):
                    moment[slot + 1, lane] = moment[slot, lane] + weight[slot + 1, lane] * x
            for place in range(middle - 1, start - 1, -1):
                slot, x = slots[place, label], values[place] - values[middle]
                for lane in range(n_lanes if slots[place + 1, label] > slot else 0):
                    moment[slot, lane] = moment[slot + 1, lane] - weight[slot + 1, lane] * x
            for slot in range(slots[start, label], slots[end, label]):
                for lane in range(n_lanes):
                    weight[slot + 1, lane] += weight[slot, lane]
    check_signals()
    return Sums(weight, moment)


class _Vector(types.Type):
    """A few doubles in SIMD registers.

    A loop over the samples is too short for the compiler to vectorise well, so the kernel spells
    its vectors out. They stay in this file, or Numba's cache would miss a change to them.
    """

    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Vector({width})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.DoubleType(), kind.width))


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any, width: int) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    vector = ir.VectorType(context.get_data_type(kind.dtype), width)
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer()), vector


def _define_load(_: Any, array: Any, index: Any, group: Any) -> Any:
    """`array.flat[index : index + len(group)]`, as doubles."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, vector = _address(context, builder, array, args[0], args[1], len(group))
        value = builder.load(address, align=4, typ=vector)
        return builder.fpext(value, ir.VectorType(ir.DoubleType(), len(group)))

    return _Vector(len(group))(array, types.intp, group), emit


def _define_store(_: Any, array: Any, index: Any, value: Any, add: Any) -> Any:
    """Round `value` to the array's type, and write it at `index` or, with `add`, add it there."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, vector = _address(context, builder, array, args[0], args[1], value.width)
        rounded = builder.fptrunc(args[2], vector)
        total = builder.fadd(builder.load(address, align=4, typ=vector), rounded)
        builder.store(builder.select(args[3], total, rounded), address, align=4)

    return types.void(array, types.intp, value, types.boolean), emit


def _define_xlogx(_: Any, array: Any, index: Any) -> Any:
    """x ln x for a block of floats, in place, within 3e-7 of the larger of x and the result.

    The C library's logarithm takes one value at a time. This uses basic arithmetic only, so it
    also gives the same bits on every machine.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, floats = _address(context, builder, array, args[0], args[1], LOG_BLOCK)
        ints, add, mul = ir.VectorType(ir.IntType(32), LOG_BLOCK), builder.fadd, builder.fmul
        x, least, one = builder.load(address, align=4, typ=floats), floats(1e-20), floats(1.0)
        x = builder.select(builder.fcmp_ordered(">", least, x), least, x)
        # x = 2^exponent × m, with m between √½ and √2.
        bits = builder.bitcast(x, ints)
        exponent = builder.ashr(builder.sub(bits, ints(0x3F3504F3)), ints(23))
        m = builder.bitcast(builder.sub(bits, builder.shl(exponent, ints(23))), floats)
        # ln m = 2s + 2s³/3 + 2s⁵/5 + 2s⁷/7 + ...
        s = builder.fdiv(builder.fsub(m, one), add(m, one))
        square, series = mul(s, s), floats(2 / 7)
        for coefficient in 2 / 5, 2 / 3, 2.0:
            series = add(floats(coefficient), mul(square, series))
        powers = mul(builder.sitofp(exponent, floats), floats(0.6931471805599453))
        builder.store(mul(x, add(powers, mul(s, series))), address, align=4)

    return types.void(array, types.intp), emit


def _define_operator(operation: Any, instruction: str) -> None:
    """Vector with vector, or number with vector."""

    def result_type(left: Any, right: Any) -> Any:
        return right if isinstance(right, _Vector) and left in (right, types.float64) else None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = args
        if signature.args[0] == types.float64:
            left = right
            for lane in range(signature.return_type.width):
                left = builder.insert_element(left, args[0], ir.IntType(32)(lane))
        return getattr(builder, instruction)(left, right)

    type_callable(operation)(lambda _: result_type)
    lower_builtin(operation, _Vector, _Vector)(emit)
    lower_builtin(operation, types.float64, _Vector)(emit)


_load: Any = intrinsic(_define_load)
_store: Any = intrinsic(_define_store)
_xlogx_block: Any = intrinsic(_define_xlogx)
_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")


@kernel(inline="always")
def _at(index: int) -> np.uint64:
    """An index that Numba need not test for being negative."""
    return np.uint64(index)


@kernel(inline="always")
def take_xlogx(masses: Any, size: int) -> None:
    """Replace the first `size` masses by x ln x, and any others in their last block."""
    for index in range(0, size, LOG_BLOCK):
        _xlogx_block(masses, index)


class _Batch(NamedTuple):
    """The sets that several individuals give one column. Together they make for long loops.

    Set s ends with the crossover of `gene[s]`, or with the column if that is -1.
    """

    gene: Ints
    half_width: Floats
    # The crossover spans the places from `edges[2s]` up to `edges[2s + 1]`, between these bounds.
    edges: Ints
    bounds: Floats
    # A value x inside it gives (top − x) × slope to set s.
    top: Floats
    slope: Floats
    # For each class that occurs in a set: the set, the class, and its slots at the two edges.
    pairs: Ints
    # By individual: where its pairs end, and its sets.
    ends: Ints


@kernel(error_model="numpy", inline="always")
def _find_crossovers(batch: _Batch, n_sets: int, genes: Genes, points: Points, column: int) -> None:
    values, edges, bounds = points.values, batch.edges, batch.bounds
    start, end = points.starts[column], points.starts[column + 1] - 1
    centre, previous, size = values[(start + end) // 2], start, 0
    for s in range(n_sets):
        is_last, gene = batch.gene[s] < 0, _at(max(batch.gene[s], 0))
        cut, half_width, low, high = (
            genes.cuts[gene],
            batch.half_width[s],
            _at(2 * s),
            _at(2 * s + 1),
        )
        # The last set has a half-width of NaN, which no search moves past.
        bounds[low], bounds[high] = cut - half_width, cut + half_width
        batch.top[s] = 0.0 if is_last else cut - centre + half_width
        batch.slope[s] = 0.5 / half_width
        place = end if is_last else points.above_cut[gene]
        edges[low], edges[high] = end if is_last else previous, place
        previous, size = start if is_last else place, max(size, place - previous)
    # Each edge lies between two cuts, and all are found by binary searches in step.
    size += 1
    while size > 1:
        half = size >> 1
        for edge in range(2 * n_sets):
            probe = _at(min(edges[edge] + half - 1, end))
            edges[edge] += half * (values[probe] <= bounds[edge])
        size -= half


@kernel(inline="always")
def _find_pairs(batch: _Batch, n_sets: int, slots: Ints, start: int) -> int:
    pairs, n_pairs, individual, last_low, last_high = batch.pairs, 0, 0, start, start
    for s in range(n_sets):
        # Crossovers that touch may overlap by a rounding error.
        low, high = max(batch.edges[_at(2 * s)], last_high), batch.edges[_at(2 * s + 1)]
        batch.slope[s] = batch.slope[s] if high > low else 0.0
        for label in range(slots.shape[1]):
            a, pair = slots[_at(last_low), label], _at(n_pairs)
            c, d = slots[_at(low), label], slots[_at(high), label]
            pairs[pair, 0], pairs[pair, 1] = s, label
            pairs[pair, 2], pairs[pair, 3], pairs[pair, 4] = a, c, d
            n_pairs += a != d
        is_last = batch.gene[s] < 0
        batch.ends[_at(individual), 0], batch.ends[_at(individual), 1] = n_pairs, s + 1
        individual += is_last
        last_low, last_high = start if is_last else low, start if is_last else high
    return n_pairs


@kernel(nogil=True, error_model="numpy")
def entropy_sums(
    population: Floats, genes: Genes, points: Points, sums: Sums, group: tuple[int, ...]
) -> tuple[Floats, Floats]:
    """Σ f(n_fk) and Σ f(n_f) over the searched columns, for each individual and lane.

    Only the length of `group` matters: it is a compile-time constant, and divides the lanes.
    Which sets hold which classes cannot be predicted, so the inner loops have no branches.
    """
    weight, moment, n_classes = sums.weight, sums.moment, points.slots.shape[1]
    n_lanes, width, most = weight.shape[1], len(group), 0
    joint, marginal = np.zeros((len(population), n_lanes)), np.zeros((len(population), n_lanes))
    for column in range(len(genes.ranges)):
        most = max(most, _BATCH_SETS + genes.starts[column + 1] - genes.starts[column] + 1)
    batch = _Batch(
        np.empty(most, np.int64),
        np.empty(most),
        np.empty(2 * most, np.int64),
        np.empty(2 * most),
        np.empty(most),
        np.empty(most),
        np.empty((most * n_classes + 1, 5), np.int64),
        np.empty((most, 2), np.int64),
    )
    pairs, masses = batch.pairs, np.zeros(most * (n_classes + 1) * width + LOG_BLOCK, np.float32)
    # By class, what the set below took of the last crossover. A last set leaves 0.
    taken = np.zeros(n_classes * width)
    nothing = _load(taken, 0, group)
    # Columns are the outer loop, so that each one's sums stay in the cache.
    for column in range(len(genes.ranges)):
        following = 0
        while following < len(population):
            check_signals()
            first, n_sets = following, 0
            while following < len(population) and n_sets < _BATCH_SETS:
                for gene in range(genes.starts[column], genes.starts[column + 1]):
                    half_width = population[_at(following), _at(gene)]
                    batch.gene[_at(n_sets)], batch.half_width[_at(n_sets)] = gene, half_width
                    n_sets += half_width >= 0
                batch.gene[n_sets], batch.half_width[n_sets] = -1, np.nan
                following, n_sets = following + 1, n_sets + 1
            _find_crossovers(batch, n_sets, genes, points, column)
            n_pairs = _find_pairs(batch, n_sets, points.slots, points.starts[column])

            for lane in range(0, n_lanes, width):
                # The masses of the pairs come first, and then those of the sets.
                for s in range(n_sets):
                    _store(masses, (n_pairs + s) * width, nothing, False)
                for p in range(n_pairs):
                    s, k, a = pairs[p, 0], pairs[p, 1] * width, pairs[p, 2] * n_lanes + lane
                    c, d = pairs[p, 3] * n_lanes + lane, pairs[p, 4] * n_lanes + lane
                    below = _load(weight, c, group)
                    gained = batch.top[_at(s)] * (_load(weight, d, group) - below)
                    gained = gained - (_load(moment, d, group) - _load(moment, c, group))
                    gained = batch.slope[_at(s)] * gained
                    mass = below - _load(weight, a, group) + gained - _load(taken, k, group)
                    _store(taken, k, gained, False)
                    _store(masses, p * width, mass, False)
                    _store(masses, (n_pairs + s) * width, mass, True)
                take_xlogx(masses, (n_pairs + n_sets) * width)
                p = s = 0
                for individual in range(following - first):
                    at = (first + individual) * n_lanes + lane
                    total = _load(joint, at, group)
                    while p < batch.ends[individual, 0]:
                        total, p = total + _load(masses, p * width, group), p + 1
                    _store(joint, at, total, False)
                    total = _load(marginal, at, group)
                    while s < batch.ends[individual, 1]:
                        total, s = total + _load(masses, (n_pairs + s) * width, group), s + 1
                    _store(marginal, at, total, False)
    check_signals()
    return joint, marginal


def index_points(genes: Genes, searched: Floats, labels: Ints, n_classes: int) -> Points:
    values, starts, above_cut, slots, n_slots = [], [0], [], [], 0
    places = np.full(searched.shape, -1, np.int64)
    for column, cells in enumerate(searched):
        known = ~np.isnan(cells)
        distinct, positions = np.unique(cells[known], return_inverse=True)
        places[column, known] = starts[-1] + positions
        cuts = genes.cuts[genes.starts[column] : genes.starts[column + 1]]
        above_cut.append(starts[-1] + np.searchsorted(distinct, cuts, side="right"))
        values.append(np.append(distinct, np.inf))
        starts.append(starts[-1] + len(distinct) + 1)
        # Each class opens with an empty slot, and gains one after each of its values.
        opens = np.zeros((n_classes, len(distinct) + 1), np.int64)
        opens[:, 0] = opens[labels[known], positions + 1] = 1
        slots.append((n_slots - 1 + opens.cumsum()).reshape(opens.shape).T)
        n_slots += opens.sum()
    return Points(
        np.concatenate(values),
        np.array(starts),
        places,
        np.concatenate(above_cut),
        np.ascontiguousarray(np.concatenate(slots)),
    )
