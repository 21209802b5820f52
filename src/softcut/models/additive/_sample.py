"""The training rows as the core takes them."""

from dataclasses import dataclass, replace

import numpy as np

from softcut._types import Floats, Ints
from softcut.inputs import Category, Columns, Table
from softcut.models.additive._core import Target
from softcut.partition import Partition

# Two columns that allow more pairs than this for each distinct row seldom repeat one by chance.
_MOST_PAIRS = 30
_FAR_MORE = 5
# More evidence in one row would drown the prior, and leave the equations singular.
_MOST_EVIDENCE = 1e6


@dataclass(frozen=True)
class Sample:
    """Distinct rows in a fixed order."""

    columns: Columns
    # The sets that the user asked for, if any.
    partition: Partition | None
    classes: tuple[Category, ...]
    values: Floats
    # Class codes, or a quantity.
    y: Floats
    # The evidence in each row, which is 1 for one observation.
    weights: Floats
    # Its share of the user's rows, whatever its class weighs.
    shares: Floats

    def target(self) -> Target:
        if not self.classes:
            centre, spread = self.units()
            return Target(((self.y - centre) / (spread or 1))[None], self.weights, 1.0)
        outputs = np.arange(len(self.classes) == 2, len(self.classes))
        return Target((self.y == outputs[:, None]).astype(float), self.weights, None)

    def units(self) -> tuple[float, float]:
        """What a score of 0 stands for, and a difference of 1."""
        if self.classes:
            return 0.0, 1.0
        if self.y.min() == self.y.max():
            return float(self.y[0]), 0.0
        parts = self.weights / self.weights.sum()
        deviations = self.y - self.y @ parts
        largest = np.abs(deviations).max()  # or the squares could overflow
        return float(self.y @ parts), float(largest * np.sqrt((deviations / largest) ** 2 @ parts))

    def room(self, change: float) -> float:
        """A change of score in the target's units, for rounding.

        Rare large targets make the spread many times the mean, which must not be rounded away.
        """
        if self.classes:
            return change
        return min(change * self.units()[1], float(np.abs(self.y) @ self.shares) / 2)

    def at_most(self, n_rows: int) -> "Sample":
        """A fixed draw of the rows. The largest classes give way, so a rare one stays whole.

        A heavy row is always drawn, and gives way by weighing less.
        """
        if n_rows >= len(self.y):
            return self
        groups = self.y.astype(np.int64) if self.classes else np.zeros(len(self.y), np.int64)
        is_heavy = self.shares > 2 / n_rows
        order = np.lexsort((np.random.default_rng(0).random(len(groups)), ~is_heavy, groups))
        turns = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        drawn = np.sort(order[np.argsort(turns, kind="stable")[:n_rows]])
        own = groups[drawn]
        kept = np.where(is_heavy[drawn], np.bincount(own)[own] / np.bincount(groups)[own], 1)
        values, y, shares = self.values.take(drawn, 1), self.y[drawn], self.shares[drawn] * kept
        weights = self.weights[drawn] * kept
        return replace(self, values=values, y=y, weights=weights, shares=shares / shares.sum())


def make_sample(
    table: Table,
    y: Floats,
    weights: Floats,
    partition: Partition | None = None,
    classes: tuple[Category, ...] = (),
    class_factors: Floats | None = None,
) -> Sample:
    """Equal rows are merged, and their weights scaled to sum to Kish's effective number of rows.

    So weights and copies say what counts for more, but are no further evidence.
    """
    first, copy_of = _distinct(np.vstack([y, table.values]))
    values, y, copies = table.values.take(first, axis=1), y[first], np.bincount(copy_of)
    parts = (weights / weights.max()).clip(1e-100)
    counts, cells = np.bincount(copy_of, parts), np.vstack([y, values])
    # By row, the weight of one observation.
    if copies.max() == 1 and (weights % 1 == 0).all() and _is_tally(cells):
        sizes = np.full(len(y), 1 / weights.max())
    else:
        cells, groups = (values, y) if classes else (cells, np.zeros(len(y)))
        sizes = _copies_of_one(cells, groups, copies) * np.bincount(copy_of, parts**2) / counts
        # A very heavy row or two can mislead the fit in few places, and must not silence the rest.
        sizes = sizes.clip(max=np.sort(sizes)[-3:][0])
    factors = np.ones(len(y)) if class_factors is None else class_factors[y.astype(np.int64)]
    factors = (factors / factors.max()).clip(1e-50)
    pulls = counts * factors
    evidence = pulls / max(pulls @ (sizes * factors) / pulls.sum(), pulls.max() / _MOST_EVIDENCE)
    return Sample(table.columns, partition, classes, values, y, evidence, counts / counts.sum())


def _distinct(cells: Floats) -> tuple[Ints, Ints]:
    """The first of each distinct row, in order of value, and which of them each row equals."""
    records = np.ascontiguousarray(np.where(np.isnan(cells), np.inf, cells + 0.0).T)
    # As big-endian integers with the sign turned, the bytes of floats sort as the numbers do.
    bits = records.view(np.int64)
    keys = (bits ^ (bits >> 63 | np.int64(-(2**63)))).astype(">i8")
    as_bytes = keys.view(f"V{keys[0].nbytes}").ravel()
    return np.unique(as_bytes, return_index=True, return_inverse=True)[1:]


def _n_values(cells: Floats) -> Ints:
    """Of each column, from the fewest up."""
    ascending = np.sort(cells)
    return np.sort(1 + (ascending[:, 1:] > ascending[:, :-1]).sum(axis=1))


def _is_tally(cells: Floats) -> bool:
    """Rows of so few values would repeat by chance, had they not been counted."""
    n_values, n_rows = _n_values(cells), cells.shape[1]
    return 2 * n_values[-1] <= n_rows and np.log(n_values).sum() <= np.log(_MOST_PAIRS * n_rows)


def _copies_of_one(cells: Floats, groups: Floats, copies: Ints) -> Floats:
    """How many copies of each row make one observation.

    All do, unless the table has so few values that equal rows are natural, or the row is far more
    common than is usual in its class, as one of all zeros can be.
    """
    if _n_values(cells)[-2:].prod() <= min(copies.sum(), _MOST_PAIRS * len(copies)):
        return np.ones(len(copies))
    usual = np.full(len(copies), np.median(copies))
    for group in np.unique(groups):
        n_rows = (own := groups == group).sum()
        # A varied class may have been oversampled. One of a few like patterns was not.
        if n_rows > _MOST_PAIRS or _n_values(cells[:, own])[-2:].prod() > n_rows * (n_rows + 1) / 2:
            usual[own] = np.median(copies[own])
    return np.where(copies > _FAR_MORE * usual, usual, copies)
