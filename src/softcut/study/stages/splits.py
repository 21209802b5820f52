"""Draws the splits that every method on a dataset shares."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from softcut.study.data.table_file import read_cells, read_description
from softcut.study.files import JobError, write_json
from softcut.study.stages.folds import build


def write_splits(output: Path, *, table: str, path: str, params: dict[str, Any], seed: int) -> None:
    (header, *rows), described = read_cells(table), read_description(table)
    y = np.array([row[-1] for row in rows]).astype(float if described["regression"] else str)
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # see the notes below
            splits = list(build(path, params, seed).split(y, y))
    except ValueError as error:
        raise JobError(f"{path} cannot split {table}: {error}") from None
    size, notes = {"rows": len(y), "attributes": len(header) - 1}, described["notes"]
    if not described["regression"]:
        size["classes"] = len(set(y))
        for label, count in zip(*np.unique(y, return_counts=True), strict=True):
            if absent := sum(label not in y[test] for _, test in splits):
                notes.append(
                    f"The class {str(label)!r} has too few rows ({count}) to be tested in every "
                    f"split: {absent} of {len(splits)} have none of it, so the scores say little "
                    "about it. Add rows, or merge it with another class."
                )
    listed = [{"train": train.tolist(), "test": test.tolist()} for train, test in splits]
    write_json(output, {"size": size, "notes": notes, "splits": listed})
