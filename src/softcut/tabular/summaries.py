"""Finds the rows of a table that are not cases: totals and footnotes."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from softcut.tabular.cells import Cell
from softcut.tabular.numerals import is_quantity, readings, split_unit

_TOTAL = (
    r"(?:sub-?|grand )?total[es]?|sum|summe|gesamt|totaal|suma|итого|合[计計]|总计|總計|小[计計]"
)
_STATISTIC = r"average|avg|mean|median|min|max|count|std|sd|stdev|mittelwert|moyenne|平均"
_SUMMARY = re.compile(rf"(?:{_TOTAL}|{_STATISTIC}) ?[:.]?", re.IGNORECASE)
_GROUP_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
_FOOT_ROWS = 20
_CHECKED_COLUMNS = 20


def summary_rows(rows: list[list[Cell]], numeric: list[int]) -> dict[int, str]:
    """What each such row is, by its position."""
    found = dict.fromkeys(_subtotals(rows, numeric), "totals or statistics")
    for last in range(len(rows) - 1, max(len(rows) - _FOOT_ROWS, 1), -1):
        if last not in found:
            above = [rows[i] for i in range(last) if i not in found]
            if not (what := _footer(rows[last], above, numeric)):
                break
            found[last] = what
    return found


def _footer(row: list[Cell], above: list[list[Cell]], numeric: list[int]) -> str | None:
    filled = [column for column, cell in enumerate(row) if cell != ""]
    first, words = filled[0], set(filled) - set(numeric)
    label, earlier = row[first], {other[first] for other in above}
    # A label that also occurs further up is a category.
    is_label = not is_quantity(label) and label not in earlier
    if is_label and len(filled) == 1 and len(row) > 2 and first <= min(numeric, default=0):
        return "text below the table"
    # In the only column of text it may be a rare class, or among names somebody called Max.
    among_names = len(earlier) == len(above) and str(label).lower() not in ("min", "max")
    is_clear = first in numeric or len(row) - len(numeric) > 1 or among_names
    if is_label and words <= {first} and is_clear and _SUMMARY.fullmatch(str(label)):
        return "totals or statistics"
    if is_label and _is_named_total(label):
        is_total = any(_sums(row, above, numeric))
    else:
        unproven = bool(words and not is_label) or len(above) < 5 or len(filled) - len(words) < 2
        is_total = not unproven and _adds_up(row, above, numeric)
    return "totals or statistics" if is_total else None


def _is_named_total(label: Cell) -> bool:
    return isinstance(label, str) and bool(_GROUP_TOTAL.search(label))


def _subtotals(rows: list[list[Cell]], numeric: list[int]) -> list[int]:
    """The rows that are called a total, if each holds the sums since the previous one."""
    named = [i for i, row in enumerate(rows) if _is_named_total(next(c for c in row if c != ""))]
    groups = {
        end: rows[start + 1 : end] for start, end in pairwise([-1, *named]) if end - start > 2
    }
    # In a category such as "Total knee", a few rows add up by chance.
    return list(groups) if all(_adds_up(rows[i], groups[i], numeric) for i in groups) else []


def _adds_up(row: list[Cell], above: list[list[Cell]], numeric: list[int]) -> bool:
    return any(is_quantity(row[column]) for column in numeric) and all(_sums(row, above, numeric))


def _sums(row: list[Cell], above: list[list[Cell]], numeric: list[int]) -> Iterator[bool]:
    """For each of the row's numbers, whether it is the sum of several above it."""
    for column in [column for column in numeric if is_quantity(row[column])][:_CHECKED_COLUMNS]:
        stated = readings(split_unit(row[column])[0])
        parts = zip(*(readings(split_unit(other[column])[0]) for other in above), strict=True)
        terms = ([term for term in part if term and not math.isnan(term)] for part in parts)
        yield any(
            len(each) > 1 and math.isclose(sum(each), total, rel_tol=1e-4)
            for each, total in zip(terms, stated, strict=False)
        )
