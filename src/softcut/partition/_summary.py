"""Tables that explain a partition."""

from typing import Any

import numpy as np
import pandas as pd

from softcut._decimals import distinct_texts
from softcut._names import distinct
from softcut._types import Data, Ints
from softcut.inputs import as_frame, code_classes, read_table
from softcut.partition._partition import Partition, branch_shares

CORNERS = list("abcd")
# The `set` of the rows that count missing values, and values that lie in no set.
MISSING, OUTSIDE = -1, -2


class Summary(pd.DataFrame):
    """A DataFrame that prints its cuts in full. pandas would show 1e-9 in a list as 0.0."""

    @property
    def _constructor(self) -> type["Summary"]:
        return Summary

    def _printable(self) -> pd.DataFrame:
        shown = pd.DataFrame(self).copy()
        if "cuts" in list(shown):
            shown["cuts"] = shown["cuts"].map(str)
        if corners := [name for name in shown.select_dtypes(float) if name in CORNERS]:
            cells = shown[corners].to_numpy()
            edges = set(cells[:, 1:][cells[:, 1:] == cells[:, :-1]].tolist())
            shown[corners] = shown[corners].map(distinct_texts(cells.ravel(), edges).get).fillna("")
        return shown

    def to_string(self, *args: Any, **kwargs: Any) -> Any:
        return self._printable().to_string(*args, **kwargs)

    def _repr_html_(self) -> str | None:
        return self._printable()._repr_html_()


def describe_columns(partition: Partition) -> pd.DataFrame:
    is_nominal = ~partition.columns.is_numeric
    return Summary(
        {
            "type": np.where(is_nominal, "nominal", "numeric"),
            "sets": partition.n_sets,
            "cuts": [cuts.tolist() for cuts in partition.cuts],
        },
        index=pd.Index(map(partition.columns.name, range(len(is_nominal))), name="column"),
    )


def describe_sets(partition: Partition, X: Data, y: Data) -> pd.DataFrame:
    columns, n_sets = partition.columns, partition.n_sets
    # Each column has a line for each set, then one for missing values and one for those outside.
    starts = partition.offsets + 2 * np.arange(len(columns) + 1)
    owners = np.repeat(np.arange(len(columns)), n_sets + 2)
    sets = np.arange(len(owners)) - starts[owners]
    sets[starts[1:] - 2], sets[starts[1:] - 1] = MISSING, OUTSIDE
    corners = np.full((len(sets), 4), np.nan)
    corners[sets >= 0] = partition.corners
    corners[~columns.is_numeric[owners]] = np.nan
    labels = []
    for column, categories in enumerate(columns.categories):
        outside = "in no set" if categories is None else "unseen category"
        labels += distinct([*partition.labels(column), "missing", outside])
    counts = {} if X is None else _count_rows(partition, starts, X, y)
    summary = Summary(
        {"label": labels, **dict(zip(CORNERS, corners.T, strict=True)), **counts},
        index=pd.MultiIndex.from_arrays(
            [[columns.name(j) for j in owners.tolist()], sets], names=["column", "set"]
        ),
    )
    return summary[(sets >= 0) | (counts.get("rows", 0) > 0)]


def _count_rows(partition: Partition, starts: Ints, X: Data, y: Data) -> dict[str, Any]:
    frame = as_frame(X)
    table = read_table(frame, partition.columns)
    cells = branch_shares(partition, table, np.arange(len(table.values)))
    columns, rows = cells.places()
    other_columns, other_rows = np.nonzero(np.diff(cells.starts) == 0)
    is_missing = frame.isna().to_numpy()[other_rows, other_columns]
    is_missing |= partition.columns.is_numeric[other_columns] & np.isnan(
        table.values[other_columns, other_rows]
    )
    lines = np.append(starts[columns] + cells.sets, starts[other_columns + 1] - 1 - is_missing)
    shares = np.append(cells.degrees, np.ones(len(other_rows)))
    counts = {"rows": np.bincount(lines, shares, starts[-1])}
    if y is not None:
        classes, labels = code_classes(y, table.n_rows)
        labels = labels[np.append(rows, other_rows)]
        for position, name in enumerate(classes):
            counts[f"class {name}"] = np.bincount(lines, shares * (labels == position), starts[-1])
    kind = np.int64 if (shares == 1).all() else np.float64
    return {name: each.astype(kind) for name, each in counts.items()}
