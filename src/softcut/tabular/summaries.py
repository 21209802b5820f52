"""Finds the rows of a table that may not be cases: totals, statistics and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile

import numpy as np

from softcut.tabular.cells import Cell, Grid, as_text
from softcut.tabular.errors import FileProblem, listed
from softcut.tabular.numerals import amount, is_quantity, parse

_TOTAL = r"(?:sub-?|grand )?total[es]?|sum|summe|gesamt|totaal|suma|итого|[合总總小][计計]"
_STATISTIC = r"overall|average|avg|mean|median|std|stdev|mittelwert|moyenne|平均"
_HAS_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
_SUMMARY = re.compile(rf"(?:{_TOTAL}|{_STATISTIC}) ?[:.]?", re.IGNORECASE)
_LABEL = re.compile(rf"\b(?:{_TOTAL})\b|^(?:{_STATISTIC}|min|max|sd|count|all)\W*$", re.IGNORECASE)
_REMARK = re.compile(r"[#*†] ?[^\W\d]|```|(?:source|note)s?: ", re.IGNORECASE)


def footnotes(rows: dict[int, list[Cell]], lengths: dict[int, int]) -> list[int]:
    """The last lines, while each holds a marked remark and nothing else."""

    def is_remark(line: int) -> bool:
        first, *rest = rows[line]
        is_alone = set(rest) == {""} and (len(rest) > 1 or lengths[line] == 1)
        is_marked = is_alone and _REMARK.match(str(first))
        return bool(is_marked) and sum(row[0] == first for row in rows.values()) == 1

    return sorted(takewhile(is_remark, list(rows)[:-20:-1]))


def total_row(grid: Grid, numeric: list[int], texts: list[int], kept: set[int]) -> list[int]:
    """The last line if it is surely a total. Stops at any other that may not be a case."""
    rows, lines = grid.rows, list(grid.rows)
    labels: dict[int, str] = {}
    for j in {*numeric[:1], *texts[:2]}:
        words = set(filter(_LABEL.search, {str(row[j]) for row in rows.values()}))
        labels |= {n: str(row[j]) for n, row in rows.items() if row[j] in words and n not in kept}

    def lacks_text(line: int) -> bool:
        return {rows[line][j] for j in texts} - {labels.get(line)} == {""}

    def stated(line: int) -> list[int]:
        return [j for j in numeric[:20] if is_quantity(rows[line][j])]

    def sums(start: int, end: int) -> Iterator[bool]:
        row, above = rows[lines[end]], lines[start:end]
        return (_is_sum(row[j], [rows[line][j] for line in above]) for j in stated(lines[end]))

    uses, last = Counter(labels.values()), lines[-1]
    foot = set(takewhile(labels.__contains__, reversed(lines)))
    totals = [k for k, line in enumerate(lines) if _HAS_TOTAL.search(labels.get(line, ""))]
    doubts = {
        line
        for line in foot.union(lines[k] for k in totals)
        if lacks_text(line)
        or (uses[labels[line]] == 1 and (_SUMMARY.fullmatch(labels[line]) or {line} < foot))
    }
    # In a category such as "Total knee", only a few rows add up by chance.
    groups = [(start + 1, end) for start, end in pairwise([-1, *totals]) if end > start + 1]
    if len(groups) > 1 and all(any(sums(*group)) for group in groups):
        doubts.update(lines[k] for k in totals)
    if re.fullmatch(r"(\S+ ){4,}\S+", str(rows[last][0])) and set(rows[last][1:]) == {""}:
        doubts |= {last} - kept
    # Small counts add up by chance too.
    values = [abs(amount(rows[last][j])) for j in stated(last)]
    is_large = any(value >= 20 or value % 1 > 0 for value in values)
    is_telling = last in labels or (len(values) > 1 and len(lines) > 3)
    if values and is_telling and (is_large or last in doubts) and last not in kept:
        is_proven = all(sums(0, len(lines) - 1))
        if is_proven and doubts <= {last} and (last in doubts or lacks_text(last)):
            return [last]
        if is_proven or (last in labels and any(sums(0, len(lines) - 1))):
            doubts.add(last)
    if doubts:
        raise FileProblem(
            f"{grid.line_word.title()} {min(doubts)} may hold totals, statistics or a remark: "
            f"{listed((as_text(cell) for cell in rows[min(doubts)] if cell != ''), 4)}. If so, set "
            f"the `skip` option to {','.join(map(str, sorted(doubts)))}, or else the `keep` option."
        )
    return []


def _is_sum(cell: Cell, above: list[Cell]) -> bool:
    """Under either decimal mark."""
    terms = np.nan_to_num([parse(term)[:2] for term in above], posinf=0, neginf=0).reshape(-1, 2)
    is_close = np.isclose(terms.sum(axis=0), parse(cell)[:2], rtol=1e-4, atol=0)
    return bool((is_close & (np.count_nonzero(terms, axis=0) > 1)).any())
