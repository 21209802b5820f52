"""The stored form of a partition."""

import json
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from softcut._types import Floats, Ints
from softcut.inputs import Columns

FORMAT = "softcut.partition"
VERSION = 1
_WHOLE_LINE = [["-inf", "-inf", "inf", "inf"]]


def encode(
    columns: Columns, corners: Floats, offsets: Ints, units: Sequence[str] | None
) -> dict[str, Any]:
    cells = corners.astype(object)
    cells[corners == -np.inf], cells[corners == np.inf] = "-inf", "inf"  # JSON has no infinity
    rows, entries = cells.tolist(), []
    for column, (start, end) in enumerate(pairwise(offsets.tolist())):
        entry: dict[str, Any] = {} if columns.names is None else {"name": columns.names[column]}
        if (categories := columns.categories[column]) is not None:
            entry["categories"] = [v.item() if isinstance(v, np.generic) else v for v in categories]
        elif rows[start:end] != _WHOLE_LINE:
            entry["sets"] = rows[start:end]
        if units and units[column]:
            entry["unit"] = units[column]
        entries.append(entry)
    # Only this key tells numbers that had no unit from numbers whose unit nobody recorded.
    recorded = {} if units is None else {"units": True}
    return {"format": FORMAT, "version": VERSION, **recorded, "columns": entries}


def decode(
    document: Mapping[str, Any],
) -> tuple[list[Any], list[str] | None, list[Any], list[str] | None]:
    """The sets, names, categories and units of a stored partition."""
    if not isinstance(document, Mapping) or document.get("format") != FORMAT:
        raise ValueError(f'This is not a partition: it lacks "format": "{FORMAT}".')
    if document.get("version") != VERSION:
        raise ValueError(
            f"This partition has format version {document.get('version')!r}, and this softcut "
            f"reads version {VERSION}. A newer softcut may read it."
        )
    entries = document.get("columns")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise ValueError('The partition\'s "columns" must be a list of objects.')
    for position, entry in enumerate(entries):
        if unknown := entry.keys() - {"name", "sets", "categories", "unit"}:
            raise ValueError(f"Column {position} of the partition has the unknown key {unknown}.")
        if not isinstance(entry.get("categories", []), list):
            raise ValueError(f"The categories of column {position} must be a list.")
        if not isinstance(entry.get("unit", ""), str):
            raise ValueError(f"The unit of column {position} must be a text.")
    names = [entry["name"] for entry in entries if "name" in entry]
    sets, categories = ([entry.get(key) for entry in entries] for key in ("sets", "categories"))
    units = [entry.get("unit", "") for entry in entries]
    return sets, names or None, categories, units if document.get("units") or any(units) else None


def dumps(document: Mapping[str, Any]) -> str:
    return json.dumps(document, allow_nan=False, ensure_ascii=False)


def loads(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise ValueError(f"This partition is not valid JSON: {error}.") from None
