"""Gives a table in memory the checks that a file gets, by reading it as Parquet is read."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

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
    frame = _as_frame(X)
    index = [frame.index.get_level_values(k) for k in range(frame.index.nlevels)]
    # Row labels are not learned from, but they may name the subjects or hold the dates.
    index = [i for i in index if i.dtype.kind == "M" or i.name not in (None, *frame.columns)]
    columns = [_column(name, values) for name, values in frame.items()]
    columns += [replace(_column(i.name or "index", i), is_input=False) for i in index]
    places: dict[str, int] = {}
    for option, default, given in (
        ("target", "y", y),
        ("group", "groups", groups),
        ("time", "times", times),
    ):
        if given is None or isinstance(given, str):
            options[option] = given
            continue
        column = _argument(default, given, len(frame))
        known = [(other.name, other.cells) for other in columns]
        # With groups=X["patient"], that column must not also be an input.
        places[option] = [*known, (column.name, column.cells)].index((column.name, column.cells))
        columns[places[option] : places[option] + 1] = [column]
    notes: list[str] = []
    names, _ = distinct_names([column.name for column in columns], notes)
    columns = [replace(column, name=name) for column, name in zip(columns, names, strict=True)]
    options = {"regression": None} | options | {option: names[j] for option, j in places.items()}
    raw = RawTable(columns, range(len(frame)), "row", notes, frozenset())
    try:
        table = type_to_split(raw, Options(**options))
    except FileProblem as problem:
        raise FileProblem(_for_python(str(problem))) from None
    said = {
        key: [*map(_for_python, getattr(table, key))] for key in ("notes", "reasons", "warnings")
    }
    return replace(table, **said)  # type: ignore[arg-type]


def _as_frame(X: Data) -> pd.DataFrame:
    if hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if np.ndim(X) != 2 or 0 in np.shape(X):
        raise FileProblem(
            f"X must be a dense table of rows and columns, but has shape {np.shape(X)}."
        )
    return X if isinstance(X, pd.DataFrame) else pd.DataFrame(X).add_prefix("x")


def _argument(name: str, given: Data, n_rows: int) -> RawColumn:
    if np.shape(given) not in ((n_rows,), (n_rows, 1)):
        raise FileProblem(f"X has {n_rows:,} rows, but {name} has the shape {np.shape(given)}.")
    values = pd.DataFrame(given).iloc[:, 0]
    column = _column(values.name or name, values)
    is_digits = values.dtype.kind == "O" and all(isinstance(cell, str) for cell in column.cells)
    is_digits = is_digits and pd.to_numeric(pd.Series(column.cells), errors="coerce").notna().all()
    # In Python, unlike in a text file, numbers that are text were meant as classes.
    return replace(column, declared="nominal") if name == "y" and is_digits else column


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
