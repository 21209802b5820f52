"""Draws the splits that every method on a dataset shares."""

from pathlib import Path
from typing import Any

from softcut.study.files import JobError, write_json
from softcut.study.stages.folds import build, read_cells


def write_splits(output: Path, *, table: str, path: str, params: dict[str, Any], seed: int) -> None:
    cells = read_cells(table)[1:]
    y = cells[:, -1].astype(str)
    splitter = build(path, params, seed)
    try:
        splits = [{"train": a.tolist(), "test": b.tolist()} for a, b in splitter.split(y, y)]
    except ValueError as error:
        raise JobError(f"{path} cannot split {table}: {error}") from None
    size = {"rows": len(y), "attributes": cells.shape[1] - 1, "classes": len(set(y))}
    write_json(output, {"size": size, "splits": splits})
