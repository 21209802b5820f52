"""Fits a selector on the training rows of each split, and stores the columns that it keeps."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from softcut.study.method.seeding import build
from softcut.study.method.selecting import SelectStep
from softcut.study.stages.cache import Fitted
from softcut.study.stages.fits import Earlier
from softcut.study.stages.folds import load_folds, probed
from softcut.study.stages.partitions import partitioned
from softcut.study.stages.timing import timed_fit


def fit_selections(
    *,
    path: str,
    params: dict[str, Any],
    seed: int,
    one_seed: bool = False,
    probes: Sequence[dict[str, Any]] = (),
    partitions: Earlier | None = None,
    **rows: Any,
) -> Fitted:
    kept, metrics = [], []
    for fold in load_folds(**rows):
        estimator = build(path, params, seed, fold.number, one_seed)
        step = SelectStep(estimator, fold.is_regression)
        fit = step.prepare(partitioned(fold.X_train, partitions, fold.number), fold.y_train)
        selector, seconds = fit.estimator, timed_fit(fit, warm_up=fold.is_timed)
        kept.append(step.kept_)
        figures = {"n_selected": len(kept[-1]), "selection_seconds": seconds}
        order = kept[-1]
        if isinstance(getattr(selector, "trace_", None), pd.DataFrame):
            order = selector.trace_["column"].dropna().tolist()
            figures |= _search_metrics(selector)
        figures |= probed(probes, selector, fold)
        metrics.append(figures | {f"selected:{name}": k for k, name in enumerate(order, 1)})
    return {"columns": kept, "metrics": metrics}, b""


def _search_metrics(selector: Any) -> dict[str, float]:
    trace = selector.trace_.assign(rejected=selector.trace_["rejected"].map(len))
    metrics: dict[str, float] = {"search_levels": len(trace)}
    metrics["selection_finished"] = int(selector.status_ != "budget")
    for name in "nodes", "rejected", "work", "seconds":
        metrics[f"search_{name}"] = sum(trace[name].tolist())
    for name in "score", "nodes", "work", "seconds":
        by_level = enumerate(trace[name].tolist(), 1)
        metrics |= {f"level{level}_{name}": value for level, value in by_level}
    return metrics
