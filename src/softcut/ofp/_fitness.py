"""The fitness Σ_i I_i / Σ_i H_i of a partition, averaged over weighted samples of the rows.

I_i is the mutual information of column i's sets and the class, and H_i their joint entropy. Let
n_fk be the summed membership in set f of the rows of class k whose value is known, let n be their
total, and f(x) = x ln x. Then

    n I = Σ f(n_fk) − Σ f(n_f) − Σ f(n_k) + f(n)        n H = f(n) − Σ f(n_fk)

so only two sums depend on the cuts. A column counts in proportion to its n.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.special import xlogy

from softcut._types import Floats, Ints
from softcut.ofp._genetic import Genes
from softcut.partition._memberships import Memberships

MAX_TABLE_BYTES = 4 * 2**30


class _Points(NamedTuple):
    """The distinct values of column k are `values[starts[k]:starts[k + 1] - 1]`, then infinity."""

    values: Floats
    starts: Ints
    # Each row's place in `values` for each column, or -1 if it is missing.
    places: Ints
    # For each gene, the place of the first value above its cut.
    above_cut: Ints


class _Sums(NamedTuple):
    """Running sums over the values before each place, indexed by class × n_samples + sample."""

    weight: Floats
    # Of weight × (value − the column's middle value), up to a constant.
    moment: Floats


@njit(cache=True, nogil=True)
def _running_sums(points: _Points, labels: Ints, n_classes: int, samples: Floats) -> _Sums:
    n_samples = samples.shape[1]
    width = n_classes * n_samples
    weight, moment = np.zeros((len(points.values), width)), np.zeros((len(points.values), width))
    for column in range(len(points.places)):
        start, end = points.starts[column], points.starts[column + 1] - 1
        for row, place in enumerate(points.places[column]):
            if place >= 0:
                for sample in range(n_samples):
                    weight[place + 1, labels[row] * n_samples + sample] += samples[row, sample]
        # Summed outward from the middle, so that an outlier cannot swamp the other values.
        middle = (start + end) // 2
        for place in range(middle, end):
            x = points.values[place] - points.values[middle]
            for k in range(width):
                moment[place + 1, k] = moment[place, k] + weight[place + 1, k] * x
        for place in range(middle - 1, start - 1, -1):
            x = points.values[place] - points.values[middle]
            for k in range(width):
                moment[place, k] = moment[place + 1, k] - weight[place + 1, k] * x
        for place in range(start, end):
            for k in range(width):
                weight[place + 1, k] += weight[place, k]
    return _Sums(weight, moment)


@njit(cache=True, error_model="numpy")
def xlogx_in_place(x: NDArray[np.float32], size: int) -> None:
    """x ln x for the first `size` entries, within 3e-7 of the larger of x and the result.

    A call to the C library's logarithm would keep the loop from vectorising. This uses basic
    arithmetic only, so it also gives the same bits on every machine.
    """
    f = np.float32
    for i in range(size):
        value = max(x[i], f(1e-20))
        # value = 2^exponent × m, with m between √½ and √2.
        bits = f(value).view(np.int32)
        exponent = np.int32(np.int32(bits - 0x3F3504F3) >> 23)
        m = np.int32(bits - (exponent << 23)).view(np.float32)
        s = (m - f(1)) / (m + f(1))
        z = s * s
        log_m = s * (f(2) + z * (f(2 / 3) + z * (f(2 / 5) + z * f(2 / 7))))
        x[i] = value * (f(exponent) * f(0.6931471805599453) + log_m)


@njit(cache=True, inline="always")
def _place_above(values: Floats, x: float, low: int, high: int) -> int:
    """The first place from `low` to `high` whose value exceeds x; `high` if there is none."""
    while low < high:
        middle = (low + high) >> 1
        if values[middle] > x:
            high = middle
        else:
            low = middle + 1
    return low


@njit(cache=True, nogil=True, error_model="numpy")
def _entropy_sums(
    population: Floats, genes: Genes, points: _Points, sums: _Sums, n_classes: int
) -> tuple[Floats, Floats]:
    """Σ f(n_fk) and Σ f(n_f) over the searched columns, for each individual and sample."""
    weight, moment, values = sums.weight, sums.moment, points.values
    width = weight.shape[1]
    n_samples = width // n_classes
    joint, marginal = np.zeros((len(population), n_samples)), np.zeros((len(population), n_samples))
    # A block holds n_fk and then n_f for one set.
    block = width + n_samples
    n_blocks = max(1, 4096 // block)
    masses = np.zeros(n_blocks * block, np.float32)
    blocks = masses.reshape(n_blocks, block)
    cube = masses.reshape(n_blocks, n_classes + 1, n_samples)
    below, totals = np.empty(width), np.empty(block)
    for individual in range(len(population)):
        totals[:] = 0.0
        filled = 0
        for column in range(len(genes.ranges)):
            start, end = points.starts[column], points.starts[column + 1] - 1
            centre, last_gene = values[(start + end) // 2], genes.starts[column + 1]
            below[:] = 0.0
            high = start
            for gene in range(genes.starts[column], last_gene + 1):
                if gene == last_gene:
                    low, high, top, slope = end, end, 0.0, 0.0
                else:
                    cut, half_width = genes.cuts[gene], population[individual, gene]
                    if half_width < 0:
                        continue
                    place = points.above_cut[gene]
                    low = _place_above(values, cut - half_width, min(high, place), place)
                    high = _place_above(values, cut + half_width, place, end)
                    top = cut - centre + half_width
                    slope = 0.5 / half_width if high > low else 0.0
                # All that lies below the crossover, and of what lies in it, (top − x) × slope.
                for k in range(width):
                    inside = top * (weight[high, k] - weight[low, k])
                    mass = weight[low, k] + slope * (inside - (moment[high, k] - moment[low, k]))
                    blocks[filled, k] = mass - below[k]
                    below[k] = mass
                for sample in range(n_samples):
                    cube[filled, n_classes, sample] = cube[filled, 0, sample]
                for label in range(1, n_classes):
                    for sample in range(n_samples):
                        cube[filled, n_classes, sample] += cube[filled, label, sample]
                filled += 1
                if filled == n_blocks or (gene == last_gene and column == len(genes.ranges) - 1):
                    xlogx_in_place(masses, filled * block)
                    for done in range(filled):
                        for k in range(block):
                            totals[k] += blocks[done, k]
                    filled = 0
        for sample in range(n_samples):
            marginal[individual, sample] = totals[width + sample]
            for label in range(n_classes):
                joint[individual, sample] += totals[label * n_samples + sample]
    return joint, marginal


@njit(cache=True)
def _set_masses(
    cells: Memberships, column: int, labels: Ints, n_classes: int, samples: Floats
) -> Floats:
    """n_fk, by set, class and sample, for a column whose sets are given."""
    masses = np.zeros((cells.n_sets[column], n_classes, samples.shape[1]))
    for row in range(len(labels)):
        for entry in range(cells.starts[column, row], cells.starts[column, row + 1]):
            for sample in range(samples.shape[1]):
                mass = cells.degrees[entry] * samples[row, sample]
                masses[cells.sets[entry], labels[row], sample] += mass
    return masses


def _xlogx(x: Floats) -> Floats:
    return xlogy(x, x)


class Fitness:
    """Scores individuals on the samples that were last given to `use_samples`.

    `searched` holds the values of the columns that have genes. Every other column counts too:
    those of `cells` with their given sets, and those of `whole` as a single set.
    """

    def __init__(
        self, genes: Genes, searched: Floats, whole: Floats, cells: Memberships, labels: Ints
    ) -> None:
        self.genes, self.cells, self.labels = genes, cells, labels
        self.n_classes = int(labels.max()) + 1
        self.points = _index_points(genes, searched)
        # Thousands of whole columns usually share one pattern of missing values.
        known = np.packbits(~np.isnan(whole), axis=1)
        _, first, self.repeats = np.unique(
            known.view(f"V{known.shape[1]}").ravel(), return_index=True, return_counts=True
        )
        self.known = ~np.isnan(whole[first])

    def use_samples(self, samples: Floats) -> None:
        """`samples[row, sample]` is how often a sample holds a row."""
        needed = 16 * len(self.points.values) * self.n_classes * samples.shape[1]
        if needed > MAX_TABLE_BYTES:
            raise ValueError(
                f"The genetic search would need {needed / 2**30:.1f} GiB for this table, and its "
                f"limit is {MAX_TABLE_BYTES >> 30} GiB. Use fewer rows, rounded values, a lower "
                "beta, or crisp=True."
            )
        self.sums = _running_sums(self.points, self.labels, self.n_classes, samples)
        self.information, self.entropy = np.zeros((2, samples.shape[1]))
        totals = self.sums.weight[self.points.starts[1:] - 1]
        self._add_margins(totals.reshape(len(totals), self.n_classes, -1))
        for column in range(len(self.cells.n_sets)):
            masses = _set_masses(self.cells, column, self.labels, self.n_classes, samples)
            self._add_margins(masses.sum(axis=0, keepdims=True))
            self._add_sets(masses)
        if len(self.known):
            members = (self.labels == label for label in range(self.n_classes))
            counts = np.stack([self.known[:, rows] @ samples[rows] for rows in members], axis=1)
            entropies = _xlogx(counts.sum(axis=1)) - _xlogx(counts).sum(axis=1)
            self.entropy += (self.repeats[:, None] * entropies).sum(axis=0)

    def _add_margins(self, by_class: Floats) -> None:
        overall = _xlogx(by_class.sum(axis=1)).sum(axis=0)
        self.information += overall - _xlogx(by_class).sum(axis=(0, 1))
        self.entropy += overall

    def _add_sets(self, masses: Floats) -> None:
        joint = _xlogx(masses).sum(axis=(0, 1))
        self.information += joint - _xlogx(masses.sum(axis=1)).sum(axis=0)
        self.entropy -= joint

    def __call__(self, population: Floats) -> Floats:
        joint, marginal = _entropy_sums(
            population, self.genes, self.points, self.sums, self.n_classes
        )
        information, entropy = self.information + joint - marginal, self.entropy - joint
        # A sample of one class in one set has no entropy, apart from rounding.
        informative = entropy > 1e-6 * (1 + np.abs(joint))
        ratios = np.divide(information, entropy, out=np.zeros_like(joint), where=informative)
        return ratios.mean(axis=1)


def _index_points(genes: Genes, searched: Floats) -> _Points:
    values, starts, above_cut = [], [0], []
    places = np.full(searched.shape, -1, np.int64)
    for column, cells in enumerate(searched):
        known = ~np.isnan(cells)
        distinct, positions = np.unique(cells[known], return_inverse=True)
        places[column, known] = starts[-1] + positions
        cuts = genes.cuts[genes.starts[column] : genes.starts[column + 1]]
        above_cut.append(starts[-1] + np.searchsorted(distinct, cuts, side="right"))
        values.append(np.append(distinct, np.inf))
        starts.append(starts[-1] + len(distinct) + 1)
    return _Points(np.concatenate(values), np.array(starts), places, np.concatenate(above_cut))
