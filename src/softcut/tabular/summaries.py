"""Finds the rows of a table that may not be cases: totals, statistics and footnotes."""

import re
from collections import Counter
from itertools import pairwise, takewhile

import numpy as np

from softcut.tabular.cells import Cell, Grid, as_text
from softcut.tabular.errors import FileProblem, listed
from softcut.tabular.numerals import amount, parse

_TOTAL = r"(?:sub-?|grand )?total[es]?|sum|summe|gesamt|totaal|suma|итого|[合总總小][计計]"
_STATISTIC = r"average|avg|mean|median|std|stdev|mittelwert|moyenne|平均"
_HAS_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
_SUMMARY = re.compile(rf"(?:{_TOTAL}|{_STATISTIC}) ?[:.]?", re.IGNORECASE)
_LABEL = re.compile(rf"\b(?:{_TOTAL})\b|^(?:{_STATISTIC}|min|max|sd|count)\W*$", re.IGNORECASE)
_REMARK = re.compile(r"[#*†] ?\D|```|\w+: \D|(?:\S+ ){4}")


def footnotes(rows: dict[int, list[Cell]]) -> list[int]:
    """The last lines, while each holds a remark and nothing else."""

    def is_remark(line: int) -> bool:
        first, *rest = rows[line]
        is_alone = len(rest) > 1 and set(rest) == {""} and _REMARK.match(str(first))
        return bool(is_alone) and sum(row[0] == first for row in rows.values()) == 1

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

    def sums(start: int, end: int) -> list[bool]:
        row, above = rows[lines[end]], [rows[line] for line in lines[start:end]]
        stated = [j for j in numeric[:20] if not np.isnan(amount(row[j]))]
        return [_is_sum(row[j], [case[j] for case in above]) for j in stated]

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
    # Small counts add up by chance too.
    is_large = any(
        abs(amount(rows[last][j])) >= 20 or amount(rows[last][j]) % 1 > 0 for j in numeric
    )
    if last not in kept and (is_large or last in doubts) and (found := sums(0, len(lines) - 1)):
        is_proven = all(found) and (last in labels or (len(found) > 1 and len(lines) > 3))
        if is_proven and doubts <= {last} and (last in doubts or lacks_text(last)):
            return [last]
        if is_proven or (last in labels and any(found)):
            doubts.add(last)
    if doubts:
        raise FileProblem(
            f"{grid.line_word.title()} {min(doubts)} may hold totals or statistics and not a case: "
            f"{listed((as_text(cell) for cell in rows[min(doubts)] if cell != ''), 4)}. If so, set "
            f"the `skip` option to {','.join(map(str, sorted(doubts)))}, or else the `keep` option."
        )
    return []


def _is_sum(cell: Cell, above: list[Cell]) -> bool:
    """Under either decimal mark."""
    terms = np.nan_to_num([parse(term)[:2] for term in above], posinf=0, neginf=0).reshape(-1, 2)
    is_close = np.isclose(terms.sum(axis=0), parse(cell)[:2], rtol=1e-4, atol=0)
    return bool((is_close & (np.count_nonzero(terms, axis=0) > 1)).any())
