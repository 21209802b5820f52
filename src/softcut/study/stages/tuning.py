"""Fits a tuned method. Its stages depend on each other's settings, so it is one fit."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from softcut.study.method.pipeline import key, method_steps
from softcut.study.method.rows import as_rows
from softcut.study.metrics.scorers import Scorer
from softcut.study.stages.cache import Fitted
from softcut.study.stages.evaluation import FittedModel, evaluate
from softcut.study.stages.folds import Fold, loaded_table
from softcut.study.stages.partitions import partition_metrics
from softcut.study.stages.timing import fit_seconds


def fit_tuned(
    *, recipe: dict[str, Any], path: str, params: dict[str, Any], **settings: Any
) -> Fitted:
    """`path` and `params` are the model's, which the recipe has too."""
    y = loaded_table(settings["table"], tuple(settings["nominal"]))[1]
    tuning, chosen = recipe["tuning"], []
    scorer = Scorer.for_table(tuning["metric"], y)

    def fit(fold: Fold) -> FittedModel:
        ((_, search),) = method_steps(recipe, scorer, fold.is_regression)
        metrics: dict[str, float] = {"fit_seconds": fit_seconds(search, fold.X_train, fold.y_train)}
        if search.n_splits_ and np.isnan(search.best_score_):
            raise ValueError(f"No setting gives {tuning['metric']} on all the inner splits.")
        chosen.append({p["label"]: search.best_params_[key(p)] for p in tuning["parameters"]})
        best: Pipeline = search.best_estimator_
        train, test = (
            as_rows(best[:-1].transform(X) if len(best) > 1 else X)
            for X in (fold.X_train, fold.X_test)
        )
        if "partitioner" in best.named_steps:
            metrics |= partition_metrics(best["partitioner"].estimator_)
        if "selector" in best.named_steps:
            metrics["n_selected"] = train.X.shape[1]
        return FittedModel(best[-1], train, test, best[-1].encode(train), metrics)

    document, predictions = evaluate(fit, **settings)
    return document | {"chosen": chosen}, predictions
