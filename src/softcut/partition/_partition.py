"""`Partition`: ordered trapezoids for each column of a table."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from softcut._types import Data, Floats, Ints
from softcut.inputs import Category, Columns, Table, as_frame, check_output_size, read_table
from softcut.partition import _json, _sets
from softcut.partition._memberships import Memberships, table_codes, table_memberships

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Partition:
    """Ordered fuzzy sets for each column of a table. Immutable.

    A set is a trapezoid (a, b, c, d): membership rises from `a` to `b`, is 1 up to `c`, and falls
    to 0 at `d`. Triangles and intervals are special cases, and infinite corners open a set to
    one side. Sets may leave gaps, and memberships need not sum to 1. A value exactly on a crisp
    cut belongs to the lower set. A nominal column has one set per category.

    Parameters
    ----------
    sets : sequence of (array-like of shape (n_sets, 4) or None)
        Each column's sets, from left to right. None leaves a numeric column whole, and is the
        entry for a nominal column.
    names : sequence of str, optional
        Column names. A DataFrame must then have these columns, in this order.
    categories : sequence of (sequence or None), optional
        For each column, its categories, or None if it is numeric.
    units : sequence of str, optional
        Each column's unit, or "" for none. `softcut discretize` refuses a file in other units.

    Attributes
    ----------
    corners : ndarray of shape (total number of sets, 4)
    offsets : ndarray of shape (n_columns + 1,)
        The sets of column `j` are `corners[offsets[j]:offsets[j + 1]]`.

    Examples
    --------
    >>> partition = Partition.from_cuts([[5.0]], half_widths=[[1.0]], names=["length"])
    >>> partition.memberships([[3.0], [5.5]])
    array([[1.  , 0.  ],
           [0.25, 0.75]])
    >>> Partition.from_json(partition.to_json()) == partition
    True
    """

    units: tuple[str, ...] | None = None

    def __init__(
        self,
        sets: Sequence[ArrayLike | None],
        *,
        names: Sequence[str] | None = None,
        categories: Sequence[Sequence[Category] | None] | None = None,
        units: Sequence[str] | None = None,
    ) -> None:
        if units is not None:
            if len(units) != len(sets):
                raise ValueError("units needs one entry for each column.")
            self.units = tuple(units)
        if categories is None:
            categories = [None] * len(sets)
        if not 0 < len(sets) == len(categories) == len(sets if names is None else names):
            raise ValueError("sets, names and categories need one entry for each column.")
        self.columns = Columns(
            None if names is None else tuple(map(str, names)),
            tuple(
                None if values is None else tuple(np.array(values, dtype=object).tolist())
                for values in categories
            ),
        )
        blocks = [
            _sets.as_corners(given, self.columns, column) for column, given in enumerate(sets)
        ]
        self.corners: Floats = np.concatenate(blocks)
        self.offsets: Ints = np.cumsum([0, *map(len, blocks)], dtype=np.int64)
        _sets.check_corners(self.corners, self.offsets, self.columns)
        self.corners.flags.writeable = self.offsets.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.corners.flags.writeable = self.offsets.flags.writeable = False

    @classmethod
    def from_cuts(
        cls,
        cuts: Sequence[ArrayLike],
        *,
        half_widths: Sequence[ArrayLike] | None = None,
        names: Sequence[str] | None = None,
        categories: Sequence[Sequence[Category] | None] | None = None,
    ) -> "Partition":
        """Cover the whole line with sets that meet at each column's ascending `cuts`.

        A cut p with half-width d is a linear crossover from p − d to p + d. Without
        `half_widths` the sets are intervals. A nominal column has no cuts.
        """
        if half_widths is None:
            sets = _sets.intervals(cuts)
        else:
            sets = [_sets.around_cuts(*pair) for pair in zip(cuts, half_widths, strict=True)]
        return cls(sets, names=names, categories=categories)

    @property
    def n_sets(self) -> Ints:
        """The number of sets in each column."""
        return np.diff(self.offsets)

    @property
    def cuts(self) -> list[Floats]:
        """For each column, where neighbouring sets cross, or the middle of the gap between them."""
        cuts, starts = _flat_cuts(self)
        return [cuts[start:end] for start, end in pairwise(starts.tolist())]

    def sets(self, column: int | str) -> Floats:
        """The corners of one column's sets, of shape (n_sets, 4)."""
        position = self.columns.position(column)
        return self.corners[self.offsets[position] : self.offsets[position + 1]]

    def labels(self, column: int | str) -> list[str]:
        """A distinct name for each set: its category, or the range in which it is strongest."""
        categories = self.columns.categories[self.columns.position(column)]
        if categories is not None:
            return _sets.distinct([str(category) for category in categories])
        return _sets.range_labels(_sets.crossings(self.sets(column)))

    def select(self, columns: Sequence[int | str]) -> "Partition":
        """The partition of these columns alone."""
        chosen = [self.columns.position(column) for column in columns]
        categories = [self.columns.categories[column] for column in chosen]
        return Partition(
            [self.sets(j) if self.columns.categories[j] is None else None for j in chosen],
            names=self.columns.names and [self.columns.names[column] for column in chosen],
            categories=categories,
            units=self.units and [self.units[column] for column in chosen],
        )

    def memberships(self, X: Data) -> Floats:
        """The degree of each row in each set, of shape (n_rows, total number of sets).

        A missing value or an unknown category is NaN in all the sets of its column. An interval
        or fuzzy value is shared among the sets in proportion to its overlap with them.
        """
        return dense_memberships(self, read_table(as_frame(X), self.columns))

    def codes(self, X: Data) -> Floats:
        """The position of each value's set between the `cuts`, or NaN, in the shape of X.

        An interval or fuzzy value is placed by its centroid.
        """
        return set_codes(self, read_table(as_frame(X), self.columns))

    def to_dict(self) -> dict[str, Any]:
        """The content of `to_json`, as plain Python objects."""
        return _json.encode(self.columns, self.corners, self.offsets, self.units)

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> "Partition":
        sets, names, categories, units = _json.decode(document)
        return cls(sets, names=names, categories=categories, units=units)

    def to_json(self) -> str:
        """Versioned JSON at full precision, with column names and categories."""
        return _json.dumps(self.to_dict())

    @classmethod
    def from_json(cls, text: str | bytes) -> "Partition":
        return cls.from_dict(_json.loads(text))

    def save(self, path: str | PathLike[str]) -> None:
        """Write `to_json` to a file."""
        Path(path).write_bytes(self.to_json().encode())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Partition":
        """Read a file that `save` wrote."""
        return cls.from_json(Path(path).read_bytes())

    def summary(self, X: Data = None, y: Data = None) -> "pd.DataFrame":
        """A row for each set: its label and corners; with X its rows, and with y their classes.

        Each column's counts add up to the table. A row is shared among the sets in proportion to
        its memberships. Missing values count under set -1. Unseen categories, and values in a gap
        between sets, count under set -2.

        >>> Partition.from_cuts([[2.5]]).summary([[1], [2], [3]], ["no", "yes", "yes"]).iloc[:, 5:]
        ... # doctest: +NORMALIZE_WHITESPACE
                    rows  class no  class yes
        column set
        x0     0       2         1          1
               1       1         0          1
        """
        from softcut.partition._summary import describe_sets

        _check_pair(X, y)
        return describe_sets(self, X, y)

    def plot(
        self, X: Data = None, y: Data = None, columns: Sequence[int | str] | None = None
    ) -> "Figure":
        """Draw the sets of some numeric columns, over the histograms of X's classes if given.

        By default the columns are the first 12 that are divided. pyplot does not hold the figure,
        so it needs no closing: call its `savefig`, or let a notebook display it.
        """
        from softcut.partition._plot import plot_partition

        _check_pair(X, y)
        return plot_partition(self, X, y, columns)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Partition)
            and self.columns == other.columns
            and self.units == other.units
            and np.array_equal(self.offsets, other.offsets)
            and np.array_equal(self.corners, other.corners)
        )

    def __hash__(self) -> int:
        return hash((self.columns, self.offsets.tobytes()))

    def __repr__(self) -> str:
        return f"Partition({len(self.columns)} columns, {len(self.corners)} sets)"


