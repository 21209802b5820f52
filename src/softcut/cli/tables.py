"""Puts a command's result among the columns of the user's table."""

from collections.abc import Mapping, Sequence

import pandas as pd

from softcut.cli.console import remark
from softcut.tabular import Cell, RawTable, distinct_names, listed, quoted


def with_columns(
    raw: RawTable, replacements: Mapping[str, Sequence[pd.Series]], added: Sequence[pd.Series] = ()
) -> dict[str, Sequence[Cell]]:
    """`raw` with none, one or several new columns in the place of each that is named."""
    columns: list[tuple[str, Sequence[Cell]]] = []
    copied, notes = [], []
    for column in raw.columns:
        if column.name in replacements:
            columns += map(_column, replacements[column.name])
        elif column.declared == "nested":
            notes.append(f"Warning: Did not copy {quoted(column.name)}: it holds lists or records.")
        else:
            columns.append((column.name, column.cells))
            copied.append(column.name)
    if copied and replacements:
        notes.append(f"Copied unchanged: {listed(copied)}.")
    columns += map(_column, added)
    names, _ = distinct_names([name for name, _ in columns], notes)
    remark(*notes)
    return {name: cells for name, (_, cells) in zip(names, columns, strict=True)}


def _column(values: pd.Series) -> tuple[str, Sequence[Cell]]:
    if values.dtype in ("float64", "int64") and not values.hasnans:
        return str(values.name), values.to_numpy().data  # a view needs no object for each number
    cells = zip(values.tolist(), values.isna(), strict=True)
    return str(values.name), ["" if is_missing else value for value, is_missing in cells]
