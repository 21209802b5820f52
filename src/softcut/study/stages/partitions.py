"""Fits a partitioner on the training rows of each split, and stores the partitions."""

from pathlib import Path
from typing import Any

from softcut.partition._partition import Partition
from softcut.study.files import JobError, read_json, write_json
from softcut.study.stages.folds import build, load_folds


def write_partitions(
    output: Path,
    *,
    table: str,
    nominal: list[str],
    splits: str,
    path: str,
    params: dict[str, Any],
    seed: int,
) -> None:
    partitions = []
    for fold in load_folds(table, nominal, splits):
        fitted = build(path, params, seed, fold.number).fit(fold.X_train, fold.y_train)
        if not isinstance(getattr(fitted, "partition_", None), Partition):
            raise JobError(f"{path} is no partitioner: fitting it does not set partition_.")
        partitions.append(fitted.partition_.to_dict())
    write_json(output, {"path": path, "params": params, "partitions": partitions})


def read_partitions(path: str) -> list[Partition]:
    """The stored partition of each split."""
    return [Partition.from_dict(document) for document in read_json(path)["partitions"]]
