"""Finds the header and the data among the rows of a text file or sheet."""

from collections.abc import Sequence
from itertools import pairwise

from softcut.tabular import limits
from softcut.tabular.cells import MISSING_AMONG_NUMBERS, Cell, Grid, RawColumn, RawTable, as_text
from softcut.tabular.errors import FileProblem, counted, listed, quoted
from softcut.tabular.names import distinct_names, name_key
from softcut.tabular.numerals import is_quantity, readings
from softcut.tabular.summaries import summary_rows

_TOP_ROWS = 60


def find_table(grid: Grid, expected: Sequence[str]) -> RawTable:
    if not grid.rows:
        raise FileProblem("The file has only blank rows.")
    lengths = list(map(len, grid.rows))
    width = max(lengths)
    limits.check_cells(width * len(lengths), width)
    rows, notes, word = grid.rows, list(grid.notes), grid.line_word
    for row in rows:
        row.extend([""] * (width - len(row)))
    used, numeric = _sample_columns(rows)
    keys = set(map(name_key, expected))
    top = _first_row(rows, used, numeric, keys)
    if top:
        first = quoted(_filled(rows[0])[0])
        notes.append(f"Skipped {counted(top, word)} above the table, starting with {first}.")
    body = [i for i in range(top + 1, len(rows)) if rows[i] != rows[top]]
    has_header = _is_header(rows[top], [rows[i] for i in body], numeric, keys)
    if has_header:
        notes.append(f"Took the column names from {word} {grid.lines[top]}.")
        if repeats := len(rows) - top - 1 - len(body):
            notes.append(f"Skipped {counted(repeats, 'repeat')} of the header.")
        if len(body) > 1 and _is_units(rows[body[0]], numeric):
            units = listed(_filled(rows[body[0]]), 4)
            notes.append(f"Skipped {word} {grid.lines[body.pop(0)]}, which holds units: {units}.")
    else:
        body = list(range(top, len(rows)))
        notes.append(
            f"Found no header, as {word} {grid.lines[top]} looks like data, and named the columns "
            "column1, column2 and so on."
        )
    if not body:
        raise FileProblem(f"The file has no rows of data below {word} {grid.lines[top]}.")
    skipped = summary_rows([rows[i] for i in body], numeric)
    for what in dict.fromkeys(skipped.values()):
        where = [grid.lines[body[k]] for k in sorted(skipped) if skipped[k] == what]
        notes.append(f"Skipped {what}: {word} {listed(where, quote=False)}.")
    body = [i for k, i in enumerate(body) if k not in skipped]
    if grid.separator:
        _check_lengths(grid, lengths, top, body)
    header = list(map(as_text, rows[top])) if has_header else [""] * width
    kept = [
        (name, cells)
        for name, cells in zip(header, zip(*(rows[i] for i in body), strict=True), strict=True)
        if name or cells.count("") < len(cells)
    ]
    names, repeated = distinct_names([name for name, _ in kept], notes)
    columns = [
        RawColumn(name, cells, unnamed=has_header and not given)
        for name, (given, cells) in zip(names, kept, strict=True)
    ]
    lines = [grid.lines[i] for i in body]
    return RawTable(columns, lines, word, notes, grid.separator, has_header, repeated)


def _filled(row: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in row if cell != ""]


def _known(cells: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in cells if str(cell).lower() not in MISSING_AMONG_NUMBERS]


def _sample_columns(rows: list[list[Cell]]) -> tuple[list[int], list[int]]:
    """The columns that are in use and those that hold numbers, judged from the middle rows."""
    middle = len(rows) // 2
    used, numeric = [], []
    for column, cells in enumerate(zip(*rows[middle : middle + 15], strict=True)):
        if 3 * len(_filled(cells)) >= len(cells):
            used.append(column)
        if 2 * sum(map(is_quantity, known := _known(cells))) > len(known):
            numeric.append(column)
    return used, numeric


def _first_row(rows: list[list[Cell]], used: list[int], numeric: list[int], keys: set[str]) -> int:
    """The header, or the first row of data if there is none."""

    def filled(row: int) -> int:
        return sum(rows[row][column] != "" for column in used)

    def named(row: int) -> int:
        return len(keys.intersection(name_key(as_text(cell)) for cell in rows[row]))

    stop = min(_TOP_ROWS, max(len(rows) - 1, 1))
    # pandas leaves the first of two names empty.
    wide = (
        row
        for row in range(stop)
        if 2 * filled(row) > len(used) or (len(used) == 2 and rows[row][0] == "" and named(row))
    )
    top = next(wide, 0)
    # Export details and group names can be wide too. A better header may follow, above the data.
    for row in range(top + 1, stop):
        if any(is_quantity(rows[row][column]) for column in numeric):
            if filled(row) > filled(top) or filled(row) == len(used):
                break
        elif numeric and len(_known([rows[row][column] for column in numeric])) == len(numeric):
            if (named(row), filled(row)) > (named(top), filled(top)):
                top = row
        elif not numeric and filled(row) > filled(top) and named(row) > named(top):
            top = row
    return top


def _is_header(row: list[Cell], body: list[list[Cell]], numeric: list[int], keys: set[str]) -> bool:
    above_numbers = _known([row[column] for column in numeric])
    if not body or not all(map(is_quantity, above_numbers)):
        return True
    texts = [j for j in sorted(set(range(len(row))) - set(numeric)) if _known([row[j]])]
    new = [row[j] for j in texts if all(other[j] != row[j] for other in body)]
    if keys.intersection(name_key(as_text(cell)) for cell in new):
        return True
    if not above_numbers:
        return not texts or 2 * len(new) >= len(texts)
    # Names may be numbers: years, wavelengths, or the positions that pandas writes.
    if len(keys) > 1 and keys <= {name_key(as_text(cell)) for cell in row}:
        return True
    steps = {b - a for a, b in pairwise(readings(cell)[0] for cell in above_numbers)}
    in_order = len(above_numbers) > 2 and all(step > 0 for step in steps)
    return in_order and len(new) == len(texts) and (steps == {1} or bool(new))


def _is_units(row: list[Cell], numeric: list[int]) -> bool:
    units = _known([row[column] for column in numeric])
    others = [row[column] for column in set(range(len(row))) - set(numeric)]
    return bool(units) and not any(map(is_quantity, units)) and set(others) <= {"", "-", "–"}


def _check_lengths(grid: Grid, lengths: list[int], top: int, body: list[int]) -> None:
    """A row of another length has its values under the wrong names, or is cut off."""
    needed = max(j for j, cell in enumerate(grid.rows[top]) if cell != "") + 1
    for i in body:
        if lengths[i] < needed:
            fix = "Complete the row, with empty cells for missing values, or remove it"
        elif _filled(grid.rows[i][lengths[top] :]):
            fix = f"Put values that contain {quoted(grid.separator)} in quotes, or add the names"
        else:
            continue
        raise FileProblem(
            f"Line {grid.lines[i]} has {counted(lengths[i], 'cell')}, but line {grid.lines[top]} "
            f"has {lengths[top]}. {fix}. If the separator is not {quoted(grid.separator)}, set "
            "the `separator` option."
        )
