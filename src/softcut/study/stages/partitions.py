"""Fits a partitioner on the training rows of each split, and stores the partitions."""

from pathlib import Path
from typing import Any

import numpy as np

from softcut.partition._partition import Partition
from softcut.study.files import JobError, read_json, write_json
from softcut.study.stages.folds import build, load_folds
from softcut.study.stages.timing import timed_fit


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
    partitions, metrics = [], []
    for fold in load_folds(table, nominal, splits):
        fitted = build(path, params, seed, fold.number)
        seconds = timed_fit(fitted, fold.X_train, fold.y_train)
        if not isinstance(getattr(fitted, "partition_", None), Partition):
            raise JobError(f"{path} is no partitioner: fitting it does not set partition_.")
        partitions.append(fitted.partition_.to_dict())
        metrics.append({**_describe(fitted), "partition_seconds": seconds})
    content = {"path": path, "params": params, "metrics": metrics, "partitions": partitions}
    write_json(output, content)


def _describe(fitted: Any) -> dict[str, int]:
    numeric = [categories is None for categories in fitted.partition_.columns.categories]
    cuts = fitted.partition_.n_sets[numeric] - 1
    metrics = {"n_cuts": cuts.sum(), "n_cut_columns": np.count_nonzero(cuts)}
    for name in "n_rounds", "converged":
        if hasattr(fitted, f"{name}_"):
            metrics[name] = getattr(fitted, f"{name}_")
    return {name: int(value) for name, value in metrics.items()}


def read_partitions(path: str) -> list[tuple[Partition, dict[str, float]]]:
    """The stored partition of each split, with the metrics of its fit."""
    content = read_json(path)
    return list(
        zip(map(Partition.from_dict, content["partitions"]), content["metrics"], strict=True)
    )
