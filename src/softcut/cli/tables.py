"""Puts a command's result back among the columns of the user's table."""

from collections.abc import Mapping, Sequence

import pandas as pd

from softcut.tabular import Cell, RawTable, distinct_names, listed


def replaced_columns(
    raw: RawTable, replacements: Mapping[str, Sequence[pd.Series]], notes: list[str]
) -> dict[str, Sequence[Cell]]:
    """`raw` with none, one or several new columns in the place of each that is named."""
    columns: list[tuple[str, Sequence[Cell]]] = []
    copied = []
    for column in raw.columns:
        if column.name in replacements:
            columns += [(str(new.name), _cells(new)) for new in replacements[column.name]]
        elif column.declared != "nested":
            columns.append((column.name, column.cells))
            copied.append(column.name)
    if copied:
        notes.append(f"Copied unchanged: {listed(copied)}.")
    names, _ = distinct_names([name for name, _ in columns], notes)
    return {name: cells for name, (_, cells) in zip(names, columns, strict=True)}


def _cells(values: pd.Series) -> list[Cell]:
    return ["" if pd.isna(value) else value for value in values.tolist()]
