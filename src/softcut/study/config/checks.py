"""Checks a config in full before any job starts, and names the key that is wrong."""

import inspect
import re
import warnings
from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np

from softcut.study.config.datasets import GeneratedDataset, OwnDataset
from softcut.study.config.errors import ConfigError, blaming, check_known, validated
from softcut.study.config.released import migrated
from softcut.study.config.schema import Block, Config, Estimator, Grid, Method, Override, Study
from softcut.study.config.section import Call, Tune
from softcut.study.importing import accepts, resolve
from softcut.study.method.choosing import choice_in
from softcut.study.metrics.scorers import check_metric

# What each stage calls on its estimator.
_STAGE_METHOD = {"partitioner": "fit", "selector": "get_support", "model": "predict"}
# A study is a target and a folder, so it cannot share its name with a rule or another folder.
_RESERVED_NAMES = {"all", "download", "table", "splits", "compile", "fuzzify", "discretize"}
_RESERVED_NAMES |= {"select", "evaluate", "scores", "significance", "claims", "report"}
_RESERVED_NAMES |= {"cache", "datasets", "downloads", "kernels", "logs"}


def load_config(content: Mapping[str, Any]) -> Config:
    config = validated(Config, migrated(content))
    for name, dataset in config.datasets.items():
        _check_nominal(f"datasets.{name}.nominal", config, name, dataset.nominal)
        if isinstance(dataset, GeneratedDataset):
            _resolve(f"datasets.{name}.generator", dataset.generator.path)
    for name, plan in config.plans.items():
        check_plan(f"plans.{name}", plan)
    for name, estimator in config.estimators.items():
        check_estimator(f"estimators.{name}", estimator)
    for name, grid in config.grids.items():
        _check_grid(f"grids.{name}", grid)
    for name, method in config.methods.items():
        check_method(f"methods.{name}", config, method)
    for name, study in config.studies.items():
        if name in _RESERVED_NAMES:
            raise ConfigError(f"studies.{name}", "this name is taken by the workflow.")
        _check_study(f"studies.{name}", config, study)
    return config


