"""The outputs of `transform` that are numbers."""

import numpy as np
import pandas as pd

from softcut._types import Bools, Floats, Ints
from softcut.inputs import Table, check_output_size
from softcut.partition._counts import bin_columns, bin_shares
from softcut.partition._partition import Partition, bin_codes, missing_cells, sparse_memberships
from softcut.partition._woe import Woe


def _has_missing_bin(partition: Partition) -> Bools:
    return np.isin(np.arange(len(partition.columns)), partition.missing_bins)


def n_bins(partition: Partition) -> Ints:
    """How many one-hot or membership columns each input has."""
    return partition.n_sets + _has_missing_bin(partition)


def _zeros(partition: Partition, table: Table) -> tuple[Floats, Ints]:
    """A column for each bin, and where each input's start."""
    starts = np.append(0, n_bins(partition).cumsum())
    check_output_size(table.n_rows, int(starts[-1]))
    return np.zeros((table.n_rows, starts[-1])), starts


def encode_onehot(partition: Partition, frame: pd.DataFrame, table: Table) -> Floats:
    (result, starts), codes = _zeros(partition, table), bin_codes(partition, frame, table)
    rows, columns = np.nonzero(~np.isnan(codes))
    result[rows, starts[columns] + codes[rows, columns].astype(np.int64)] = 1
    return result


def encode_memberships(partition: Partition, frame: pd.DataFrame, table: Table) -> Floats:
    result, starts = _zeros(partition, table)
    cells = sparse_memberships(partition, table, np.arange(len(table.values)), normalise=False)
    columns, rows = cells.places()
    result[rows, starts[columns] + cells.sets] = cells.degrees
    if partition.missing_bins:
        binned = _has_missing_bin(partition)
        result[:, starts[1:][binned] - 1] = missing_cells(frame, table)[binned].T
    return result


def learned_woe(partition: Partition) -> Woe:
    if partition.woe is None:
        raise ValueError(
            "This partition has no weight of evidence, which a supervised partitioner learns from "
            "two classes. Partition.with_woe(X, y) adds it to any partition."
        )
    return partition.woe


def encode_woe(partition: Partition, frame: pd.DataFrame, table: Table) -> Floats:
    woe, columns = learned_woe(partition), bin_columns(partition)
    values = np.concatenate([woe.sets, woe.missing, np.zeros(len(woe.missing))])
    result = np.zeros(table.values.shape[::-1])
    for bins, rows, shares in bin_shares(partition, frame, table):
        np.add.at(result, (rows, columns[bins]), values[bins] * shares)
    return result
