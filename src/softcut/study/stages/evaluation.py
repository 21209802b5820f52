"""Fits a model on the training rows of each split, and keeps what it predicts."""

import traceback
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.dummy import DummyClassifier, DummyRegressor

from softcut._types import Floats
from softcut.inputs import TableClassifier
from softcut.partition import Partition
from softcut.study.files import JobError
from softcut.study.importing import accepts, resolve
from softcut.study.stages.cache import Fitted
from softcut.study.stages.encoding import make_encoder
from softcut.study.stages.fits import Earlier
from softcut.study.stages.folds import Fold, build, load_folds
from softcut.study.stages.partitions import Stored, read_partitions
from softcut.study.stages.predictions import PROBABILITY, as_parquet, labelled, repeated
from softcut.study.stages.timing import timed_fit


@dataclass
class Evaluation:
    """A model fitted on one split. A probe may add metrics, or the predictions of a variant."""

    model: Any
    # The selected columns, as the table has them and as the model saw them.
    fold: Fold
    encoded: Fold
    partition: Partition | None
    metrics: dict[str, float] = field(default_factory=dict)
    # By part (train or test) and variant, which is empty for the model itself.
    predictions: dict[tuple[str, str], Any] = field(default_factory=dict)
    # For the test rows, with a column for each class of the table.
    probabilities: Floats | None = None


def fit_models(
    *,
    table: str,
    nominal: list[str],
    splits: str,
    path: str,
    params: dict[str, Any],
    seed: int,
    encoding: str,
    probes: list[dict[str, Any]],
    n_splits: int | None,
    reading: str = "",
    partitions: Earlier | None = None,
    selection: Earlier | None = None,
) -> Fitted:
    metrics, parts = [], []
    for fold in islice(load_folds(table, nominal, splits, reading), n_splits):
        given = read_partitions(partitions)[fold.number] if partitions else Stored()
        if selection:
            kept = selection.stored["columns"][fold.number]
            fold = replace(fold, X_train=fold.X_train[kept], X_test=fold.X_test[kept])
            inputs = given.inputs.select(kept) if given.inputs and kept else None
            given = replace(given, inputs=inputs)
        model, encoded = build(path, params | given.as_params(path), seed, fold.number), fold
        if fold.X_train.shape[1] == 0:
            # With no column selected, all that can be learned is the mean or the commonest class.
            model = DummyRegressor() if fold.is_regression else DummyClassifier()
        elif encoding != "raw" and not accepts(path, "partitioner"):
            onehot = encoding == "onehot"
            encoder = make_encoder(fold.X_train, given.inputs, expand=True, onehot=onehot)
            X_train = encoder.fit_transform(fold.X_train)
            encoded = replace(fold, X_train=X_train, X_test=encoder.transform(fold.X_test))
        evaluation = Evaluation(model, fold, encoded, given.inputs)
        _fit_and_predict(evaluation)
        for probe in probes:
            resolve(probe["path"])(evaluation, **probe["params"])
        metrics.append(evaluation.metrics)
        parts += [_part(evaluation, *key) for key in evaluation.predictions]
    return {"metrics": metrics}, as_parquet(_columns(parts, fold.classes))


def _fit_and_predict(evaluation: Evaluation) -> None:
    model, fold = evaluation.model, evaluation.encoded
    seconds = timed_fit(model, fold.X_train, fold.y_train, repeat=fold.is_timed)
    evaluation.metrics["fit_seconds"] = seconds
    if hasattr(model, "n_rules_"):
        evaluation.metrics["n_rules"] = model.n_rules_
    evaluation.predictions["train", ""] = model.predict(fold.X_train)
    if type(model).predict is TableClassifier.predict:  # which would compute the same again
        shares = model.predict_proba(fold.X_test)
        evaluation.probabilities = _for_all_classes(shares, model, fold)
        predicted = model.classes_[shares.argmax(axis=1)]
    else:
        predicted = model.predict(fold.X_test)
        if not fold.is_regression and hasattr(model, "predict_proba"):
            try:
                shares = model.predict_proba(fold.X_test)
                evaluation.probabilities = _for_all_classes(shares, model, fold)
            except Exception:  # a model needs only `predict`
                traceback.print_exc()
    evaluation.predictions["test", ""] = predicted


def _for_all_classes(shares: Floats, model: Any, fold: Fold) -> Floats:
    """A class that no training row has gets 0."""
    found = np.zeros((len(fold.y_test), len(fold.classes)))
    columns = [fold.classes.tolist().index(label) for label in model.classes_]
    found[:, columns] = shares
    return found


def _part(evaluation: Evaluation, part: str, variant: str) -> dict[str, Any]:
    """One set of predictions, with classes as codes."""
    fold = evaluation.fold
    X, y = (fold.X_train, fold.y_train) if part == "train" else (fold.X_test, fold.y_test)
    predicted = np.reshape(evaluation.predictions[part, variant], y.shape)
    if fold.is_regression:
        if not np.isfinite(predicted := predicted.astype(float)).all():
            raise JobError("Its predictions are not all finite.")
    elif strays := set(predicted.tolist()) - set(fold.y_train.tolist()):
        raise JobError(f"It predicts {strays.pop()!r}, which is no class. Classes are text.")
    else:
        y, predicted = (np.searchsorted(fold.classes, each.astype(str)) for each in (y, predicted))
    probabilities = evaluation.probabilities if (part, variant) == ("test", "") else None
    if probabilities is None:
        probabilities = np.full((len(y), len(fold.classes)), np.nan)
    found = {"split": fold.number, "part": part, "variant": variant, "row": X.index.to_numpy()}
    return found | {"actual": y, "predicted": predicted, "probabilities": probabilities}


def _columns(parts: list[dict[str, Any]], classes: Any) -> dict[str, Any]:
    listed = {name: [part[name] for part in parts] for name in parts[0]}
    counts = list(map(len, listed["row"]))
    columns = {"split": np.repeat(listed["split"], counts).astype(np.int32)}
    columns |= {name: repeated(listed[name], counts) for name in ("part", "variant")}
    columns["row"] = np.concatenate(listed["row"]).astype(np.int32)
    for name in "actual", "predicted":
        values = np.concatenate(listed[name])
        columns[name] = labelled(values, classes) if len(classes) else values
    for label, values in zip(classes, np.concatenate(listed["probabilities"]).T, strict=True):
        columns[f"{PROBABILITY}{label}"] = pa.array(values, mask=np.isnan(values))
    return columns
