"""A dataset's table: CSV with the target last, and beside it a description in JSON."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from softcut.study.files import read_json, write_atomically, write_json


def as_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerows([header, *rows])
    return text.getvalue()


def save_table(
    output: Path,
    text: str,
    *,
    regression: bool,
    nominal: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> None:
    """`nominal` names the columns that the source itself marks. A missing value is empty."""
    write_json(
        output.with_suffix(".json"), {"regression": regression, "nominal": nominal, "notes": notes}
    )
    write_atomically(output, text)


def read_cells(path: str) -> list[list[str]]:
    """A table's text, header included. On thousands of columns pandas is far slower."""
    csv.field_size_limit(2**30)
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def read_description(path: str) -> dict[str, Any]:
    return read_json(Path(path).with_suffix(".json"))
