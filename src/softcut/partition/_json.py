"""The stored form of a partition."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from softcut.partition._layout import Layout
from softcut.partition._woe import Woe

FORMAT = "softcut.partition"
# Version 2 adds groups of categories and bins for missing values. Only they make a file need it.
VERSIONS = 1, 2
_WHOLE_LINE = [["-inf", "-inf", "inf", "inf"]]


def encode(partition: Layout) -> dict[str, Any]:
    columns, corners, units = partition.columns, partition.corners, partition.units
    cells = corners.astype(object)
    cells[corners == -np.inf], cells[corners == np.inf] = "-inf", "inf"  # JSON has no infinity
    rows, entries, version = cells.tolist(), [], 1
    for column, (start, end) in enumerate(pairwise(partition.offsets.tolist())):
        entry: dict[str, Any] = {} if columns.names is None else {"name": columns.names[column]}
        if (categories := columns.categories[column]) is not None:
            plain = [v.item() if isinstance(v, np.generic) else v for v in categories]
            if len(plain) > end - start:
                plain, version = [plain[int(a) : int(d) + 1] for a, _, _, d in rows[start:end]], 2
            entry["categories"] = plain
        elif rows[start:end] != _WHOLE_LINE:
            entry["sets"] = rows[start:end]
        if units and units[column]:
            entry["unit"] = units[column]
        entries.append(entry)
    for column in partition.missing_bins:
        entries[column]["missing_bin"], version = True, 2
    # Only this key tells numbers that had no unit from numbers whose unit nobody recorded.
    recorded = {} if units is None else {"units": True}
    document = {"format": FORMAT, "version": version, **recorded, "columns": entries}
    if partition.woe is not None:
        document["woe"] = {k: np.asarray(v).tolist() for k, v in partition.woe._asdict().items()}
    return document


def decode(document: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that make a stored partition."""
    if not isinstance(document, Mapping) or document.get("format") != FORMAT:
        raise ValueError(f'This is not a partition: it lacks "format": "{FORMAT}".')
    if document.get("version") not in VERSIONS:
        raise ValueError(
            f"This partition has format version {document.get('version')!r}, and this softcut "
            f"reads up to version {VERSIONS[-1]}. A newer softcut may read it."
        )
    entries = document.get("columns")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise ValueError('The partition\'s "columns" must be a list of objects.')
    for position, entry in enumerate(entries):
        if unknown := entry.keys() - {"name", "sets", "categories", "unit", "missing_bin"}:
            raise ValueError(f"Column {position} of the partition has the unknown key {unknown}.")
        if not isinstance(entry.get("categories", []), list):
            raise ValueError(f"The categories of column {position} must be a list.")
        if not isinstance(entry.get("unit", ""), str):
            raise ValueError(f"The unit of column {position} must be a text.")
        if not isinstance(entry.get("missing_bin", False), bool):
            raise ValueError(f"The missing_bin of column {position} must be true or false.")
    units = [entry.get("unit", "") for entry in entries]
    return {
        "sets": [entry.get("sets") for entry in entries],
        "names": [entry["name"] for entry in entries if "name" in entry] or None,
        "categories": [entry.get("categories") for entry in entries],
        "units": units if document.get("units") or any(units) else None,
        "missing_bins": [j for j, entry in enumerate(entries) if entry.get("missing_bin")],
        "woe": _woe(document["woe"]) if "woe" in document else None,
    }


def _woe(stored: Any) -> Woe:
    try:
        return Woe(str(stored["event"]), *(np.array(stored[key], float) for key in Woe._fields[1:]))
    except (KeyError, TypeError, ValueError):
        raise ValueError(
            f'The partition\'s "woe" needs an event, and lists of numbers for {Woe._fields[1:]}.'
        ) from None
