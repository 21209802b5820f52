"""Tables that explain a partition."""

import numpy as np
import pandas as pd

from softcut._types import Data
from softcut.inputs._estimator import code_classes
from softcut.inputs._table import as_frame, read_table
from softcut.partition._partition import Partition, sparse_memberships


def describe_columns(partition: Partition) -> pd.DataFrame:
    is_nominal = ~partition.columns.is_numeric
    return pd.DataFrame(
        {
            "type": np.where(is_nominal, "nominal", "numeric"),
            "sets": partition.n_sets,
            "cuts": [cuts.tolist() for cuts in partition.cuts],
        },
        index=pd.Index(map(partition.columns.name, range(len(is_nominal))), name="column"),
    )


def describe_sets(partition: Partition, X: Data, y: Data) -> pd.DataFrame:
    columns, n_sets = partition.columns, partition.n_sets
    positions = np.arange(len(columns))
    owners = np.repeat(positions, n_sets)
    index = pd.MultiIndex.from_arrays(
        [
            [columns.name(j) for j in owners.tolist()],
            np.arange(len(owners)) - partition.offsets[owners],
        ],
        names=["column", "set"],
    )
    corners = np.where(columns.is_numeric[owners, None], partition.corners, np.nan)
    summary = pd.DataFrame(corners, index=index, columns=list("abcd"))
    summary.insert(
        0, "label", [label for j in range(len(columns)) for label in partition.labels(j)]
    )
    if X is None:
        return summary

    table = read_table(as_frame(X), columns)
    cells = sparse_memberships(partition, table, positions, normalise=False)
    cell_columns, rows = cells.places()
    sets = partition.offsets[cell_columns] + cells.sets
    weights = {"rows": cells.degrees}
    if y is not None:
        classes, labels = code_classes(y, table.n_rows)
        weights |= {
            f"class {c}": cells.degrees * (labels[rows] == k) for k, c in enumerate(classes)
        }
    counts = pd.DataFrame(
        {name: np.bincount(sets, each, len(owners)) for name, each in weights.items()}, index=index
    )
    return pd.concat(
        [summary, counts.astype(int) if (cells.degrees == 1).all() else counts], axis=1
    )