def check_plan(key: str, plan: Call) -> None:
    _check_class(key, plan.path, "split")
    check_params(f"{key}.params", plan.path, plan.params)
    # Splitters check most of their parameters only when they split.
    with blaming(f"{key}.params", TypeError, ValueError):
        labels = np.arange(100_000) % 2
        splitter = resolve(plan.path)(**plan.params)
        groups = (
            [np.arange(len(labels)) // 50]
            if "groups" in inspect.signature(splitter.split).parameters
            else []
        )
        with warnings.catch_warnings(action="ignore"):  # that it has no use for groups
            next(iter(splitter.split(labels, labels, *groups)))


def check_estimator(key: str, estimator: Estimator) -> None:
    _check_class(key, estimator.path, "fit")
    check_params(f"{key}.params", estimator.path, estimator.params)
    for other in "regressor", "unpartitioned":
        if path := getattr(estimator, other):
            _check_class(f"{key}.{other}", path, "fit")
    _check_tune(f"{key}.tune", estimator, estimator.tune)
    for label, params in estimator.rescore.items():
        changeable = getattr(resolve(estimator.path), "prediction_params", ())
        check_known(f"{key}.rescore.{label}", params, changeable, "prediction parameter")
        check_params(f"{key}.rescore.{label}", estimator.path, estimator.params | params)
    for at, probe in enumerate(estimator.probes):
        with blaming(f"{key}.probes.{at}.params", TypeError):
            inspect.signature(_resolve(f"{key}.probes.{at}", probe.path)).bind_partial(
                **probe.params
            )


def _check_tune(key: str, estimator: Estimator, tune: Tune) -> None:
    for name, values in tune.items():
        _check_class(key, estimator.path, "set_params")
        for value in values:
            check_params(key, estimator.path, estimator.params | {name: value})


def _check_nominal(key: str, config: Config, dataset: str, names: list[str]) -> None:
    is_own = isinstance(config.datasets[dataset], OwnDataset)
    for at, name in enumerate(names):
        if not (is_own or re.fullmatch(r"A[1-9][0-9]*", name)):
            raise ConfigError(f"{key}.{at}", f"attributes are named A1, A2, ..., not {name!r}.")


def _resolve(key: str, path: str) -> Any:
    # A user's module may fail in any way.
    with blaming(f"{key}.path", Exception, SystemExit, prefix=f"cannot import {path!r}: "):
        return resolve(path)


def _check_class(key: str, path: str, needed: str) -> None:
    found = _resolve(key, path)
    if not (isinstance(found, type) and hasattr(found, needed)):
        raise ConfigError(key, f"{path} is not a class with a {needed} method.")


def check_params(key: str, path: str, params: Mapping[str, Any]) -> None:
    cls = resolve(path)
    accepted = inspect.signature(cls).parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        check_known(key, params, accepted, "parameter")
    name, values = choice_in(params)
    with blaming(key, TypeError, ValueError):
        for instance in [cls(**{**params, name: value}) for value in values] or [cls(**params)]:
            if hasattr(instance, "check_parameters"):
                instance.check_parameters()
            elif hasattr(instance, "_parameter_constraints"):
                instance._validate_params()  # scikit-learn has no public way to check before a fit


def _check_changes(key: str, config: Config, changes: Mapping[str, dict[str, Any]]) -> None:
    check_known(key, changes, config.estimators, "estimator")
    for name, params in changes.items():
        estimator = config.estimators[name]
        check_params(f"{key}.{name}", estimator.path, estimator.params | params)


def check_method(key: str, config: Config, method: Method) -> None:
    for stage, name in method.stages.items():
        check_known(f"{key}.{stage}", [name], config.estimators, "estimator")
        _check_class(f"{key}.{stage}", config.estimators[name].path, _STAGE_METHOD[stage])
    model = config.estimators[method.model]
    if model.raw and method.partitioner:
        raise ConfigError(f"{key}.partitioner", f"{method.model} is raw, so it would go unused.")
    if model.time_ratio and accepts(model.path, "partitioner"):
        raise ConfigError(f"estimators.{method.model}.time_ratio", "the model takes partitions.")
    check_known(f"{key}.params", method.params, method.stages.values(), "estimator")
    _check_changes(f"{key}.params", config, method.params)
    check_known(f"{key}.tune", method.tune, method.stages.values(), "estimator")
    for name, tune in method.tune.items():
        _check_tune(f"{key}.tune.{name}", config.estimators[name], tune)


def _check_grid(key: str, grid: Grid) -> None:
    used = {name for m in grid.methods(in_catalogue=False).values() for name in m.stages.values()}
    check_known(f"{key}.tune", grid.tune, used, "estimator")


def check_block(key: str, config: Config, study: Study, block: Block) -> None:
    check_known(f"{key}.datasets", block.datasets or [], config.datasets, "dataset")
    check_known(f"{key}.methods", block.methods, [*config.methods, *config.grids], "method")
    check_known(f"{key}.plan", [block.plan or study.plan or ""], config.plans, "plan")
    if block.grid:
        _check_grid(f"{key}.grid", block.grid)
    for name, method in config.methods_of(block).items():
        check_method(f"{key}.grid", config, method)
        used = method.stages.values()
        check_known(f"{key}.sweep", block.sweep, used, f"estimator of method {name!r}:")
    for name, points in block.sweep.items():
        estimator = config.estimators[name]
        for at, params in enumerate(points):
            check_params(f"{key}.sweep.{name}.{at}", estimator.path, estimator.params | params)


def check_override(key: str, config: Config, override: Override, dataset: str | None) -> None:
    check_known(f"{key}.plan", filter(None, [override.plan]), config.plans, "plan")
    if dataset:
        _check_nominal(f"{key}.nominal", config, dataset, override.nominal or [])
    swapped = [*override.replace, *override.replace.values()]
    check_known(f"{key}.replace", swapped, config.estimators, "estimator")
    check_known(f"{key}.bins", override.bins, config.estimators, "estimator")
    _check_changes(f"{key}.params", config, override.params)


def _check_metric(key: str, config: Config, study: Study) -> None:
    """For its task. A user's own table is checked again once it is read."""
    if study.metric is None:
        return
    if study.is_of_a_paper:
        raise ConfigError(key, "a paper's study keeps the paper's metric.")
    for name in study.all_datasets:
        y = np.array([1.0, 2.0] if config.datasets[name].regression else ["a", "b"])
        with blaming(key, ValueError, prefix=f"for {name}, "):
            check_metric(study.metric, y)


def _check_study(key: str, config: Config, study: Study) -> None:
    check_known(f"{key}.datasets", study.datasets, config.datasets, "dataset")
    check_known(f"{key}.plan", filter(None, [study.plan]), config.plans, "plan")
    check_known(f"{key}.budgets", study.budgets, config.estimators, "estimator")
    _check_changes(f"{key}.params", config, study.params)
    methods = set(config.methods)
    for name, block in study.blocks.items():
        check_block(f"{key}.blocks.{name}", config, study, block)
        methods |= set(config.methods_of(block))
    _check_metric(f"{key}.metric", config, study)
    check_known(f"{key}.overrides", study.overrides, config.datasets, "dataset")
    for dataset, override in study.overrides.items():
        check_override(f"{key}.overrides.{dataset}", config, override, dataset)
    for name in chain(*study.comparisons):
        # A grid's method may be absent, so that a smaller grid needs no other list of pairs.
        if not set(name.split("+")) <= set(config.estimators):
            check_known(f"{key}.comparisons", [name], methods, "method")
    if study.advice:
        _resolve(f"{key}.advice", study.advice.path)
    for kind, calls in ("tables", study.tables), ("figures", study.figures):
        for name, call in calls.items():
            here = f"{key}.{kind}.{name}"
            with blaming(here, TypeError):
                signature = inspect.signature(_resolve(here, call.path))
                check_known(f"{here}.params", call.params, signature.parameters, "parameter")
                signature.bind(None, **call.params)
            for parameter, value in call.params.items():
                wanted = signature.parameters[parameter].annotation
                if wanted in (bool, int, str) and not isinstance(value, wanted):
                    problem = f"expected a value of type {wanted.__name__}, got {value!r}."
                    raise ConfigError(f"{here}.params.{parameter}", problem)
            if "dataset" in call.params:
                check_known(f"{here}.params", [call.params["dataset"]], config.datasets, "dataset")
