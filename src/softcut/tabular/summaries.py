"""Finds the rows of a table that are not cases: totals and footnotes."""

import math
import re
from collections.abc import Sequence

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
    found = _subtotals(rows, numeric)
    texts = sorted(set(range(len(rows[0]))) - set(numeric))
    for last in range(len(rows) - 1, max(len(rows) - _FOOT_ROWS, 1), -1):
        if last in found:
            continue
        row, above = rows[last], [rows[i] for i in range(last) if i not in found]
        filled = [column for column, cell in enumerate(row) if cell != ""]
        label, words = row[filled[0]], [column for column in texts if row[column] != ""]
        # A label that also occurs further up is a category.
        is_label = not is_quantity(label) and all(other[filled[0]] != label for other in above)
        alone = set(words) <= {filled[0]} and (filled[0] in numeric or len(texts) > 1)
        if is_label and len(filled) == 1 and len(row) > 2 and filled[0] <= min(numeric, default=0):
            found[last] = "text below the table"
        elif (is_label and alone and _SUMMARY.fullmatch(str(label))) or (
            (is_label or not words) and _adds_up(row, above, numeric, _is_named_total(label))
        ):
            found[last] = "totals or statistics"
        else:
            break
    return found


def _is_named_total(label: Cell) -> bool:
    return isinstance(label, str) and bool(_GROUP_TOTAL.search(label))


def _subtotals(rows: list[list[Cell]], numeric: list[int]) -> dict[int, str]:
    """Rows that are called a total, and hold the sums of the rows since the previous one."""
    found, start = {}, 0
    for position, row in enumerate(rows):
        if _is_named_total(next(cell for cell in row if cell != "")):
            if _adds_up(row, rows[start:position], numeric, named=True):
                found[position] = "totals or statistics"
            start = position + 1
    return found


def _adds_up(row: list[Cell], above: Sequence[list[Cell]], numeric: list[int], named: bool) -> bool:
    """Whether the row's numbers are the sums of those above. A named total needs less proof."""
    columns = [column for column in numeric if is_quantity(row[column])][:_CHECKED_COLUMNS]
    if len(above) < (2 if named else 5) or len(columns) < (1 if named else 2):
        return False
    sums = 0
    for column in columns:
        stated = readings(split_unit(row[column])[0])
        parts = [readings(split_unit(other[column])[0]) for other in above]
        for mark, total in enumerate(stated):
            terms = [part[mark] for part in parts if not math.isnan(part[mark]) and part[mark]]
            if len(terms) > 1 and math.isclose(sum(terms), total, rel_tol=1e-4):
                sums += 1
                break
        if named and sums:
            return True
        if not named and sums <= columns.index(column):
            return False
    return not named
