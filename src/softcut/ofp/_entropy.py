"""Kernels that sum n ln n over the sets of every individual, for many samples at once.

With each column sorted once, running sums of w and w·x give a trapezoid's mass from two binary
searches, whatever the number of rows. The samples lie side by side, in SIMD lanes.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from softcut._types import Floats, Ints
from softcut.ofp._genetic import Genes

# Masses wait in buffers of this length, so that the logarithm runs over long arrays.
_BUFFER = 2048
MAX_LANES = _BUFFER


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


class _Crossover(NamedTuple):
    """The places from `low` up to `high`. `top` is their upper bound, less the middle value."""

    low: int
    high: int
    top: float
    slope: float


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


@njit(cache=True, error_model="numpy", inline="always")
def fast_xlogx(x: np.float32) -> np.float32:
    """x ln x, within 3e-7 of the larger of x and the result.

    A call to the C library's logarithm would keep a loop from vectorising. This uses basic
    arithmetic only, so it also gives the same bits on every machine.
    """
    f = np.float32
    value = max(x, f(1e-20))
    # value = 2^exponent × m, with m between √½ and √2.
    bits = f(value).view(np.int32)
    exponent = np.int32(np.int32(bits - 0x3F3504F3) >> 23)
    m = np.int32(bits - (exponent << 23)).view(np.float32)
    s = (m - f(1)) / (m + f(1))
    z = s * s
    log_m = s * (f(2) + z * (f(2 / 3) + z * (f(2 / 5) + z * f(2 / 7))))
    return value * (f(exponent) * f(0.6931471805599453) + log_m)


def _allocate_on_stack(_: Any) -> Any:
    """Room for _BUFFER floats on the stack.

    The compiler can tell that it overlaps no array, which spares short loops their run-time checks.
    """

    def emit(context: Any, builder: Any, *_: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(types.float32), size=_BUFFER)

    return types.CPointer(types.float32)(), emit


_stack_buffer: Any = intrinsic(_allocate_on_stack)


@njit(cache=True, error_model="numpy")
def _drain(masses: Any, size: int, totals: Floats) -> None:
    """Add x ln x of the waiting masses to each lane's total."""
    for i in range(size):
        masses[i] = fast_xlogx(masses[i])
    for start in range(0, size, len(totals)):
        for lane in range(len(totals)):
            totals[lane] += masses[start + lane]


@njit(cache=True, nogil=True, error_model="numpy")
def entropy_sums(
    population: Floats, genes: Genes, points: Points, sums: Sums
) -> tuple[Floats, Floats]:
    """Σ f(n_fk) and Σ f(n_f) over the searched columns, for each individual and lane."""
    weight, moment, values, slots = sums.weight, sums.moment, points.values, points.slots
    n_classes, n_lanes = slots.shape[1], weight.shape[1]
    joint_masses, set_masses = _stack_buffer(), _stack_buffer()
    joint, marginal = np.zeros((len(population), n_lanes)), np.zeros((len(population), n_lanes))
    active = np.empty(len(genes.cuts) + 1, np.int64)
    for individual in range(len(population)):
        n_joint = n_sets = 0
        for column in range(len(genes.ranges)):
            start, end = points.starts[column], points.starts[column + 1] - 1
            centre, n_active = values[(start + end) // 2], 0
            for gene in range(genes.starts[column], genes.starts[column + 1]):
                active[n_active] = gene
                n_active += population[individual, gene] >= 0
            # A set lies between two crossovers; the outer ones are at the ends of the column.
            left = _Crossover(start, start, 0.0, 0.0)
            for position in range(n_active + 1):
                right = _Crossover(end, end, 0.0, 0.0)
                if position < n_active:
                    gene, following = active[position], active[min(position + 1, n_active - 1)]
                    cut, half_width = genes.cuts[gene], population[individual, gene]
                    place = points.above_cut[gene]
                    limit = end if following == gene else points.above_cut[following]
                    low = _place_above(values, cut - half_width, left.high, place)
                    high = _place_above(values, cut + half_width, place, limit)
                    slope = 0.5 / half_width if high > low else 0.0
                    right = _Crossover(low, high, cut - centre + half_width, slope)
                for lane in range(n_lanes):
                    set_masses[n_sets + lane] = 0
                for label in range(n_classes):
                    a, d = slots[left.low, label], slots[right.high, label]
                    if a == d:
                        continue
                    b, c = slots[left.high, label], slots[right.low, label]
                    for lane in range(n_lanes):
                        # A value x inside a crossover gives (top − x) × slope to the lower set.
                        lost = left.top * (weight[b, lane] - weight[a, lane])
                        lost = left.slope * (lost - (moment[b, lane] - moment[a, lane]))
                        gained = right.top * (weight[d, lane] - weight[c, lane])
                        gained = right.slope * (gained - (moment[d, lane] - moment[c, lane]))
                        mass = np.float32(weight[c, lane] - weight[a, lane] + gained - lost)
                        joint_masses[n_joint + lane] = mass
                        set_masses[n_sets + lane] += mass
                    n_joint += n_lanes
                    if n_joint + n_lanes > _BUFFER:
                        _drain(joint_masses, n_joint, joint[individual])
                        n_joint = 0
                n_sets += n_lanes
                if n_sets + n_lanes > _BUFFER:
                    _drain(set_masses, n_sets, marginal[individual])
                    n_sets = 0
                left = right
        _drain(joint_masses, n_joint, joint[individual])
        _drain(set_masses, n_sets, marginal[individual])
    return joint, marginal


@njit(cache=True)
def _place_above(values: Floats, x: float, low: int, high: int) -> int:
    """The first place from `low` to `high` whose value exceeds x; `high` if there is none."""
    size = high - low + 1
    while size > 1:
        half = size >> 1
        low += half * (values[low + half - 1] <= x)
        size -= half
    return low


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
