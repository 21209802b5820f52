"""Reads ARFF, and KEEL's dialect of it.

SciPy's reader knows neither KEEL, sparse rows, text attributes nor labels outside ASCII.
"""

import io
import re
from dataclasses import dataclass

from softcut.tabular import limits
from softcut.tabular.cells import Cell, Kind, RawColumn, RawTable, clean
from softcut.tabular.errors import FileProblem, listed, quoted
from softcut.tabular.names import distinct_names

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_FIELD = re.compile(rf"(?:^|,)(\s*+(?:\d+\s+)?(?:{_QUOTED})\s*+(?=,|$)|[^,]*)")
_COMMENT = re.compile(rf"({_QUOTED})|\s%.*")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: Kind | None
    values: tuple[str, ...] = ()


def is_arff(text: str) -> bool:
    return bool(re.match(r"(?:\s|%[^\r\n]*+)*+@(relation|attribute)\s", text, re.IGNORECASE))


def read_arff(text: str) -> RawTable:
    limits.check_cells(text.count(",") + text.count("\n"))
    stripped = enumerate(map(str.strip, io.StringIO(text, newline=None)), 1)
    content = ((number, _uncommented(line)) for number, line in stripped if line[:1] not in "%")
    attributes, notes = [], ["Read the file as ARFF or KEEL, with the types that it declares."]
    for number, line in content:
        keyword = line.split()[0].lower()
        if keyword == "@data":
            break
        if keyword in ("@output", "@outputs"):
            notes.append(f"The file declares {quoted(line[len(keyword) :].strip())} as its output.")
        elif keyword not in ("@relation", "@input", "@inputs"):
            attributes.append(_attribute(line, number))
            limits.check_cells(0, len(attributes))
    rows: list[list[Cell]] = []
    lines = []
    for number, line in content:
        limits.check_cells((len(rows) + 1) * len(attributes))
        rows.append(_row(line, number, attributes))
        lines.append(number)
    if not rows:
        raise FileProblem("The file has no rows. It needs a line @data, with the rows below it.")
    names, repeated = distinct_names([attribute.name for attribute in attributes], notes)
    columns = []
    for name, attribute, cells in zip(names, attributes, zip(*rows, strict=True), strict=True):
        if attribute.values and (unknown := set(cells) - {*attribute.values, "", "?"}):
            row = next(row for row, cell in enumerate(cells) if cell in unknown)
            raise FileProblem(
                f"Column {quoted(name)} holds {quoted(cells[row])} on line {lines[row]}, but "
                f"declares only {listed(attribute.values)}. Correct the value, or declare it."
            )
        columns.append(RawColumn(name, cells, attribute.kind))
    return RawTable(columns, lines, "line", notes, repeated_names=repeated)


def _uncommented(line: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "", line).strip() if "%" in line else line


def _attribute(line: str, number: int) -> _Attribute:
    if match := _ATTRIBUTE.fullmatch(line):
        name, kind = _value(match[1]), match[2].lower()
        if kind.startswith("{") and kind.endswith("}"):
            return _Attribute(name, "nominal", tuple(map(_value, _fields(match[2][1:-1]))))
        if kind.startswith(("numeric", "real", "integer")):
            return _Attribute(name, "numeric")
        if kind.startswith(("string", "date")):
            return _Attribute(name, None)
    raise FileProblem(
        f"Line {number} is {quoted(line)}. Above the line @data, write @attribute, a name (in "
        "quotes if it has spaces) and a type: numeric, string, date, or values in braces."
    )


def _fields(line: str) -> list[str]:
    # The space in front lets a first field that is empty be found like any other.
    return _FIELD.findall(" " + line) if "'" in line or '"' in line else line.split(",")


def _value(field: str) -> str:
    text = clean(field)
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return clean(re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text[1:-1]))
    return "" if text == "<null>" else text


def _row(line: str, number: int, attributes: list[_Attribute]) -> list[Cell]:
    if line.startswith("{") and line.endswith("}"):
        return _sparse_row(line[1:-1], number, attributes)
    fields = _fields(line) if "," in line else re.findall(rf"{_QUOTED}|\S+", line)
    if len(fields) != len(attributes):
        raise FileProblem(
            f"Line {number} has {len(fields)} values, but the file declares {len(attributes)} "
            "attributes. Write ? for a missing value, and put a value with a comma in quotes."
        )
    return list(map(_value, fields))


def _sparse_row(line: str, number: int, attributes: list[_Attribute]) -> list[Cell]:
    """A value that is not listed is 0, or the first category."""
    row: list[Cell] = [attribute.values[0] if attribute.values else "0" for attribute in attributes]
    for field in filter(str.strip, _fields(line)):
        match = re.fullmatch(r"(\d{1,9})\s+(.+)", field.strip())
        if not match or int(match[1]) >= len(row):
            raise FileProblem(
                f"Line {number} has the sparse entry {quoted(field.strip())}. Write a position "
                f"from 0 to {len(row) - 1}, a space and a value."
            )
        row[int(match[1])] = _value(match[2])
    return row
