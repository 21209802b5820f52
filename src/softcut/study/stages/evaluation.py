"""Fits a model on the training rows of each split, and scores it."""

import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier

from softcut.study.files import read_json, write_json
from softcut.study.stages.encoding import make_encoder
from softcut.study.stages.folds import Fold, accepts, build, load_folds
from softcut.study.stages.partitions import read_partitions
from softcut.study.stages.timing import fit_time_ratio, timed_fit


def write_evaluation(
    output: Path,
    *,
    table: str,
    nominal: list[str],
    splits: str,
    path: str,
    params: dict[str, Any],
    rescore: dict[str, dict[str, Any]],
    bins: str,
    time_ratio: bool,
    seed: int,
    partitions: str | None = None,
    selection: str | None = None,
) -> None:
    stored = read_partitions(partitions) if partitions else None
    selected = read_json(selection)["columns"] if selection else None
    scores = []
    for fold in load_folds(table, nominal, splits):
        partition, metrics = stored[fold.number] if stored else (None, {})
        model = build(path, params, seed, fold.number)
        if selected is not None:
            kept = selected[fold.number]
            metrics["n_selected"] = len(kept)
            fold = replace(fold, X_train=fold.X_train[kept], X_test=fold.X_test[kept])
            partition = partition.select(kept) if partition and kept else None

        if fold.X_train.shape[1] == 0:
            # With no column selected, all that can be learned is the most frequent class.
            metrics |= _fit_and_score(DummyClassifier(), fold, {name: {} for name in rescore})
        elif accepts(path, "partitioner"):
            metrics |= _fit_and_score(model.set_params(partitioner=partition), fold, rescore)
        else:
            encoder = make_encoder(fold.X_train, partition, expand=True, onehot=bins == "onehot")
            X_train = encoder.fit_transform(fold.X_train)
            encoded = replace(fold, X_train=X_train, X_test=encoder.transform(fold.X_test))
            metrics |= _fit_and_score(model, encoded, rescore)
            if time_ratio and partition is not None:
                raw = make_encoder(fold.X_train, None, expand=True).fit_transform(fold.X_train)
                metrics["fit_time_ratio"] = fit_time_ratio(model, X_train, raw, fold.y_train)
        scores.append(metrics)
    write_json(output, {"path": path, "params": params, "scores": scores})


def _fit_and_score(model: Any, fold: Fold, rescore: dict[str, dict[str, Any]]) -> dict[str, float]:
    def accuracy(fitted: Any, X: Any, y: Any) -> float:
        return float(np.mean(fitted.predict(X) == y))

    metrics = {
        "fit_seconds": timed_fit(model, fold.X_train, fold.y_train),
        "train_accuracy": accuracy(model, fold.X_train, fold.y_train),
        "test_accuracy": accuracy(model, fold.X_test, fold.y_test),
    }
    for name, changes in rescore.items():
        variant = copy.copy(model).set_params(**changes)
        metrics[f"test_accuracy_{name}"] = accuracy(variant, fold.X_test, fold.y_test)
    return metrics
