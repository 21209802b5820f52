"""Kernels that sum n ln n over the sets of every individual, for many samples at once.

The samples lie side by side, in SIMD lanes.
"""

import operator
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from softcut._kernels import check_signals, inner_kernel, kernel
from softcut._types import Floats, Ints
from softcut.fuzzify.ofp._genetic import Genes
from softcut.fuzzify.ofp._memo import LINE, Memo, Sets, at, look_up
from softcut.fuzzify.ofp._sums import Points, Sums

# Each step of a logarithm waits for the last, so several registers of them go side by side.
LOG_BLOCK = 32
# Few enough that their masses stay in the first-level cache.
_BATCH_SETS = 48
# A set's terms are fetched into the cache so many sets before they are added.
_AHEAD = 6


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


def _define_prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, _ = _address(context, builder, array, args[0], args[1], 1)
        number, address = ir.IntType(32), builder.bitcast(address, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        # To be read, into every level of the cache, as data.
        builder.call(function, [address, number(0), number(3), number(1)])

    return types.void(array, types.intp), emit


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
_prefetch: Any = intrinsic(_define_prefetch)
_xlogx_block: Any = intrinsic(_define_xlogx)
_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")


@kernel(inline="always")
def take_xlogx(masses: Any, size: int) -> None:
    """Replace the first `size` masses by x ln x, and any others in their last block."""
    for index in range(0, size, LOG_BLOCK):
        _xlogx_block(masses, index)


class _Batch(NamedTuple):
    """Some new sets of one column. Set b of them lies between the crossovers 2b and 2b + 1."""

    # Crossover c spans the places from `edges[2c]` up to `edges[2c + 1]`, between these bounds.
    edges: Ints
    bounds: Floats
    # A value x inside it gives (top − x) × slope to the set below.
    top: Floats
    slope: Floats
    # For each class that occurs in a set: the set, and the class's slots at its four edges.
    pairs: Ints


@inner_kernel()
def _find_crossovers(
    batch: _Batch, new: Ints, sets: Sets, genes: Genes, points: Points, column: int
) -> None:
    values, edges, bounds = points.values, batch.edges, batch.bounds
    start, end = points.starts[column], points.starts[column + 1] - 1
    centre = values[(start + end) // 2]
    for c in range(2 * len(new)):
        listed, beyond = at(new[c >> 1] - 1 + (c & 1)), np.inf if c & 1 else -np.inf
        is_end, half_width = sets.gene[listed] < 0, sets.half_width[listed]
        cut, low = genes.cuts[at(max(sets.gene[listed], 0))], sets.low[listed]
        bounds[at(2 * c)] = beyond if is_end else low
        bounds[at(2 * c + 1)] = beyond if is_end else cut + half_width
        batch.top[c] = 0.0 if is_end else cut - centre + half_width
        batch.slope[c] = 0.5 / half_width
        edges[at(2 * c)] = edges[at(2 * c + 1)] = start
    # All edges are found by binary searches in step.
    size = end - start + 1
    while size > 1:
        half = size >> 1
        for edge in range(4 * len(new)):
            edges[edge] += half * (values[at(edges[edge] + half - 1)] <= bounds[edge])
        size -= half
    for c in range(2 * len(new)):
        batch.slope[c] = batch.slope[c] if edges[at(2 * c + 1)] > edges[at(2 * c)] else 0.0


@inner_kernel()
def _find_pairs(batch: _Batch, n_sets: int, slots: Ints) -> int:
    pairs, edges, n_pairs = batch.pairs, batch.edges, 0
    for s in range(n_sets):
        a, b = at(edges[at(4 * s)]), at(edges[at(4 * s + 1)])
        c, d = at(edges[at(4 * s + 2)]), at(edges[at(4 * s + 3)])
        for label in range(slots.shape[1]):
            pair, first, last = at(n_pairs), slots[a, label], slots[d, label]
            pairs[pair, 0], pairs[pair, 1], pairs[pair, 4] = s, first, last
            pairs[pair, 2], pairs[pair, 3] = slots[b, label], slots[c, label]
            n_pairs += first != last
    return n_pairs


@kernel(nogil=True, error_model="numpy")
def entropy_sums(
    population: Floats,
    genes: Genes,
    points: Points,
    sums: Sums,
    memo: Memo,
    sets: Sets,
    group: tuple[int, ...],
) -> Floats:
    """For each individual: Σ f(n_f) and Σ f(n_fk) over the searched columns, in each lane.

    Only the length of `group` matters: it is a compile-time constant, and divides the lanes.
    Which sets hold which classes cannot be predicted, so the inner loops have no branches.
    """
    (weight, moment), terms, n_classes = sums, memo.terms, points.slots.shape[1]
    n_lanes, width = weight.shape[1], len(group)
    totals = np.zeros((len(population), 2, n_lanes))
    edges, bounds = np.empty(4 * _BATCH_SETS, np.int64), np.empty(4 * _BATCH_SETS)
    top, slope = np.empty(2 * _BATCH_SETS), np.empty(2 * _BATCH_SETS)
    pairs = np.empty((_BATCH_SETS * n_classes + 1, 5), np.int64)
    batch = _Batch(edges, bounds, top, slope, pairs)
    masses = np.zeros(_BATCH_SETS * (n_classes + 1) * width + LOG_BLOCK, np.float32)
    nothing = _load(totals, 0, group)
    # Columns are the outer loop, so that each one's sums stay in the cache.
    for column in range(len(genes.ranges)):
        n_sets, n_new = look_up(population, genes, column, memo, sets)
        for first in range(0, n_new, _BATCH_SETS):
            check_signals()
            new = sets.new[first : min(first + _BATCH_SETS, n_new)]
            _find_crossovers(batch, new, sets, genes, points, column)
            for s in new:
                for line in range(0, 2 * n_lanes, LINE):
                    _prefetch(terms, 2 * n_lanes * sets.entry[at(s)] + line)
            n_pairs = _find_pairs(batch, len(new), points.slots)
            for lane in range(0, n_lanes, width):
                # The masses of the pairs come first, and then those of the sets.
                for s in range(len(new)):
                    _store(masses, (n_pairs + s) * width, nothing, False)
                for p in range(n_pairs):
                    s, lower, upper = pairs[p, 0], at(2 * pairs[p, 0]), at(2 * pairs[p, 0] + 1)
                    a, b = pairs[p, 1] * n_lanes + lane, pairs[p, 2] * n_lanes + lane
                    c, d = pairs[p, 3] * n_lanes + lane, pairs[p, 4] * n_lanes + lane
                    before, below = _load(weight, a, group), _load(weight, c, group)
                    lost = top[lower] * (_load(weight, b, group) - before)
                    lost = lost - (_load(moment, b, group) - _load(moment, a, group))
                    gained = top[upper] * (_load(weight, d, group) - below)
                    gained = gained - (_load(moment, d, group) - _load(moment, c, group))
                    mass = below - before + slope[upper] * gained - slope[lower] * lost
                    _store(masses, p * width, mass, False)
                    _store(masses, (n_pairs + s) * width, mass, True)
                take_xlogx(masses, (n_pairs + len(new)) * width)
                for s in range(len(new)):
                    term = 2 * n_lanes * sets.entry[at(new[s])] + lane
                    _store(terms, term, _load(masses, (n_pairs + s) * width, group), False)
                    _store(terms, term + n_lanes, nothing, False)
                for p in range(n_pairs):
                    term = 2 * n_lanes * sets.entry[at(new[at(pairs[p, 0])])] + lane
                    _store(terms, term + n_lanes, _load(masses, p * width, group), True)

        total = 0
        for s in range(1, n_sets + 1):
            term = 2 * n_lanes * sets.entry[at(s)]
            coming = 2 * n_lanes * sets.entry[at(min(s + _AHEAD, n_sets))]
            for lane in range(0, 2 * n_lanes, width):
                for line in range(0, width, LINE):
                    _prefetch(terms, coming + lane + line)
                _store(totals, total + lane, _load(terms, term + lane, group), True)
            total += 2 * n_lanes * (sets.gene[at(s)] < 0)
        check_signals()
    return totals
