"""`Partition`: ordered trapezoids for each column of a table."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from softcut._names import distinct
from softcut._types import Bools, Data, Floats, Ints
from softcut.inputs import (
    Category,
    Columns,
    Table,
    as_frame,
    check_output_size,
    read_classes,
    read_table,
    read_weights,
)
from softcut.partition import _json, _sets
from softcut.partition._memberships import Memberships, table_codes, table_memberships
from softcut.partition._woe import Woe

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

# A nominal column's sets: each is a category, or a list of them.
Categories = Sequence[Category | Sequence[Category]]


class Partition:
    """Ordered fuzzy sets for each column of a table. Immutable.

    A set is a trapezoid (a, b, c, d): membership rises from `a` to `b`, is 1 up to `c`, and falls
    to 0 at `d`. Triangles and intervals are special cases, and infinite corners open a set to
    one side. Sets may leave gaps, and memberships need not sum to 1. A value exactly on a crisp
    cut belongs to the lower set. A nominal column has a set for each category, or group of them.

    Parameters
    ----------
    sets : sequence of (array-like of shape (n_sets, 4) or None)
        Each column's sets, from left to right. None leaves a numeric column whole, and is the
        entry for a nominal column.
    names : sequence of str, optional
        Column names. A DataFrame must then have these columns, in this order.
    categories : sequence of (sequence or None), optional
        For each column, its categories, or None if it is numeric. A list among the categories
        is a group, which shares one set.
    units : sequence of str, optional
        Each column's unit, or "" for none. `softcut discretize` refuses a file in other units.
    missing_bins : sequence of names or positions, optional
        The columns whose missing values have a bin, which follows their sets in an encoding.
    woe : optional
        The weight of evidence that `with_woe` learned for the same sets. `==` ignores it.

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
    missing_bins: tuple[int, ...] = ()
    woe: Woe | None = None

    def __init__(
        self,
        sets: Sequence[ArrayLike | None],
        *,
        names: Sequence[str] | None = None,
        categories: Sequence[Categories | None] | None = None,
        units: Sequence[str] | None = None,
        missing_bins: Sequence[int | str] = (),
        woe: Woe | None = None,
    ) -> None:
        if units is not None:
            if len(units) != len(sets):
                raise ValueError("units needs one entry for each column.")
            self.units = tuple(units)
        if categories is None:
            categories = [None] * len(sets)
        if not 0 < len(sets) == len(categories) == len(sets if names is None else names):
            raise ValueError("sets, names and categories need one entry for each column.")
        flat = [(None, []) if given is None else _sets.flattened(given) for given in categories]
        self.columns = Columns(
            None if names is None else tuple(map(str, names)), tuple(values for values, _ in flat)
        )
        blocks = [
            _sets.as_corners(given, self.columns, j, flat[j][1]) for j, given in enumerate(sets)
        ]
        self.corners: Floats = np.concatenate(blocks)
        self.offsets: Ints = np.cumsum([0, *map(len, blocks)], dtype=np.int64)
        _sets.check_corners(self.corners, self.offsets, self.columns)
        self.corners.flags.writeable = self.offsets.flags.writeable = False
        self.missing_bins = tuple(sorted(set(map(self.columns.position, missing_bins))))
        if woe is not None:
            shapes = [(len(self.corners),), (len(sets),), (len(sets),)]
            if [each.shape for each in woe[1:]] != shapes or not np.isfinite(
                np.hstack(woe[1:])
            ).all():
                raise ValueError(
                    "woe needs a finite number for each set and column. If the sets have changed, "
                    "remove it and learn it again."
                )
            self.woe = woe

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
        categories: Sequence[Categories | None] | None = None,
        missing_bins: Sequence[int | str] = (),
    ) -> "Partition":
        """Cover the whole line with sets that meet at each column's ascending `cuts`.

        A cut p with half-width d is a linear crossover from p − d to p + d. Without
        `half_widths` the sets are intervals. A nominal column has no cuts.
        """
        if half_widths is None:
            sets = _sets.intervals(cuts)
        else:
            sets = [_sets.around_cuts(*pair) for pair in zip(cuts, half_widths, strict=True)]
        return cls(sets, names=names, categories=categories, missing_bins=missing_bins)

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

    def groups(self, column: int | str) -> list[tuple[Category, ...]] | None:
        """The categories in each set of a column, or None if it is numeric."""
        categories = self.columns.categories[self.columns.position(column)]
        if categories is None:
            return None
        return [categories[a : d + 1] for a, _, _, d in self.sets(column).astype(int).tolist()]

    def labels(self, column: int | str) -> list[str]:
        """A distinct name for each set: its categories, or the range in which it is strongest."""
        if (groups := self.groups(column)) is None:
            return _sets.range_labels(_sets.crossings(self.sets(column)))
        return distinct([f"{{{', '.join(map(str, g))}}}" if g[1:] else str(g[0]) for g in groups])

    def select(self, columns: Sequence[int | str]) -> "Partition":
        """The partition of these columns alone."""
        chosen = [self.columns.position(column) for column in columns]
        return Partition(
            [self.sets(j) if self.columns.categories[j] is None else None for j in chosen],
            names=self.columns.names and [self.columns.names[column] for column in chosen],
            categories=[self.groups(column) for column in chosen],
            units=self.units and [self.units[column] for column in chosen],
            missing_bins=np.flatnonzero(np.isin(chosen, self.missing_bins)).tolist(),
            woe=self.woe.select(chosen, self.offsets) if self.woe and chosen else None,
        )

    def with_woe(self, X: Data, y: Data, sample_weight: Data = None) -> "Partition":
        """A copy that has learned each set's weight of evidence from rows of two classes."""
        from softcut.partition._counts import as_rows, count_bins, with_woe

        frame = as_frame(X)
        classes, labels = read_classes(y, len(frame))
        weights = as_rows(read_weights(sample_weight, len(frame)))
        counts = count_bins(self, frame, read_table(frame, self.columns), labels, weights)
        return with_woe(self, classes, counts)

    def memberships(self, X: Data) -> Floats:
        """The degree of each row in each set, of shape (n_rows, total number of sets).

        A missing value or an unknown category is NaN in all the sets of its column. An interval
        or fuzzy value is shared among the sets in proportion to its overlap with them.
        """
        return dense_memberships(self, read_table(as_frame(X), self.columns))

    def codes(self, X: Data) -> Floats:
        """The position of each value's set between the `cuts`, or NaN, in the shape of X.

        An interval or fuzzy value is placed by its centroid. A bin for missing values comes last.
        """
        frame = as_frame(X)
        return bin_codes(self, frame, read_table(frame, self.columns))

    def to_dict(self) -> dict[str, Any]:
        """The content of `to_json`, as plain Python objects."""
        return _json.encode(self)

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> "Partition":
        return cls(**_json.decode(document))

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

    def summary(self, X: Data = None, y: Data = None, sample_weight: Data = None) -> "pd.DataFrame":
        """A row for each set: its label and corners; with X its rows, and with y their classes.

        Each column's counts add up to the table. A row is shared among the sets in proportion to
        its memberships. Missing values count under set -1. Unseen categories, and values in a gap
        between sets, count under set -2. Two classes add the event rate, weight of evidence and
        information value of these rows, and a quantity its mean.

        >>> partition = Partition.from_cuts([[2.5]])
        >>> partition.summary([[1], [2], [3]], ["no", "yes", "yes"]).iloc[:, 5:].round(2)
        ... # doctest: +NORMALIZE_WHITESPACE
                    rows  class no  class yes  event rate   woe    iv
        column set
        x0     0       2         1          1         0.5 -0.69  0.35
               1       1         0          1         1.0  0.69  0.35
        """
        from softcut.partition._summary import describe_sets

        _check_pair(X, y)
        return describe_sets(self, X, y, sample_weight)

    def plot(
        self, X: Data = None, y: Data = None, columns: Sequence[int | str] | None = None
    ) -> "Figure":
        """Draw the sets of some columns, over the histograms of X's classes if given.

        By default the columns are the first 12 that are cut or grouped. pyplot does not hold the
        figure, so it needs no closing: call its `savefig`, or let a notebook display it.
        """
        from softcut.partition._plot import plot_partition

        _check_pair(X, y)
        return plot_partition(self, X, y, columns)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Partition)
            and self.columns == other.columns
            and self.units == other.units
            and self.missing_bins == other.missing_bins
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


