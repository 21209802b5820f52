"""Reads one sheet of an xlsx workbook."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from softcut.tabular import limits
from softcut.tabular.cells import Cell, Grid, as_text, clean
from softcut.tabular.errors import FileProblem, listed, quoted
from softcut.tabular.names import name_key, near_matches

_EXCEL_ROWS = 1_048_576
_TOP_ROWS = 60


def read_workbook(data: bytes, sheet: str | int | None, expected: Sequence[str]) -> Grid:
    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            return _read(data, sheet, expected)
    except (FileProblem, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes it raise
        raise FileProblem(
            f"The workbook is damaged ({quoted(error, 100)}). Save it again as xlsx or CSV."
        ) from None


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # zipfile never unpacks more than the size that a part states.
        limits.check_bytes(sum(part.file_size for part in archive.filelist), "The unpacked file")
        names = archive.namelist()
    if "[Content_Types].xml" not in names or not any(
        name.startswith("xl/") and name.endswith("workbook.xml") for name in names
    ):
        raise FileProblem(
            "The file is a zip archive or a document, but not an xlsx workbook. Unpack it, or "
            "save the table as xlsx or CSV."
        )


def _open(data: bytes, *, results: bool) -> Any:
    return openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=results, keep_links=False
    )


def _read(data: bytes, wanted: str | int | None, expected: Sequence[str]) -> Grid:
    sheets = _open(data, results=False).worksheets
    sheet = _likely_sheet(sheets, expected) if wanted is None else _named_sheet(sheets, wanted)
    rows = dict(_rows(sheet))
    # Only the formulas tell an empty cell from one whose result was never stored.
    formulas = [(n, j) for n, row in rows.items() for j, cell in enumerate(row) if cell is None]
    if formulas:
        rows = dict(_rows(_open(data, results=True)[sheet.title]))
        if not any(row[j : j + 1] not in ([], [""]) for n, j in formulas if (row := rows.get(n))):
            number, column = formulas[0]
            raise FileProblem(
                f"Cell {get_column_letter(column + 1)}{number} has a formula with no stored "
                "result. Open the workbook in a spreadsheet program and save it again."
            )
    note = f"Read the sheet {quoted(sheet.title)} of the workbook."
    if others := [other.title for other in sheets if other is not sheet]:
        note += f" The `sheet` option chooses another: {listed(others)}."
    cells = [["" if cell is None else cell for cell in row] for row in rows.values()]
    return Grid(cells, list(rows), "row", [note])


def _rows(sheet: Any) -> Iterator[tuple[int, list[Cell | None]]]:
    """The rows that are not blank, by number. None stands for a formula."""
    sheet.reset_dimensions()  # some programs state a wrong size
    size = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > _EXCEL_ROWS:
            raise ValueError(f"it has more than {_EXCEL_ROWS:,} rows")
        limits.check_cells(size := size + len(cells))
        row = [None if cell.data_type == "f" else _cell(cell.value) for cell in cells]
        while row and row[-1] == "":
            row.pop()
        if row:
            yield number, row


def _cell(value: object) -> Cell:
    if value is None:
        return ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return clean(unescape(str(value)))


def _named_sheet(sheets: list[Any], wanted: str | int) -> Any:
    for key in (str, name_key):
        for sheet in sheets:
            if key(sheet.title) == key(str(wanted)):
                return sheet
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(sheets):
        return sheets[int(wanted) - 1]
    raise FileProblem(
        f"The `sheet` option names {quoted(wanted)}, but there is no such sheet. "
        + near_matches(str(wanted), [sheet.title for sheet in sheets])
    )


def _likely_sheet(sheets: list[Any], expected: Sequence[str]) -> Any:
    """The first visible sheet with the expected names in one row, or else with a table."""
    keys = set(map(name_key, expected))

    def promise(sheet: Any) -> tuple[bool, int, bool, bool]:
        top = [row for _, row in islice(_rows(sheet), _TOP_ROWS)]
        wide = [row for row in top if len(row) - row.count("") > 1]
        named = (len(keys & {name_key(as_text(cell or "")) for cell in row}) for row in wide)
        numbers = any(isinstance(cell, int | float) for row in wide for cell in row)
        shown = sheet.sheet_state == "visible" and bool(top)
        return shown, max(named, default=0), len(wide) > 1, numbers

    return max(sheets, key=promise) if len(sheets) > 1 else sheets[0]
