"""Fits a model on the training rows of each split, and scores it."""

import copy
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor

from softcut.study.files import JobError, read_json, write_json
from softcut.study.importing import accepts
from softcut.study.stages.encoding import make_encoder
from softcut.study.stages.folds import Fold, build, load_folds
from softcut.study.stages.partitions import Stored, read_partitions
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
    raw: bool,
    time_ratio: bool,
    first_splits: int | None,
    seed: int,
    partitions: str | None = None,
    selection: str | None = None,
) -> None:
    stored = read_partitions(partitions) if partitions else None
    selected = read_json(selection) if selection else None
    scores = []
    for fold in islice(load_folds(table, nominal, splits), first_splits):
        given, metrics = stored[fold.number] if stored else (Stored(), {})
        metrics = dict(metrics)
        if selected is not None:
            kept = selected["columns"][fold.number]
            metrics |= selected["metrics"][fold.number]
            fold = replace(fold, X_train=fold.X_train[kept], X_test=fold.X_test[kept])
            given = replace(
                given, inputs=given.inputs.select(kept) if given.inputs and kept else None
            )
        model = build(path, params | given.as_params(path), seed, fold.number)

        if fold.X_train.shape[1] == 0:
            # With no column selected, all that can be learned is the mean or the commonest class.
            constant = DummyRegressor() if fold.is_regression else DummyClassifier()
            metrics |= _fit_and_score(constant, fold, {name: {} for name in rescore})
        elif raw or accepts(path, "partitioner"):
            metrics |= _fit_and_score(model, fold, rescore)
        else:
            encoder = make_encoder(fold.X_train, given.inputs, expand=True, onehot=bins == "onehot")
            X_train = encoder.fit_transform(fold.X_train)
            encoded = replace(fold, X_train=X_train, X_test=encoder.transform(fold.X_test))
            metrics |= _fit_and_score(model, encoded, rescore)
            if time_ratio and given.inputs is not None:
                plain = make_encoder(fold.X_train, None, expand=True).fit_transform(fold.X_train)
                metrics["fit_time_ratio"] = fit_time_ratio(model, X_train, plain, fold.y_train)
        scores.append(metrics)
    write_json(output, {"path": path, "params": params, "scores": scores})


def _fit_and_score(model: Any, fold: Fold, rescore: dict[str, dict[str, Any]]) -> dict[str, float]:
    def score(fitted: Any, X: Any, y: Any) -> dict[str, float]:
        predicted = np.reshape(fitted.predict(X), y.shape)
        if fold.is_regression:
            if not np.isfinite(predicted).all():
                raise JobError("Its predictions are not all finite.")
            return regression_scores(y, predicted)
        if strays := set(predicted.tolist()) - set(fold.y_train.tolist()):
            raise JobError(f"It predicts {strays.pop()!r}, which is no class. Classes are text.")
        return class_scores(y, predicted)

    metrics = {"fit_seconds": timed_fit(model, fold.X_train, fold.y_train)}
    for part, X, y in ("train", fold.X_train, fold.y_train), ("test", fold.X_test, fold.y_test):
        metrics |= {f"{part}_{name}": value for name, value in score(model, X, y).items()}
    for label, changes in rescore.items():
        variant = copy.copy(model).set_params(**changes)
        name, value = next(iter(score(variant, fold.X_test, fold.y_test).items()))
        metrics[f"test_{name}_{label}"] = value
    if hasattr(model, "n_rules_"):
        metrics["n_rules"] = model.n_rules_
    return metrics


def class_scores(y: Any, predicted: Any) -> dict[str, float]:
    """Balanced accuracy is the mean recall of the classes that occur in y."""
    hits, classes = predicted == y, np.unique(y, return_inverse=True)[1]
    recalls = np.bincount(classes, hits) / np.bincount(classes)
    return {"accuracy": float(hits.mean()), "balanced_accuracy": float(recalls.mean())}


def regression_scores(y: Any, predicted: Any) -> dict[str, float]:
    """`pi` is Lin and Cunningham's performance index, √Σ(y − ŷ)² / Σ|y|."""
    squares = float(np.sum((y - predicted) ** 2))
    return {"rmse": (squares / len(y)) ** 0.5, "pi": float(squares**0.5 / np.abs(y).sum())}
