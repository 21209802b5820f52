"""Gives a table in memory the checks that a file gets, by reading it as Parquet is read."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import issparse

from softcut._types import Data
from softcut.tabular.cells import RawColumn, RawTable, as_text
from softcut.tabular.dependence import TableToSplit, type_to_split
from softcut.tabular.errors import FileProblem
from softcut.tabular.names import distinct_names
from softcut.tabular.options import Options
from softcut.tabular.parquet import arrow_column


def frame_to_split(
    X: Data, y: Data, *, groups: Data = None, times: Data = None, **options: Any
) -> TableToSplit:
    """As `read_to_split`, for a DataFrame or an array. Messages count the rows from 0.

    `y`, `groups` and `times` each name a column of `X`, or hold a value for each of its rows.
    Unless `regression` is given, the target's values decide whether it is a quantity.
    """
    X = X.to_pandas() if hasattr(X, "to_pandas") else X
    if issparse(X) or np.ndim(X) != 2 or 0 in np.shape(X):
        raise FileProblem(f"X must be a dense table, and not empty. Its shape is {np.shape(X)}.")
    frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X).add_prefix("x")
    columns = [_column(name, values) for name, values in frame.items()]
    # Row labels are not learned from, but they may name the subjects or hold the dates.
    for labels in map(frame.index.get_level_values, range(frame.index.nlevels)):
        if labels.name not in frame and (labels.name is not None or labels.dtype.kind == "M"):
            columns.append(replace(_column(labels.name or "index", labels), is_input=False))
    given = {"y": y, "groups": groups, "times": times}
    places = {
        name: _place(name, values, columns)
        for name, values in given.items()
        if not isinstance(values, str | None)
    }
    notes: list[str] = []
    names, _ = distinct_names([column.name for column in columns], notes)
    columns = [replace(column, name=name) for column, name in zip(columns, names, strict=True)]
    raw = RawTable(columns, range(len(frame)), "row", notes, frozenset())
    target, group, time = (given | {name: names[j] for name, j in places.items()}).values()
    options = {"regression": None, **options}
    try:
        table = type_to_split(raw, Options(target, group=group, time=time, **options))
    except FileProblem as problem:
        raise FileProblem(_for_python(str(problem))) from None
    for messages in table.notes, table.reasons, table.warnings:
        messages[:] = map(_for_python, messages)
    return table


def _place(name: str, given: Data, columns: list[RawColumn]) -> int:
    """Where these values are among the columns. They are added unless they came from there."""
    if np.shape(given) not in ((n_rows := len(columns[0].cells),), (n_rows, 1)):
        raise FileProblem(f"X has {n_rows:,} rows, but {name} has the shape {np.shape(given)}.")
    values = pd.DataFrame(given.to_pandas() if hasattr(given, "to_pandas") else given).iloc[:, 0]
    is_text = name == "y" and pd.api.types.is_string_dtype(values)
    if is_text and pd.to_numeric(values, errors="coerce").notna().all():
        values = values.astype("category")  # unlike in a file, such numbers were meant as classes
    if (column := _column(values.name or name, values)) not in columns:
        columns.append(column)
    return columns.index(column)


def _column(name: object, values: pd.Series | pd.Index) -> RawColumn:
    if isinstance(values.dtype, pd.PeriodDtype):
        values = pd.PeriodIndex(values).to_timestamp()
    elif values.dtype == "category":  # by their text, since Arrow cannot hold every category
        values = values.astype(object).map(as_text, na_action="ignore").astype("category")
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, TypeError, OverflowError):  # mixed types, which a text file has too
        array = pa.array([None if pd.isna(cell) is True else str(cell) for cell in values])
    return arrow_column(str(name), array.type, array)


def _for_python(message: str) -> str:
    """The reader's options, as the arguments that stand for them."""
    message = re.sub(r"`(group|time)`", r"`\1s`", message).replace("`target`", "`y`")
    message = message.replace("list it in the `skip` option", "remove it")
    message = re.sub(r"\bto (none|rows)\b", r"to '\1'", message)
    return message.replace("` option", "` argument").replace("the file ", "the table ")
