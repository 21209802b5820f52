"""Recognises columns of dates and times, and turns dates into numbers on request."""

import re

import numpy as np
import pandas as pd

from softcut.tabular.names import name_words
from softcut.tabular.quantities import Numbers, Survey

_YEAR, _MONTH, _DAY = r"(?:1[6-9]|2[01])\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:[0-2]?\d|3[01])"
_WORD = r"[^\W\d]{3,10}\.?"  # a month's name, in any language
_DATE = re.compile(
    rf"(?:{_YEAR}[-/.年]{_MONTH}[-/.月]{_DAY}日?|{_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_DAY}/{_DAY}/\d\d"
    rf"|{_YEAR}-(?:0[1-9]|1[0-2])|(?:{_DAY}\.?[- ]{_WORD}|{_WORD} {_DAY}),?[- ]{_YEAR}"
    rf"|{_DAY}-[A-Z][a-z][a-z]-\d\d)(?:,?[ T]\d\d?:\d\d.*)?"
)
# 1.2.10 may be a version, 20240131 a batch and 10:40 a ratio, so the name must agree.
_DATE_IF_NAMED = re.compile(
    rf"{_DAY}[-.]{_MONTH}[-.]\d\d|{_YEAR}[01]\d[0-3]\d|{_WORD}[- ]{_YEAR}"
    r"|[0-2]\d:[0-5]\d(?::\d\d)?|\d\d?:[\d:]+ ?(?i:[ap]m)"
)
_DATE_NAME = re.compile(r"(?:.*(?<!\bto) )?(?:date|datum|timestamp|datetime)|time")


def holds_dates(found: Survey) -> bool | None:
    """None if only most of its cells are dates."""
    is_named = _DATE_NAME.fullmatch(name_words(found.name))
    if found.column.declared == "date" or not (is_named or found.words.any()):
        return found.column.declared == "date"
    texts = found.texts(~found.missing)
    dates = [t for t in texts if _DATE.fullmatch(t) or (is_named and _DATE_IF_NAMED.fullmatch(t))]
    share = found.where(dates)[~found.missing].mean() if dates else 0
    return None if 0.5 < share < 0.9 else bool(share >= 0.9)


def days_since_1970(found: Survey) -> Numbers:
    """Only from the ISO order, since 01/02/2024 has two meanings."""
    cells = pd.Series(found.column.cells, dtype=object).mask(found.missing)
    times = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    if (wrong := times.isna().to_numpy() & ~found.missing).any():
        raise found.problem(wrong, ". To use dates as numbers, write them like 2024-01-31.")
    return np.asarray((times.dt.tz_localize(None) - np.datetime64(0, "s")) / pd.Timedelta(days=1))
