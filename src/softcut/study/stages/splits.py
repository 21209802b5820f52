"""Draws the splits that every method on a dataset shares."""

from pathlib import Path
from typing import Any

import pandas as pd

from softcut.study.files import JobError, write_json
from softcut.study.stages.folds import build


def write_splits(output: Path, *, table: str, path: str, params: dict[str, Any], seed: int) -> None:
    cells = pd.read_csv(table, dtype=object, na_filter=False).to_numpy()
    y = cells[:, -1].astype(str)
    splitter = build(path, params, seed)
    try:
        splits = [{"train": a.tolist(), "test": b.tolist()} for a, b in splitter.split(y, y)]
    except ValueError as error:
        raise JobError(f"{path} cannot split {table}: {error}") from None
    size = {"rows": len(y), "attributes": cells.shape[1] - 1, "classes": len(set(y))}
    write_json(output, {"size": size, "splits": splits})
