"""Draws the splits that every method on a dataset shares."""

from typing import Any

import numpy as np
import pandas as pd

from softcut.study.data.table_file import dependence, load_table, read_description
from softcut.study.files import JobError, check_intact, write_json
from softcut.study.method.seeding import build
from softcut.study.splitting.effective import effective_rows
from softcut.study.splitting.plans import check_respected, draw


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
    drawn, how = draw_splits(X, y, described, **plan)
    size, notes = {"rows": len(y), "attributes": X.shape[1]}, described["notes"]
    size["effective_rows"] = effective_rows(y, **dependence(X))
    if "groups" in described:
        size["groups"] = max(described["groups"]) + 1
    if not described["regression"]:
        classes, counts = np.unique(y, return_counts=True)
        size |= {"classes": len(classes), "smallest_class": int(counts.min())}
        for label, count in zip(classes, counts, strict=True):
            if absent := sum(label not in y[split["test"]] for split in drawn):
                notes.append(_untested(str(label), count, absent, len(drawn), bool(dependence(X))))
    others = {n: draw_splits(X, y, described, **own)[0] for n, own in (readings or {}).items()}
    about = {"size": size, "notes": notes, "split": how, "table_sha256": described["sha256"]}
    about["warnings"] = described.get("warnings", [])
    write_json(splits, about | {"splits": drawn, "readings": others})


def _untested(label: str, n_rows: int, absent: int, n_splits: int, is_dependent: bool) -> str:
    cause = "lies in too few groups or periods" if is_dependent else f"has too few rows ({n_rows})"
    return (
        f"The class {label!r} {cause} to be tested in every split: {absent} of {n_splits} have "
        "none of it, so the scores say little about it. Add rows, or merge it with another class."
    )


def draw_splits(
    X: pd.DataFrame,
    y: Any,
    described: dict[str, Any],
    *,
    path: str,
    params: dict[str, Any],
    seed: int,
) -> tuple[list[dict[str, list[int]]], str]:
    """The splits, and a sentence on how they were made. Folds that came with the table win."""
    given = dependence(X)
    try:
        if drawn := described.get("folds"):
            check_respected(drawn, given.get("groups"), given.get("times"), "KEEL's set of folds")
            return (
                [{"train": train, "test": test} for train, test in drawn],
                f"The rows were split as in the {len(drawn)} pairs of KEEL files.",
            )
        splits, how = draw(build(path, params, seed), y, seed, **given)
    except ValueError as error:
        raise JobError(f"Cannot split the table: {error}") from None
    return [{"train": train.tolist(), "test": test.tolist()} for train, test in splits], how
