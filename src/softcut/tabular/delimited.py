"""Splits CSV and TSV text into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from softcut.tabular import limits
from softcut.tabular.cells import Cell, Grid, clean
from softcut.tabular.errors import FileProblem, quoted

# In order of preference: commas also occur inside the numbers of a file with semicolons.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma"}
_NAMED = {name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t", "space": " "}
_SEP_LINE = re.compile(r'"?sep=(.)"?[ \t;,]*(?=[\r\n])', re.IGNORECASE)
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")


def read_delimited(text: str, separator: str | None) -> Grid:
    # What is removed leaves its line end behind, so that line numbers stay true.
    if stated := _SEP_LINE.match(text):
        text, separator = text[stated.end() :], separator or stated[1]
    mark = _likely_separator(text) if separator is None else _checked(separator)
    line_ends = max(text.count("\n"), text.count("\r"))
    limits.check_cells(line_ends + (0 if mark == " " else text.count(mark)))
    guarded = any(f"'{start}" in text for start in "=+-@")
    reader = csv.reader(_lines(text, mark), delimiter=mark, skipinitialspace=True, strict=True)
    rows, lines, line, size = [], [], 1, 0
    try:
        for fields in reader:
            limits.check_cells(size := size + len(fields), len(fields))
            row: list[Cell] = list(map(clean, fields))
            if guarded:
                row = [_FORMULA_GUARD.sub("", str(cell)) for cell in row]
            if any(row):
                rows.append(row)
                lines.append(line)
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileProblem(
            f"The row that starts on line {line} has a stray quotation mark or an overlong cell "
            f"({error}). Close the quotation, or write a quotation mark inside one twice."
        ) from None
    name = {**SEPARATORS, " ": "space"}.get(mark, quoted(mark))
    return Grid(rows, lines, "line", [f"Read the file as {name}-separated text."], mark)


def _lines(text: str, mark: str) -> Iterable[str]:
    lines = io.StringIO(text, newline=None)
    if mark == " ":
        return (line.replace("\t", " ").strip() + "\n" for line in lines)
    if '" ' not in text:
        return lines
    # The strict parser refuses padding after a closing quote, so it is taken out.
    end = re.escape(mark)
    padded = re.compile(rf'((?:^|{end}) *"(?:[^"]|"")*+") *(?={end}|$)')
    return (padded.sub(r"\1", line) for line in lines)


def _checked(separator: str) -> str:
    mark = _NAMED.get(str(separator).lower(), str(separator))
    if len(mark) != 1 or mark in '"\r\n':
        raise FileProblem(
            f"The `separator` option is {quoted(separator)}. Set it to one character, or to "
            "comma, semicolon, tab or space."
        )
    return mark


def _likely_separator(text: str) -> str:
    """The separator that splits the most of the first rows into equally many cells."""
    sample = list(islice(filter(str.strip, io.StringIO(text[:2_000_000], newline=None)), 200))

    def agreeing_rows(mark: str) -> int:
        widths = Counter[int]()
        with suppress(csv.Error):
            widths.update(map(len, csv.reader(sample, delimiter=mark, skipinitialspace=True)))
        return max((count for width, count in widths.items() if width > 1), default=0)

    scores = {mark: agreeing_rows(mark) for mark in SEPARATORS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","
