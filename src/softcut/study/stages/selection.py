"""Fits a selector on the training rows of each split, and stores the columns that it keeps."""

from pathlib import Path
from typing import Any

from softcut.study.files import write_json
from softcut.study.stages.encoding import make_encoder
from softcut.study.stages.folds import accepts, build, load_folds
from softcut.study.stages.partitions import read_partitions


def write_selection(
    output: Path,
    *,
    table: str,
    nominal: list[str],
    splits: str,
    path: str,
    params: dict[str, Any],
    seed: int,
    partitions: str | None = None,
) -> None:
    stored = read_partitions(partitions) if partitions else None
    kept = []
    for fold in load_folds(table, nominal, splits):
        partition = stored[fold.number][0] if stored else None
        selector, X = build(path, params, seed, fold.number), fold.X_train
        if accepts(path, "partitioner"):
            selector.set_params(partitioner=partition)
        else:
            X = make_encoder(X, partition, expand=False).fit_transform(X)
        kept.append(fold.X_train.columns[selector.fit(X, fold.y_train).get_support()].tolist())
    write_json(output, {"path": path, "params": params, "columns": kept})
