"""A table and its target, as the memberships that fuzzy-rough measures read."""

import numpy as np

from softcut._types import Bools, Floats, Ints
from softcut.inputs import Table
from softcut.partition import Memberships, Partition, sparse_memberships


def column_memberships(partition: Partition, table: Table, *, shares: bool) -> Memberships:
    """A column with missing values gets a last set for them.

    With `shares`, a value's memberships sum to 1, and one in no set counts as missing.
    """
    cells = sparse_memberships(partition, table, np.arange(len(table.values)), normalise=shares)
    absent: Bools = np.diff(cells.starts) == 0 if shares else np.isnan(table.values)
    if not absent.any():
        return cells
    places = cells.starts[:, :-1][absent]
    before = np.concatenate([[0], absent.cumsum()])
    columns, rows = np.ogrid[: len(absent), : table.n_rows + 1]
    return Memberships(
        cells.starts + before[columns * table.n_rows + rows],
        np.insert(cells.sets, places, np.repeat(cells.n_sets, absent.sum(axis=1))),
        np.insert(cells.degrees, places, 1.0),
        cells.n_sets + absent.any(axis=1),
    )


def class_memberships(labels: Ints) -> Memberships:
    starts, n_classes = np.arange(len(labels) + 1)[None], np.array([labels.max() + 1])
    return Memberships(starts, labels, np.ones(len(labels)), n_classes)


def quantity_memberships(partition: Partition, y: Floats, *, shares: bool) -> Memberships:
    return column_memberships(partition, Table(partition.columns, y[None], {}), shares=shares)


def as_dense(cells: Memberships) -> Floats:
    """Of shape (all columns' sets, n_rows)."""
    (columns, rows), ends = cells.places(), cells.n_sets.cumsum()
    dense = np.zeros((ends[-1], cells.starts.shape[1] - 1))
    dense[(ends - cells.n_sets)[columns] + cells.sets, rows] = cells.degrees
    return dense
