"""Fits a model on the training rows of each split, and keeps what it predicts."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from softcut._types import Floats
from softcut.partition import Partition
from softcut.study.files import JobError
from softcut.study.importing import resolve
from softcut.study.method.modelling import ModelStep
from softcut.study.method.rows import Rows
from softcut.study.method.seeding import build
from softcut.study.stages.cache import Fitted
from softcut.study.stages.fits import Earlier
from softcut.study.stages.folds import Fold, load_folds
from softcut.study.stages.partitions import partitioned
from softcut.study.stages.predictions import MARGIN, PROBABILITY, as_parquet, labelled, repeated
from softcut.study.stages.timing import timed_fit


class FittedModel(NamedTuple):
    """The last step, the rows that reach it, and the training rows as its model saw them."""

    step: ModelStep
    train: Rows
    test: Rows
    encoded_train: Any
    metrics: dict[str, float]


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
    # Probabilities and decision values of the test rows, with a column for each class.
    by_class: dict[str, Floats] = field(default_factory=dict)


def fit_models(
    *,
    path: str,
    params: dict[str, Any],
    seed: int,
    encoding: str,
    balance: float = 0,
    one_seed: bool = False,
    partitions: Earlier | None = None,
    selection: Earlier | None = None,
    **settings: Any,
) -> Fitted:
    def fit(fold: Fold) -> FittedModel:
        train = partitioned(fold.X_train, partitions, fold.number)
        train = train.only(selection.stored["columns"][fold.number]) if selection else train
        test = replace(train, X=fold.X_test[train.X.columns] if selection else fold.X_test)
        estimator = build(path, params, seed, fold.number, one_seed)
        step = ModelStep(estimator, fold.is_regression, encoding, balance)
        prepared = step.prepare(train, fold.y_train)
        seconds = timed_fit(prepared, warm_up=fold.is_timed)
        return FittedModel(step, train, test, prepared.X, {"fit_seconds": seconds})

    return evaluate(fit, **settings)


def evaluate(
    fit: Callable[[Fold], FittedModel],
    *,
    table: str,
    nominal: list[str],
    splits: str,
    probes: list[dict[str, Any]],
    n_splits: int | None,
    reading: str = "",
    train_scores: bool = True,
) -> Fitted:
    metrics, parts = [], []
    for fold in islice(load_folds(table, nominal, splits, reading), n_splits):
        evaluation = _predict(fit(fold), fold, train_scores)
        for probe in probes:
            resolve(probe["path"])(evaluation, **probe["params"])
        metrics.append(evaluation.metrics)
        parts += [_part(evaluation, *key) for key in evaluation.predictions]
    return {"metrics": metrics}, as_parquet(_columns(parts, fold.classes))


def _predict(fitted: FittedModel, fold: Fold, train_scores: bool) -> Evaluation:
    step, train, test, X_train, metrics = fitted
    X_test, fold = step.encode(test), replace(fold, X_train=train.X, X_test=test.X)
    encoded = replace(fold, X_train=X_train, X_test=X_test)
    evaluation = Evaluation(step.estimator_, fold, encoded, train.inputs, metrics)
    if hasattr(step.estimator_, "n_rules_"):
        metrics["n_rules"] = step.estimator_.n_rules_
    shares = step.shares(X_test)
    if train_scores:
        evaluation.predictions["train", ""] = step.decide(X_train)
    evaluation.predictions["test", ""] = step.decide(X_test, shares)
    for kind, values in (PROBABILITY, shares), (MARGIN, step.margins(X_test)):
        if values is not None:
            # A class that no training row has gets 0.
            evaluation.by_class[kind] = found = np.zeros((len(values), len(fold.classes)))
            found[:, np.searchsorted(fold.classes, step.classes_)] = values
    return evaluation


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
    given = evaluation.by_class if (part, variant) == ("test", "") else {}
    absent = np.full((len(y), len(fold.classes)), np.nan)
    found = {"split": fold.number, "part": part, "variant": variant}
    found |= {"row": X.index.get_level_values(0).to_numpy(), "actual": y, "predicted": predicted}
    return found | {kind: given.get(kind, absent) for kind in (PROBABILITY, MARGIN)}


def _columns(parts: list[dict[str, Any]], classes: Any) -> dict[str, Any]:
    listed = {name: [part[name] for part in parts] for name in parts[0]}
    counts = list(map(len, listed["row"]))
    columns = {"split": np.repeat(listed["split"], counts).astype(np.int32)}
    columns |= {name: repeated(listed[name], counts) for name in ("part", "variant")}
    columns["row"] = np.concatenate(listed["row"]).astype(np.int32)
    for name in "actual", "predicted":
        values = np.concatenate(listed[name])
        columns[name] = labelled(values, classes) if len(classes) else values
    for kind in PROBABILITY, MARGIN:
        for label, values in zip(classes, np.concatenate(listed[kind]).T, strict=True):
            columns[f"{kind}{label}"] = pa.array(values, mask=np.isnan(values))
    return columns
