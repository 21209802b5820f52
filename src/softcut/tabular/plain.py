"""Reads a long, clean text table with pyarrow, which is fast, and gives what our reader would."""

from contextlib import suppress
from csv import field_size_limit
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from softcut.tabular.cells import Cell, RawRows, RawTable, Texts, clean
from softcut.tabular.errors import FileProblem
from softcut.tabular.header import MIDDLE_ROWS, SAMPLED_ROWS, Sample
from softcut.tabular.layout import find_table
from softcut.tabular.options import Options
from softcut.tabular.summaries import may_hold_totals


def plain_table(text: str, raw: RawRows, options: Options, keys: set[str]) -> RawTable | None:
    """The table, unless a line may be other than a header or a row of data. `raw` has no rows yet.

    `find_table` decides on an excerpt that has all the rows that it samples.
    """
    if options.skip or options.keep or text.count("\n") < 4 * SAMPLED_ROWS:
        return None
    with suppress(FileProblem, pa.ArrowInvalid):
        columns = _columns(text, str(raw.separator))
        if not columns or _has_row(columns, [""] * len(columns)):
            return None
        size = len(columns[0])
        middle = range(size // 2 - MIDDLE_ROWS, size // 2 + MIDDLE_ROWS)
        shown = np.r_[:SAMPLED_ROWS, middle, size - SAMPLED_ROWS : size]
        rows = list(map(list, zip(*(Texts(c.array.take(shown)) for c in columns), strict=True)))
        lines, sample = (shown + 1).tolist(), Sample(rows)
        excerpt = replace(raw, rows=dict(zip(lines, rows, strict=True)), notes=[*raw.notes])
        table = find_table(excerpt, options, keys)
        top = int(table.has_header)
        body = [Texts(column.array[top:]) for column in columns]
        if (
            (table.lines, len(table.columns)) == (lines[top:], len(columns))
            and sample.is_wide(rows[0])
            and not (top and _has_row(body, rows[0]))
            and not may_hold_totals(body, sample)
        ):
            whole = [replace(c, cells=cells) for c, cells in zip(table.columns, body, strict=True)]
            return replace(table, columns=whole, lines=range(top + 1, size + 1))
    return None


def _columns(text: str, mark: str) -> list[Texts]:
    """There are none unless each line is a row, and quotation marks only enclose whole cells."""
    cell = rf'(?:[^"\r\n{mark}]*|"(?:[^"\r\n]|"")*")'
    content = pa.array([text.rstrip("\r\n")])
    row = rf"{cell}(?:[{mark}]{cell})+"
    if mark not in ",;|\t" or not Texts(content).matching(rf"^{row}(?:\r?\n{row})*$")[0]:
        return []
    names = list(map(str, range(text.count(mark, 0, text.index("\n")) + 1)))
    table = csv.read_csv(
        pa.BufferReader(content[0].as_buffer()),
        csv.ReadOptions(column_names=names, use_threads=False),
        csv.ParseOptions(delimiter=mark),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    columns = list(map(Texts, table.columns))
    for column in columns:
        if pc.max(pc.binary_length(column.array)).as_py() >= field_size_limit():
            return []
        if column.matching("^ | $|[^ -~]").any():
            column.array = pa.chunked_array([[clean(str(cell)) for cell in column]])
    return columns if table.num_rows >= 3 * SAMPLED_ROWS else []


def _has_row(columns: list[Texts], row: list[Cell]) -> bool:
    equal = (pc.equal(column.array, cell) for column, cell in zip(columns, row, strict=True))
    return bool(np.logical_and.reduce(list(map(np.asarray, equal))).any())
