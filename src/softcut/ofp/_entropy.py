"""Kernels that sum n ln n over the sets of every individual, for many samples at once.

With each column sorted once, running sums of w and w·x give a trapezoid's mass from two binary
searches, whatever the number of rows. The samples lie side by side, in SIMD lanes.
"""

import operator
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import njit, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from softcut._types import Floats, Ints
from softcut.ofp._genetic import Genes

# Samples are taken this many at a time, unless there is only one.
LANE_GROUP = 8
# Each step of a logarithm waits for the last, so several registers of them go side by side.
LOG_BLOCK = 32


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


@njit(cache=True, nogil=True)
def running_sums(points: Points, labels: Ints, samples: Floats) -> Sums:
    slots, values, n_lanes = points.slots, points.values, samples.shape[1]
    weight, moment = np.zeros((slots[-1, -1] + 1, n_lanes)), np.zeros((slots[-1, -1] + 1, n_lanes))
    for column in range(len(points.places)):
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


@njit(cache=True, inline="always")
def _at(index: int) -> np.uint64:
    """An index that Numba need not test for being negative."""
    return np.uint64(index)


@njit(cache=True, inline="always")
def take_xlogx(masses: Any, size: int) -> None:
    """Replace the first `size` masses by x ln x, and any others in their last block."""
    for index in range(0, size, LOG_BLOCK):
        _xlogx_block(masses, index)


@njit(cache=True, nogil=True, error_model="numpy")
def entropy_sums(
    population: Floats, genes: Genes, points: Points, sums: Sums, group: tuple[int, ...]
) -> tuple[Floats, Floats]:
    """Σ f(n_fk) and Σ f(n_f) over the searched columns, for each individual and lane.

    Only the length of `group` matters: it is a compile-time constant, and divides the lanes.
    Which sets hold which classes cannot be predicted, so the inner loops have no branches.
    """
    weight, moment, values, slots = sums.weight, sums.moment, points.values, points.slots
    n_classes, n_lanes, width = slots.shape[1], weight.shape[1], len(group)
    joint, marginal = np.zeros((len(population), n_lanes)), np.zeros((len(population), n_lanes))
    most = 1
    for column in range(len(genes.ranges)):
        most = max(most, genes.starts[column + 1] - genes.starts[column] + 1)
    # Set s ends with crossover s, which spans the places from `edges[2s]` up to `edges[2s + 1]`.
    active, edges = np.empty(most, np.int64), np.empty(2 * most, np.int64)
    bounds, tops, slopes = np.empty(2 * most), np.empty(most), np.empty(most)
    # For each class that occurs in a set: the set, the class, and its slots at the two edges.
    pairs = np.empty((most * n_classes + 1, 4), np.int64)
    masses = np.zeros(most * (n_classes + 1) * width + LOG_BLOCK, np.float32)
    # By class: the weight below the last crossover, and what the set below took of that crossover.
    passed, taken = np.zeros(n_classes * width), np.zeros(n_classes * width)
    nothing = _load(passed, 0, group)
    # Columns are the outer loop, so that each one's sums stay in the cache.
    for column in range(len(genes.ranges)):
        start, end = points.starts[column], points.starts[column + 1] - 1
        centre = values[(start + end) // 2]
        for individual in range(len(population)):
            n_cuts = 0
            for gene in range(genes.starts[column], genes.starts[column + 1]):
                active[_at(n_cuts)] = gene
                n_cuts += population[_at(individual), _at(gene)] >= 0

            # Each edge lies between two cuts, and all are found by binary searches in step.
            previous, size = start, 0
            for s in range(n_cuts):
                gene = _at(active[s])
                cut, half_width = genes.cuts[gene], population[_at(individual), gene]
                bounds[_at(2 * s)], bounds[_at(2 * s + 1)] = cut - half_width, cut + half_width
                tops[s], slopes[s] = cut - centre + half_width, 0.5 / half_width
                place = points.above_cut[gene]
                edges[_at(2 * s)], edges[_at(2 * s + 1)] = previous, place
                previous, size = place, max(size, place - previous)
            size = max(size, end - previous) + 1
            while size > 1:
                half = size >> 1
                for edge in range(2 * n_cuts):
                    probe = _at(min(edges[edge] + half - 1, end))
                    edges[edge] += half * (values[probe] <= bounds[edge])
                size -= half
            edges[2 * n_cuts] = edges[2 * n_cuts + 1] = end
            tops[n_cuts] = 0.0

            n_pairs, last_low, last_high = 0, start, start
            for s in range(n_cuts + 1):
                # Crossovers that touch may overlap by a rounding error.
                low, high = max(edges[_at(2 * s)], last_high), edges[_at(2 * s + 1)]
                slopes[s] = slopes[s] if high > low else 0.0
                for label in range(n_classes):
                    c, d, pair = slots[_at(low), label], slots[_at(high), label], _at(n_pairs)
                    pairs[pair, 0], pairs[pair, 1], pairs[pair, 2], pairs[pair, 3] = s, label, c, d
                    n_pairs += slots[_at(last_low), label] != d
                last_low, last_high = low, high

            for lane in range(0, n_lanes, width):
                for label in range(n_classes):
                    _store(passed, label * width, nothing, False)
                    _store(taken, label * width, nothing, False)
                for s in range(n_cuts + 1):
                    _store(masses, (n_pairs + s) * width, nothing, False)
                for p in range(n_pairs):
                    s, k = pairs[p, 0], pairs[p, 1] * width
                    c, d = pairs[p, 2] * n_lanes + lane, pairs[p, 3] * n_lanes + lane
                    below = _load(weight, c, group)
                    # A value x inside a crossover gives (top − x) × slope to the lower set.
                    gained = tops[_at(s)] * (_load(weight, d, group) - below)
                    gained = gained - (_load(moment, d, group) - _load(moment, c, group))
                    gained = slopes[_at(s)] * gained
                    mass = below - _load(passed, k, group) + gained - _load(taken, k, group)
                    _store(passed, k, below, False)
                    _store(taken, k, gained, False)
                    _store(masses, p * width, mass, False)
                    _store(masses, (n_pairs + s) * width, mass, True)
                take_xlogx(masses, (n_pairs + n_cuts + 1) * width)
                at = individual * n_lanes + lane
                total = _load(joint, at, group)
                for p in range(n_pairs):
                    total = total + _load(masses, p * width, group)
                _store(joint, at, total, False)
                total = _load(marginal, at, group)
                for p in range(n_pairs, n_pairs + n_cuts + 1):
                    total = total + _load(masses, p * width, group)
                _store(marginal, at, total, False)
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
