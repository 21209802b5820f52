"""The sets of a table's columns, and where a value lies among them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from softcut._names import distinct
from softcut._types import Bools, Floats, Ints
from softcut.inputs import Category, Columns, Table
from softcut.partition import _sets
from softcut.partition._memberships import Memberships, table_codes, table_memberships
from softcut.partition._woe import Woe

# A nominal column's sets: each is a category, or a list of them.
Categories = Sequence[Category | Sequence[Category]]


class Layout:
    """What a `Partition` holds. The modules that encode, count, draw and store one take this."""

    units: tuple[str, ...] | None = None
    missing_bins: tuple[int, ...] = ()
    learn_woe: Callable[[], Woe] | None = None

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

    @cached_property
    def woe(self) -> Woe | None:
        """The weights of evidence. Few fits need them, so they are worked out on first use."""
        return self.learn_woe() if self.learn_woe else None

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

    def select(self, columns: Sequence[int | str]) -> Self:
        """The partition of these columns alone."""
        chosen = [self.columns.position(column) for column in columns]
        return type(self)(
            [self.sets(j) if self.columns.categories[j] is None else None for j in chosen],
            names=self.columns.names and [self.columns.names[column] for column in chosen],
            categories=[self.groups(column) for column in chosen],
            units=self.units and [self.units[column] for column in chosen],
            missing_bins=np.flatnonzero(np.isin(chosen, self.missing_bins)).tolist(),
            woe=self.woe.select(chosen, self.offsets) if self.woe and chosen else None,
        )

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Layout)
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


def _flat_cuts(partition: Layout) -> tuple[Floats, Ints]:
    """The cuts of all columns in one array, and where each column's start."""
    sizes = np.where(partition.columns.is_numeric, partition.n_sets - 1, 0)
    starts = np.append(0, sizes.cumsum())
    lower = np.arange(starts[-1]) + np.repeat(partition.offsets[:-1] - starts[:-1], sizes)
    return _sets.crossings_between(partition.corners[lower], partition.corners[lower + 1]), starts


def branch_shares(partition: Layout, table: Table, columns: Ints) -> Memberships:
    """How each cell of `columns` divides among its column's sets: memberships that sum to 1."""
    return sparse_memberships(partition, table, columns, normalise=True)


def sparse_memberships(
    partition: Layout, table: Table, columns: Ints, *, normalise: bool
) -> Memberships:
    shape_of = np.full(len(table.values), -1)
    shape_of[list(table.shapes)] = np.arange(len(table.shapes))
    shapes = np.array(list(table.shapes.values())).reshape(-1, table.n_rows, 4)
    # Copies, because Numba would compile again for a read-only array.
    chosen, sets = np.array(columns, np.int64), (partition.corners.copy(), partition.offsets.copy())
    values = np.ascontiguousarray(table.values)
    found = table_memberships(values, shapes, shape_of, chosen, *sets, bool(normalise))
    return Memberships(*found, partition.n_sets[chosen])


def is_grouped(partition: Layout) -> Bools:
    """Whether some categories of each column share a set."""
    return np.array([len(each or ()) for each in partition.columns.categories]) > partition.n_sets


def set_codes(partition: Layout, table: Table) -> Floats:
    """The position of each value's set, or NaN, of shape (n_rows, n_columns)."""
    values, codes = np.ascontiguousarray(table.values), table.values.T.copy()
    table_codes(values, np.flatnonzero(partition.columns.is_numeric), *_flat_cuts(partition), codes)
    for column in np.flatnonzero(is_grouped(partition)).tolist():
        groups = partition.sets(column)[:, 3].searchsorted(values[column])
        codes[:, column] = np.where(np.isnan(values[column]), np.nan, groups)
    return codes


def missing_cells(frame: pd.DataFrame, table: Table) -> Bools:
    """Which of the table's NaN stand for a missing value, and not for an unseen category."""
    is_missing = np.isnan(table.values)
    if (in_doubt := is_missing.any(axis=1) & ~table.columns.is_numeric).any():
        is_missing[in_doubt] = frame.iloc[:, in_doubt].isna().to_numpy().T
    return is_missing


def bin_codes(partition: Layout, frame: pd.DataFrame, table: Table) -> Floats:
    """`set_codes`, with the bins for missing values."""
    codes = set_codes(partition, table)
    if binned := list(partition.missing_bins):
        is_missing = missing_cells(frame, table)[binned].T
        codes[:, binned] = np.where(is_missing, partition.n_sets[binned], codes[:, binned])
    return codes


def bin_names(partition: Layout, column: int) -> Sequence[Category]:
    """Each bin's label, or the categories in their own type if each is a bin."""
    labels, categories = partition.labels(column), partition.columns.categories[column] or ()
    if column in partition.missing_bins:
        return distinct([*labels, "missing"])
    return categories if len(categories) == len(labels) else labels
