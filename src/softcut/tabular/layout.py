"""Finds the header and the data among the rows of a text file or sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from statistics import median

from softcut.tabular import limits
from softcut.tabular.cells import MISSING_AMONG_NUMBERS, Cell, Grid, RawColumn, RawTable, as_text
from softcut.tabular.errors import FileProblem, counted, listed, quoted
from softcut.tabular.identifiers import is_id_name
from softcut.tabular.names import distinct_names, name_key
from softcut.tabular.numerals import COMMON_UNIT, amount, is_quantity
from softcut.tabular.options import Options, chosen_lines
from softcut.tabular.summaries import footnotes, total_row

_TOP_ROWS = 60
_TYPE_OR_ROLE = re.compile(
    r"[cdstmiw]|continuous|discrete|string|time|numeric|nominal|class|meta|ignore|weight|\w+=.*"
)


class _Sample:
    """What the table's rows are like, to tell a row of names from a row of data."""

    def __init__(self, rows: list[list[Cell]]) -> None:
        middle = list(zip(*rows[len(rows) // 2 :][:15], strict=True))
        used = [j for j, cells in enumerate(middle) if 3 * len(_filled(cells)) >= len(cells)]
        self.used = used if len(used) <= 200 else used[:100] + used[-100:]
        self.usual = median(self.filled(row) for row in rows[len(rows) // 2 :][:15])
        known = {j: list(filter(_is_known, middle[j])) for j in self.used}
        self.numeric = [j for j in known if 2 * sum(map(is_quantity, known[j])) > len(known[j])]
        different = {tuple(row[j] for j in self.used) for row in rows[:500]}
        counts = zip(self.used, map(Counter, zip(*different, strict=True)), strict=True)
        self.texts = {j: count for j, count in counts if j not in self.numeric}

    def filled(self, row: list[Cell]) -> int:
        return sum(row[j] != "" for j in self.used)

    def is_wide(self, row: list[Cell]) -> bool:
        # pandas leaves the first name empty.
        return any(row[j] != "" for j in self.used) and (
            2 * (self.filled(row) + (row[self.used[0]] == "")) > len(self.used)
        )

    def votes(self, row: list[Cell]) -> tuple[int, int]:
        """How many of the row's cells are like those in their column, and how many are not."""
        votes = [is_quantity(row[j]) for j in self.numeric if _is_known(row[j])]
        for j, count in self.texts.items():
            if _is_known(row[j]) and (count[row[j]] > 1 or 2 * len(count) <= count.total() + 2):
                votes.append(count[row[j]] > 1)
        return sum(votes), len(votes) - sum(votes)

    def is_series(self, row: list[Cell]) -> bool:
        """Numbers in equal steps may be names: years, wavelengths, or pandas' positions."""
        steps = [b - a for a, b in pairwise(amount(row[j]) for j in self.numeric[:100])]
        return len(steps) > 1 and steps[0] > 0 and len(set(steps)) == 1

    def named(self, row: list[Cell], keys: set[str]) -> int:
        """How many of the expected names the row has, other than as values."""
        found = {j: c for j, c in enumerate(row) if keys and name_key(as_text(c)) in keys}
        numbers_count = len(found) == len(keys) > 2 or self.is_series(row)
        return sum(
            numbers_count if is_quantity(cell) else self.texts.get(j, Counter())[cell] < 2
            for j, cell in found.items()
        )


def find_table(grid: Grid, options: Options, keys: set[str]) -> RawTable:
    rows, word, notes = grid.rows, grid.line_word, grid.notes
    if not rows:
        raise FileProblem("The file has only blank rows.")
    kept = chosen_lines("keep", options.keep, list(rows))

    def skip(lines: Sequence[int], what: str) -> None:
        if lines := [line for line in lines if line not in kept]:
            notes.append(f"Skipped {what}: {word} {listed(lines, quote=False)}.")
        for line in lines:
            del rows[line]
        if not rows:
            raise FileProblem("The file has no rows of data.")

    skip(sorted(chosen_lines("skip", options.skip, list(rows))), "as asked")
    lengths = {line: len(row) for line, row in rows.items()}
    width = max(lengths.values())
    limits.check_cells(width * len(rows), width)
    for row in rows.values():
        row.extend([""] * (width - len(row)))
    sample = _Sample(list(rows.values()))
    top, has_header = _find_header(grid, sample, options.header, keys)
    skip([line for line in rows if line < top], "text above the table")
    needed = max(j for j, cell in enumerate(rows[top], 1) if cell != "")
    header, units = [""] * width, [""] * width
    if has_header:
        notes.append(f"Took the column names from {word} {top}.")
        names = rows.pop(top)
        header = list(map(as_text, names))
        repeats = sample.votes(names)[1] > 0  # names like 0, 1, 2 can be a row of data too
        skip([line for line, row in rows.items() if repeats and row == names], "repeated names")
        if len(rows) > 1 and (first := next(iter(rows))) not in kept:
            if sample.numeric and _is_units(rows[first], sample):
                units = [str(cell).strip("([-–])") for cell in rows[first]]
                skip([first], "a row of units")
            else:
                _refuse_descriptions(grid, sample)
    else:
        notes.append(f"Found no header, and named the columns column1 to column{width}.")
    skip(footnotes(rows, lengths), "text below the table")
    skip(total_row(grid, sample.numeric, list(sample.texts), kept), "totals that add up")
    if grid.separator and has_header and _has_row_names(grid, header, lengths[top], lengths):
        header = ["", *header[:-1]]
    elif grid.separator:
        _check_lengths(grid, lengths, top, needed)
    columns = zip(header, zip(*rows.values(), strict=True), units, strict=True)
    used = [(name, cells, unit) for name, cells, unit in columns if name or _filled(cells)]
    distinct, repeated = distinct_names([name for name, _, _ in used], notes)
    typed = [
        RawColumn(name, cells, "unnamed" if has_header and not given else None, unit)
        for name, (given, cells, unit) in zip(distinct, used, strict=True)
    ]
    return RawTable(typed, list(rows), word, notes, repeated, grid.separator, has_header)


def _filled(row: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in row if cell != ""]


def _is_known(cell: Cell) -> bool:
    return str(cell).lower() not in MISSING_AMONG_NUMBERS


def _find_header(
    grid: Grid, sample: _Sample, given: str | int | None, keys: set[str]
) -> tuple[int, bool]:
    """The line on which the table starts, and whether that is a header."""
    rows, lines = grid.rows, list(grid.rows)
    if given is not None:
        if str(given).lower() in ("none", "0"):
            return lines[0], False
        return min(chosen_lines("header", given, lines), default=lines[0]), True
    scores = {}
    for line in lines[: min(_TOP_ROWS, max(len(lines) - 1, 1))]:
        like, unlike = sample.votes(row := rows[line])
        words = [_is_known(row[j]) and not is_quantity(row[j]) for j in sample.numeric]
        is_names = sample.is_wide(row) and (3 * like <= unlike or set(words) == {True})
        scores[line] = sample.named(row, keys), is_names, len(set(row) - {""})
        if like > unlike and sample.filled(row) >= sample.usual:
            break
    best = max(scores, key=scores.__getitem__)
    top = next((line for line in lines if sample.is_wide(rows[line])), lines[0])
    if scores[best][1] or (scores[best][0] and best >= top) or len(lines) == 1:
        return best, True
    by_position = bool(keys) and all(re.fullmatch(r"column\d+", key) for key in keys)
    like, unlike = sample.votes(row := rows[top])
    has_category = any(count[row[j]] > 1 and row[j] != "" for j, count in sample.texts.items())
    is_data = (like > unlike and has_category) or not (unlike or sample.is_series(row))
    if by_position or (is_data and top == lines[0]):
        return next(line for line in lines if line == top or sample.votes(rows[line])[0]), False
    raise FileProblem(
        f"{grid.line_word.title()} {top} holds {listed(map(as_text, _filled(rows[top])), 4)}, "
        "which may be names or data. Set the `header` option to the number of the "
        f"{grid.line_word} with the names, or to none."
    )


def _is_units(row: list[Cell], sample: _Sample) -> bool:
    units = [str(cell) for cell in _filled(row) if cell not in ("-", "–")]
    is_unit = [COMMON_UNIT.fullmatch(u) or re.fullmatch(r"[(\[]\D.*[)\]]", u) for u in units]
    return all(is_unit) and all(row[j] in ("", "-", "–") for j in sample.texts)


def _refuse_descriptions(grid: Grid, sample: _Sample) -> None:
    """Rows below the header may describe the columns, as the types and roles in Orange's files."""

    def describes(row: list[Cell]) -> bool:
        like, unlike = sample.votes(row)
        cells = list(map(as_text, _filled(row)))
        words = [cell for cell in cells if " " not in cell]  # a type may be a list of values
        if words and like <= unlike and all(map(_TYPE_OR_ROLE.fullmatch, words)):
            return True
        return not like and unlike > 1 and len(grid.rows) >= 10 and not any(map(is_quantity, cells))

    (first, types), (second, roles) = islice(grid.rows.items(), 2)
    if describes(types) or ("class" in roles and describes(roles)):
        lines = [first, second] if describes(roles) else [first]
        raise FileProblem(
            f"{grid.line_word.title()} {first} holds {listed(_filled(types), 4)}, "
            "which may describe the columns. If so, set the `skip` option to "
            f"{','.join(map(str, lines))}, and list columns that it marks as unused in the `drop` "
            "option. If it is data, list it in the `keep` option."
        )


def _has_row_names(grid: Grid, header: list[str], size: int, lengths: dict[int, int]) -> bool:
    """R writes a name before each row, and none before the header."""
    if any(lengths[line] != size + 1 for line in grid.rows):
        return False
    first, second, last = ([row[j] for row in grid.rows.values()] for j in (0, 1, size))
    if len(set(first)) < len(first) or "" in first or not _filled(last):
        return False
    if is_id_name(header[0]) and not all(re.fullmatch(r"[\w-]*\d", str(c)) for c in second):
        return False  # it is the last name that is absent
    if not all(map(is_quantity, first)):
        return True
    # Or else the commas may be decimal ones, without quotes.
    is_counter = size > 1 and all(a < b for a, b in pairwise(map(amount, first)))
    is_split = grid.separator == "," and all(str(cell).isdecimal() for cell in second)
    return all(str(cell).isdecimal() for cell in first) and (is_counter or not is_split)


def _check_lengths(grid: Grid, lengths: dict[int, int], top: int, needed: int) -> None:
    """A row of another length has its values under the wrong names, or is cut off."""
    for line, row in grid.rows.items():
        if lengths[line] < needed:
            fix = "Complete the row, with empty cells for missing values"
        elif _filled(row[lengths[top] :]):
            fix = f"Put values that contain {quoted(grid.separator)} in quotes, or add the names"
        else:
            continue
        raise FileProblem(
            f"Line {line} has {counted(lengths[line], 'cell')}, but line {top} has {lengths[top]}. "
            f"{fix}. If it is not data, list it in the `skip` option. If the separator is not "
            f"{quoted(grid.separator)}, set the `separator` option."
        )
