"""The training rows as the core takes them."""

from dataclasses import dataclass, replace

import numpy as np

from softcut._types import Bools, Floats, Ints
from softcut.inputs import Category, Columns
from softcut.models.additive._core import Target
from softcut.partition import Partition

# Two columns that allow more pairs than this for each distinct row seldom repeat one by chance.
_MOST_PAIRS = 30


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
    # How many of the user's rows each stands for, whatever its class weighs.
    counts: Floats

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

    def rows(self, chosen: Ints | Bools) -> "Sample":
        each = {name: getattr(self, name)[chosen] for name in ("y", "weights", "counts")}
        return replace(self, values=np.ascontiguousarray(self.values[:, chosen]), **each)

    def at_most(self, n_rows: int) -> "Sample":
        """A fixed draw of the rows. The largest classes give way, so a rare one stays whole."""
        if n_rows >= len(self.y):
            return self
        groups = self.y if self.classes else np.zeros(len(self.y))
        order = np.lexsort((np.random.default_rng(0).random(len(self.y)), groups))
        turns = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        return self.rows(np.sort(order[np.argsort(turns, kind="stable")[:n_rows]]))


def merge_rows(values: Floats, y: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The distinct rows and their summed weights. Then neither order nor copies can matter."""
    records = np.ascontiguousarray(np.vstack([y, values]).T)
    records[np.isnan(records)] = np.inf
    # As big-endian integers with the sign turned, the bytes of floats sort as the numbers do.
    bits = (records + 0.0).view(np.int64)
    keys = (bits ^ (bits >> 63 | np.int64(-(2**63)))).astype(">i8")
    as_bytes = keys.view(f"V{keys[0].nbytes}").ravel()
    _, first, copy_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    unit = 1.0 if 1e-50 < weights.max() < 1e50 else weights.max()
    counts = np.bincount(copy_of, weights / unit).clip(1e-100)
    return np.ascontiguousarray(values[:, first]), y[first], counts


def evidence(values: Floats, y: Floats, counts: Floats, class_factors: Floats) -> Floats:
    """The weights of distinct rows, scaled so that they sum to Kish's effective number of rows.

    Weights and copies say what counts for more, but are no further evidence. The exception is a
    table of so few values that equal rows are natural: there a weight is a number of rows.
    """
    if len(class_factors):
        groups, ascending = y.astype(np.int64), np.sort(values)
        factors = (class_factors[groups] / class_factors[groups].max()).clip(1e-100)
    else:
        groups, ascending = np.zeros(len(y), np.int64), np.sort(np.vstack([values, y]))
        factors = np.ones(len(y))
    n_values = np.sort(1 + (ascending[:, 1:] > ascending[:, :-1]).sum(axis=1))
    counts = counts / min(counts.mean(), 1)
    if n_values[-2:].prod() <= min(counts.sum(), _MOST_PAIRS * len(y)):
        repeats, each = counts, factors
    else:
        repeats, each = np.ones(len(y)), _usual(counts, groups) * factors
    return counts * factors * (repeats @ each / (repeats @ each**2))


def _usual(counts: Floats, groups: Ints) -> Floats:
    """A few much repeated rows, such as all zeros, say nothing about the rest of their class."""
    result = counts.copy()
    for group in np.unique(groups) if np.ptp(counts) else ():
        own = groups == group
        result[own] = counts[own].clip(max=np.quantile(counts[own], 0.9, method="lower"))
    return result
