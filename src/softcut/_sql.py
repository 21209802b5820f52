"""Pieces of standard SQL. Names and categories stay text, and numbers keep every bit."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from numbers import Integral

import numpy as np

from softcut._types import Floats

# SQLite reads an unknown "name" as a text, but refuses an unknown t."name".
_ALIAS = "t"
# SQLite refuses an expression over 1,000 levels deep, and each + is a level.
_LONGEST_SUM = 100


def _quoted(content: str, mark: str) -> str:
    if "\0" in content:
        raise ValueError(f"SQL cannot hold {content!r}, which has a null character.")
    return mark + content.replace(mark, 2 * mark) + mark


def identifier(name: str) -> str:
    return _quoted(name, '"')


def column(name: str) -> str:
    """A column of the table in `select`."""
    return f"{_ALIAS}.{identifier(name)}"


def select(outputs: Iterable[tuple[str, str]], table: str | Sequence[str]) -> str:
    """A SELECT of (name, expression) pairs. `table` is one name, or parts like (schema, name)."""
    parts = table if isinstance(table, list | tuple) else [table]
    if not parts or not all(isinstance(part, str) and part for part in parts):
        raise ValueError(f"table must be a name, or a tuple like (schema, name), got {table!r}.")
    lines = ",\n".join(f"  {expression} AS {identifier(name)}" for name, expression in outputs)
    return f"SELECT\n{lines}\nFROM {'.'.join(map(identifier, map(str, parts)))} AS {_ALIAS}"


def number(value: float) -> str:
    """A finite float. It has an exponent, so that no division is one of integers."""
    value = float(value) + 0.0
    text = repr(value)
    # SQLite rounds twice, so it can misread a decimal that lies almost between two floats.
    if abs(Fraction(text) - Fraction(value)) > Fraction(math.ulp(value)) * Fraction(49, 100):
        text = f"{value:.17e}"
    text = text if "e" in text else f"{text.removesuffix('.0')}e0"
    # Two minus signs in a row would start a comment.
    return f"({text})" if value < 0 else text


def literal(value: object) -> str:
    """A category, a class or a label, in its own type."""
    if isinstance(value, bool | np.bool_):
        # SQLite would take TRUE for a column of that name.
        return "(1 = 1)" if value else "(1 = 0)"
    if isinstance(value, Integral):
        return str(value) if int(value) >= 0 else f"({value})"
    if isinstance(value, float | np.floating):
        return number(float(value))
    return _quoted(str(value), "'")


def is_among(x: str, categories: Iterable[object]) -> str:
    """The condition that `x` is one of some categories. It is unknown if `x` is NULL."""
    first, *others = map(literal, categories)
    return f"{x} IN ({', '.join([first, *others])})" if others else f"{x} = {first}"


def case(branches: Iterable[tuple[str, str]], otherwise: str = "NULL") -> str:
    """The result of the first (condition, result) pair that holds."""
    tests = " ".join(f"WHEN {condition} THEN {result}" for condition, result in branches)
    rest = "" if otherwise == "NULL" else f" ELSE {otherwise}"
    return f"CASE {tests}{rest} END" if tests else otherwise


def total(terms: Sequence[str]) -> str:
    """The sum of any number of terms, in brackets."""
    if len(terms) > _LONGEST_SUM:
        terms = [total(terms[: len(terms) // 2]), total(terms[len(terms) // 2 :])]
    return f"({' + '.join(terms) or number(0)})"


def membership(
    x: str, corners: Iterable[float], missing: float = 0.0, *, open_below: bool = False
) -> str:
    """The degree of `x` in a trapezoid (a, b, c, d). With `open_below`, `a` is outside it."""
    a, b, c, d = corners
    branches = [(f"{x} IS NULL", number(missing))]
    if a > -math.inf:
        branches.append((f"{x} {'<=' if open_below else '<'} {number(a)}", number(0)))
    if d < math.inf:
        branches.append((f"{x} > {number(d)}", number(0)))
    if a < b:
        branches.append((f"{x} < {number(b)}", f"({x} - {number(a)}) / {number(b - a)}"))
    if c < d:
        branches.append((f"{x} > {number(c)}", f"({number(d)} - {x}) / {number(d - c)}"))
    return case(branches, number(1))


def memberships(x: str, sets: Floats, missing: float = 0.0) -> list[str]:
    """The degree of `x` in each of a column's sets. A value on a crisp cut is in the lower."""
    on_cut = np.append(False, (sets[1:, 0] == sets[:-1, 2]) & (sets[1:, 0] == sets[:-1, 3]))
    pairs = zip(sets.tolist(), on_cut.tolist(), strict=True)
    return [membership(x, corners, missing, open_below=is_open) for corners, is_open in pairs]
