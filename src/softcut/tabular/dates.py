"""Recognises columns of dates and times, and turns them into numbers on request."""

import re
from functools import reduce

import numpy as np
import pandas as pd

from softcut.tabular.names import name_words
from softcut.tabular.quantities import Numbers, Survey

_YEAR, _MONTH, _DAY = r"(?:1[6-9]|2[01])\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:[0-2]?\d|3[01])"
_MONTH_NAME = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz?|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?"
    r"|aug(?:ust)?|sept?(?:ember)?|o[ck]t(?:ober)?|(?:nov|de[cz])(?:ember)?)\.?"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[-+]\d\d:?(?:\d\d)?))?"
_DATE = re.compile(
    rf"(?:{_YEAR}[-/.年]{_MONTH}[-/.月]{_DAY}日?|{_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_DAY}/{_DAY}/\d\d"
    rf"|{_YEAR}-(?:0[1-9]|1[0-2])|(?:{_DAY}\.?[- ])?{_MONTH_NAME}[- ](?:{_YEAR}|\d\d)"
    rf"|{_MONTH_NAME} {_DAY},? {_YEAR})(?:,?[ t]{_TIME})?|\d\d?:\d\d(?::\d\d)? ?[ap]m",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"\d+(?::[0-5]\d){1,2}(?:\.\d+)?")
_SHORT_DATE = re.compile(rf"{_DAY}([-.]){_MONTH}\1\d\d")  # or a version: 1.2.10
_DATE_NAME = re.compile(r"(?<!\bto )\b(?:date|datum|timestamp|datetime)\b")
# Days as spreadsheets count them, and seconds or milliseconds since 1970.
_SERIALS = [(15_000, 60_000), (5e8, 2.5e9), (5e11, 2.5e12)]


def holds_dates(found: Survey) -> bool | None:
    """Whether the column holds dates or times of day, or None if it may."""
    name = name_words(found.name)
    is_named = bool(_DATE_NAME.search(name))
    if found.words.any():
        texts = found.texts(~found.missing)
        dates = sum(bool(_DATE.fullmatch(text)) for text in texts)
        if 2 * dates > len(texts):
            return True if is_named or 10 * dates >= 9 * len(texts) else None
        if all(map(_SHORT_DATE.fullmatch, texts)):
            return True if is_named else None
        # 1:40 is a titre.
        if all(map(_CLOCK.fullmatch, texts)) and not all(text[:2] == "1:" for text in texts):
            is_daily = all(re.match(r"[01]\d:|2[0-3]:", text) for text in texts)
            return True if is_daily and (is_named or name in ("time", "time of day")) else None
        return False
    known = found.point[~found.missing]
    if found.unit or not known.min() >= _SERIALS[0][0]:
        return False
    if all(re.fullmatch(rf"{_YEAR}(0[1-9]|1[0-2])([0-2]\d|3[01])", f"{n:.10g}") for n in known):
        return True if is_named else None
    if is_named and any(low <= known.min() and known.max() <= high for low, high in _SERIALS):
        return True if _DATE_NAME.fullmatch(name) else None
    return False


def as_numbers(found: Survey) -> tuple[Numbers, str] | None:
    """Dates as days since 1970 or times as counts of their last part, and that unit."""
    texts = found.texts(found.words)
    if found.measured.any() or not texts:
        return None
    cells = pd.Series(found.column.cells, dtype=object).mask(found.missing)
    if all(map(_CLOCK.fullmatch, texts)):
        counts = {t: reduce(lambda a, b: 60 * a + b, map(float, t.split(":"))) for t in texts}
        return cells.map(counts).to_numpy(float), "clock time"
    if found.column.declared != "date" and holds_dates(found) is False:
        return None
    # Only the ISO order, since 01/02/2024 has two meanings.
    times = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    if (wrong := times.isna().to_numpy() & ~found.missing).any():
        raise found.problem(wrong, ". To use dates as numbers, write them like 2024-01-31.")
    days = (times.dt.tz_localize(None) - np.datetime64(0, "s")) / pd.Timedelta(days=1)
    return np.asarray(days, dtype=float), "days since 1970"
