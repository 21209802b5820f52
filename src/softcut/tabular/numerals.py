"""Reads one cell as a number, under both conventions for the decimal mark."""

import re
import unicodedata
from math import isnan, nan

from softcut.tabular.cells import Cell

_EXPONENT = r"(?:[eE][-+]?\d+)?"
# The commonest form, for speed: all that has a decimal point and cannot be thousands.
_PLAIN = re.compile(r"-?(?:\d+\.(?:\d{1,2}|\d{4,})|0\.\d+)", re.ASCII)
_CURRENCY = "[$€£¥₹₩₽]"
_WITH_UNIT = re.compile(
    rf"(?P<sign>[-−(]?)(?P<before>(?:[A-Z]{{1,2}})?{_CURRENCY} ?)?"
    r"(?P<number>[-+−(]?[.,]?\d(?:[\d.,' ]*\d)?\)?)"
    rf"(?P<after> ?(?:[%‰°]|{_CURRENCY}|[^\W\d_])[^\d\s()]{{0,11}})?(?P<end>\)?)"
)


def _convention(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+"
    if thousands == ",":
        whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # Indian usage: 12,34,567
    return re.compile(
        rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+){_EXPONENT}", re.ASCII
    )


_POINT, _COMMA = _convention(".", ","), _convention(",", ".")
_FROM_POINT = str.maketrans("", "", ", '’")
_FROM_COMMA = str.maketrans(",", ".", ". '’")


def readings(cell: Cell) -> tuple[float, float]:
    """The value with a decimal point and with a decimal comma; NaN where it is no number.

    >>> readings("1,234"), readings("(2,5)")
    ((1234.0, 1.234), (nan, -2.5))
    """
    if not isinstance(cell, str):
        return float(cell), float(cell)
    if _PLAIN.fullmatch(cell):
        return float(cell), nan
    if cell.isdecimal():
        return float(cell), float(cell)
    if not cell.isascii() and not re.search("[²³¹⁰-₟①-⓿]", cell):  # 10² is not 102
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    if cell.startswith("(") and cell.endswith(")"):
        cell = "-" + cell[1:-1]
    elif cell.endswith("-"):
        cell = "-" + cell[:-1]
    return (
        float(cell.translate(_FROM_POINT)) if _POINT.fullmatch(cell) else nan,
        float(cell.translate(_FROM_COMMA)) if _COMMA.fullmatch(cell) else nan,
    )


def is_number(cell: Cell) -> bool:
    return not all(map(isnan, readings(cell)))


def split_unit(cell: Cell) -> tuple[Cell, str]:
    """The number in a cell such as '$5' or '12 kg', and its unit. Other cells have no unit."""
    match = _WITH_UNIT.fullmatch(cell) if isinstance(cell, str) and len(cell) < 60 else None
    if match and (unit := (match["before"] or "") + (match["after"] or "")):
        number = match["sign"] + match["number"] + match["end"]
        if is_number(number):
            return number, unit
    return cell, ""


def is_quantity(cell: Cell) -> bool:
    """A number, with or without a unit."""
    return is_number(cell) or bool(split_unit(cell)[1])