def is_grouped(partition: Partition) -> Bools:
    """Whether some categories of each column share a set."""
    return np.array([len(each or ()) for each in partition.columns.categories]) > partition.n_sets


def set_codes(partition: Partition, table: Table) -> Floats:
    """The position of each value's set, or NaN, of shape (n_rows, n_columns)."""
    values, codes = np.ascontiguousarray(table.values), table.values.T.copy()
    table_codes(values, np.flatnonzero(partition.columns.is_numeric), *_flat_cuts(partition), codes)
    for column in np.flatnonzero(is_grouped(partition)).tolist():
        groups = partition.sets(column)[:, 3].searchsorted(values[column])
        codes[:, column] = np.where(np.isnan(values[column]), np.nan, groups)
    return codes


def missing_cells(frame: "pd.DataFrame", table: Table) -> Bools:
    """Which of the table's NaN stand for a missing value, and not for an unseen category."""
    is_missing = np.isnan(table.values)
    if (in_doubt := is_missing.any(axis=1) & ~table.columns.is_numeric).any():
        is_missing[in_doubt] = frame.iloc[:, in_doubt].isna().to_numpy().T
    return is_missing


def bin_codes(partition: Partition, frame: "pd.DataFrame", table: Table) -> Floats:
    """`set_codes`, with the bins for missing values."""
    codes = set_codes(partition, table)
    if binned := list(partition.missing_bins):
        is_missing = missing_cells(frame, table)[binned].T
        codes[:, binned] = np.where(is_missing, partition.n_sets[binned], codes[:, binned])
    return codes


def bin_labels(partition: Partition, column: int) -> list[str]:
    return distinct(partition.labels(column) + ["missing"] * (column in partition.missing_bins))


def bin_names(partition: Partition, column: int) -> Sequence[Category]:
    """`bin_labels`, or the categories in their own type if each is a bin."""
    labels, categories = bin_labels(partition, column), partition.columns.categories[column] or ()
    is_plain = len(categories) == len(labels) and column not in partition.missing_bins
    return categories if is_plain else labels
