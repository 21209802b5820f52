"""Draws the splits that every method on a dataset shares."""

import warnings
from typing import Any

import numpy as np

from softcut.study.data.table_file import load_table, read_description
from softcut.study.files import JobError, check_intact, write_json
from softcut.study.stages.folds import build


def write_splits(
    *,
    table: str,
    splits: str,
    nominal: list[str],
    readings: dict[str, dict[str, Any]] | None = None,
    **plan: Any,
) -> None:
    """A plan is a `path`, `params` and a `seed`. Each reading has its own."""
    described = read_description(table)
    check_intact(table, described["sha256"])
    X, y = load_table(table, nominal)
    drawn = _draw(table, y, **plan)
    size, notes = {"rows": len(y), "attributes": X.shape[1]}, described["notes"]
    if not described["regression"]:
        size["classes"] = len(set(y))
        for label, count in zip(*np.unique(y, return_counts=True), strict=True):
            if absent := sum(label not in y[split["test"]] for split in drawn):
                notes.append(
                    f"The class {str(label)!r} has too few rows ({count}) to be tested in every "
                    f"split: {absent} of {len(drawn)} have none of it, so the scores say little "
                    "about it. Add rows, or merge it with another class."
                )
    others = {name: _draw(table, y, **own) for name, own in (readings or {}).items()}
    write_json(splits, {"size": size, "notes": notes, "splits": drawn, "readings": others})


def _draw(table: str, y: Any, *, path: str, params: dict[str, Any], seed: int) -> list[Any]:
    try:
        # A rare class gets a note of ours.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            drawn = list(build(path, params, seed).split(y, y))
    except ValueError as error:
        raise JobError(f"{path} cannot split {table}: {error}") from None
    return [{"train": train.tolist(), "test": test.tolist()} for train, test in drawn]
