"""Fits a partitioner on the training rows of each split, and stores the partitions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from softcut.partition import Partition, Partitioner
from softcut.study.importing import accepts
from softcut.study.stages.cache import Fitted
from softcut.study.stages.fits import Earlier
from softcut.study.stages.folds import build, load_folds, probed
from softcut.study.stages.foreign import ForeignPartitioner
from softcut.study.stages.timing import timed_fit


@dataclass(frozen=True)
class Stored:
    """One split's partition of the inputs and, for a regression, of the target."""

    inputs: Partition | None = None
    target: Partition | None = None

    def as_params(self, path: str) -> dict[str, Partition | None]:
        """For an estimator that takes partitions. Without one, it keeps its own setting."""
        given = {"partitioner": self.inputs, "target_partitioner": self.target}
        return {name: value for name, value in given.items() if value and accepts(path, name)}


def fit_partitions(
    *,
    path: str,
    params: dict[str, Any],
    seed: int,
    probes: Sequence[dict[str, Any]] = (),
    **rows: Any,
) -> Fitted:
    partitions, targets, metrics = [], [], []
    for fold in load_folds(**rows):
        fitted = build(path, params, seed, fold.number)
        if not isinstance(fitted, Partitioner):
            fitted = ForeignPartitioner(fitted)
        seconds = timed_fit(fitted, fold.X_train, fold.y_train, repeat=fold.is_timed)
        if fold.is_regression:
            y = pd.DataFrame({"y": fold.y_train})
            targets.append(clone(fitted).fit(y, fold.y_train).partition_.to_dict())
        partitions.append(fitted.partition_.to_dict())
        metrics.append(
            {**_describe(fitted), "partition_seconds": seconds, **probed(probes, fitted, fold)}
        )
    return {"metrics": metrics, "partitions": partitions, "targets": targets}, b""


def _describe(fitted: Any) -> dict[str, int]:
    cuts = fitted.partition_.n_sets[fitted.partition_.columns.is_numeric] - 1
    metrics = {"n_cuts": cuts.sum(), "n_cut_columns": np.count_nonzero(cuts)}
    for name in "n_rounds", "converged":
        if hasattr(fitted, f"{name}_"):
            metrics[name] = getattr(fitted, f"{name}_")
    return {name: int(value) for name, value in metrics.items()}


# The fits of a job come in the order of their partitions.
@lru_cache(maxsize=1)
def read_partitions(earlier: Earlier) -> list[Stored]:
    inputs, targets = (
        list(map(Partition.from_dict, earlier.stored[key])) for key in ("partitions", "targets")
    )
    return list(map(Stored, inputs, targets) if targets else map(Stored, inputs))