def _check_pair(X: Data, y: Data) -> None:
    if X is None and y is not None:
        raise ValueError("y needs X: give the rows whose classes it holds.")


def _flat_cuts(partition: Partition) -> tuple[Floats, Ints]:
    """The cuts of all columns in one array, and where each column's start."""
    sizes = np.where(partition.columns.is_numeric, partition.n_sets - 1, 0)
    starts = np.append(0, sizes.cumsum())
    lower = np.arange(starts[-1]) + np.repeat(partition.offsets[:-1] - starts[:-1], sizes)
    return _sets.crossings_between(partition.corners[lower], partition.corners[lower + 1]), starts


def branch_shares(partition: Partition, table: Table, columns: Ints) -> Memberships:
    """How each cell of `columns` divides among its column's sets: memberships that sum to 1."""
    return sparse_memberships(partition, table, columns, normalise=True)


def sparse_memberships(
    partition: Partition, table: Table, columns: Ints, *, normalise: bool
) -> Memberships:
    shape_of = np.full(len(table.values), -1)
    shape_of[list(table.shapes)] = np.arange(len(table.shapes))
    shapes = np.array(list(table.shapes.values())).reshape(-1, table.n_rows, 4)
    # Copies, because Numba would compile again for a read-only array.
    chosen, sets = np.array(columns, np.int64), (partition.corners.copy(), partition.offsets.copy())
    values = np.ascontiguousarray(table.values)
    found = table_memberships(values, shapes, shape_of, chosen, *sets, bool(normalise))
    return Memberships(*found, partition.n_sets[chosen])


def dense_memberships(partition: Partition, table: Table) -> Floats:
    check_output_size(table.n_rows, len(partition.corners))
    cells = sparse_memberships(partition, table, np.arange(len(table.values)), normalise=False)
    columns, rows = cells.places()
    result = np.zeros((table.n_rows, len(partition.corners)))
    result[rows, partition.offsets[columns] + cells.sets] = cells.degrees
    if (is_missing := np.isnan(table.values)).any():
        result[np.repeat(is_missing.T, partition.n_sets, axis=1)] = np.nan
    return result


def onehot_codes(partition: Partition, table: Table) -> Floats:
    check_output_size(table.n_rows, len(partition.corners))
    codes, result = set_codes(partition, table), np.zeros((table.n_rows, len(partition.corners)))
    rows, columns = np.nonzero(~np.isnan(codes))
    result[rows, partition.offsets[columns] + codes[rows, columns].astype(np.int64)] = 1
    if len(rows) < codes.size:
        result[np.repeat(np.isnan(codes), partition.n_sets, axis=1)] = np.nan
    return result


def set_codes(partition: Partition, table: Table) -> Floats:
    values, codes = np.ascontiguousarray(table.values), table.values.T.copy()
    table_codes(values, np.flatnonzero(partition.columns.is_numeric), *_flat_cuts(partition), codes)
    return codes
