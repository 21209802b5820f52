"""Fits a partitioner on the training rows of each split, and stores the partitions."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from softcut.partition import Partition
from softcut.study.method.partitioning import PartitionStep
from softcut.study.method.rows import Rows
from softcut.study.method.seeding import build
from softcut.study.stages.cache import Fitted
from softcut.study.stages.fits import Earlier
from softcut.study.stages.folds import load_folds, probed
from softcut.study.stages.timing import timed_fit


def fit_partitions(
    *,
    path: str,
    params: dict[str, Any],
    seed: int,
    one_seed: bool = False,
    probes: Sequence[dict[str, Any]] = (),
    **rows: Any,
) -> Fitted:
    partitions, targets, metrics = [], [], []
    for fold in load_folds(**rows):
        estimator = build(path, params, seed, fold.number, one_seed)
        step = PartitionStep(estimator, fold.is_regression)
        seconds = timed_fit(step.prepare(Rows(fold.X_train), fold.y_train), warm_up=fold.is_timed)
        if step.target_partition_:
            targets.append(step.target_partition_.to_dict())
        partitions.append(step.estimator_.partition_.to_dict())
        found = {**partition_metrics(step.estimator_), "partition_seconds": seconds}
        metrics.append(found | probed(probes, step.estimator_, fold))
    return {"metrics": metrics, "partitions": partitions, "targets": targets}, b""


def partition_metrics(fitted: Any) -> dict[str, int]:
    cuts = fitted.partition_.n_sets[fitted.partition_.columns.is_numeric] - 1
    metrics = {"n_cuts": cuts.sum(), "n_cut_columns": np.count_nonzero(cuts)}
    for name in "n_rounds", "converged":
        if hasattr(fitted, f"{name}_"):
            metrics[name] = getattr(fitted, f"{name}_")
    return {name: int(value) for name, value in metrics.items()}


def partitioned(X: Any, partitions: Earlier | None, split: int) -> Rows:
    """What the fitted step would make of X."""
    return Rows(X, *_read(partitions)[split]) if partitions else Rows(X)


# The fits of a job come in the order of their partitions.
@lru_cache(maxsize=1)
def _read(earlier: Earlier) -> list[list[Partition]]:
    stored = filter(None, [earlier.stored["partitions"], earlier.stored["targets"]])
    return [list(map(Partition.from_dict, each)) for each in zip(*stored, strict=True)]
