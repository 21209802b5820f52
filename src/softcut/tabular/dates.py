"""Recognises columns of dates and times, and turns dates into numbers on request."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from softcut.tabular.cells import Cell, RawTable
from softcut.tabular.errors import FileProblem, quoted
from softcut.tabular.quantities import Numbers, Survey

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[-+]\d\d:?(?:\d\d)?))?"
_DAY = (
    r"\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}日?|\d{1,2}[-/.]\d{1,2}[-/.](?:\d{4}|\d\d)"
    rf"|(?:19|20)\d\d-(?:0\d|1[0-2])|(?:\d{{1,2}}\.?[- ])?{_MONTH}[- ]\d{{2,4}}"
    rf"|{_MONTH} \d{{1,2}},? \d{{4}}"
)
_DATE = re.compile(rf"(?:{_DAY})(?:,?[ t]{_TIME})?|{_TIME}", re.IGNORECASE)
_DATE_NAME = re.compile(r"(?i:(?:^|[\W_])(?:date|datum|timestamp|datetime)(?:$|[\W_]))|[a-z]Date$")


def are_dates(words: Collection[Cell]) -> bool:
    """Whether most of these different cells are dates or times."""
    return 2 * sum(bool(_DATE.fullmatch(str(word))) for word in words) > len(words)


def are_date_numbers(name: str, known: Numbers) -> bool:
    """Serial days or timestamps under a name that says so, or days written as 20240131."""
    if known.min() >= 10_000 and _DATE_NAME.search(name):
        return True
    if known.min() < 1900_01_01 or known.max() > 2100_01_01:
        return False
    return bool(np.isin(known // 100 % 100, range(1, 13)).all() and (known % 100 <= 31).all())


def as_days(found: Survey, table: RawTable) -> Numbers:
    """Days since 1970. Only the ISO order is read, since 01/02/2024 has two meanings."""
    cells = pd.Series(list(map(str, found.column.cells))).mask(found.missing)
    times = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    if (wrong := times.isna().to_numpy() & ~found.missing).any():
        row = int(wrong.argmax())
        raise FileProblem(
            f"Column {quoted(found.column.name)} holds {quoted(cells[row])} on "
            f"{table.place(row)}. To use dates as numbers, write them like 2024-01-31."
        )
    days = (times.dt.tz_localize(None) - np.datetime64(0, "s")) / pd.Timedelta(days=1)
    return np.asarray(days, dtype=float)
