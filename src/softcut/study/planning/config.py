"""Checks a config in full before any job starts, and names the key that is wrong."""

import inspect
import pkgutil
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
from pydantic import ValidationError
from sklearn.base import is_regressor

from softcut.study.planning.schema import Block, Call, Config, Method, Study, suggestion

# What each stage calls on its estimator.
_STAGE_METHOD = {"partitioner": "transform", "selector": "get_support", "model": "predict"}


class ConfigError(Exception):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"Config error at {key or 'the top level'}: {problem}")


def load_config(content: Mapping[str, Any]) -> Config:
    try:
        config = Config.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] not in ("value_error", "missing"):
            problem += f", got {first['input']!r}"
        raise ConfigError(".".join(map(str, first["loc"])), problem) from None

    for name, plan in config.plans.items():
        _check_class(f"plans.{name}", plan.path, "split")
        _check_params(f"plans.{name}.params", plan.path, plan.params)
        _try_splitter(f"plans.{name}.params", plan)
    for name, estimator in config.estimators.items():
        _check_class(f"estimators.{name}", estimator.path, "fit")
        _check_params(f"estimators.{name}.params", estimator.path, estimator.params)
        for label, params in estimator.rescore.items():
            key = f"estimators.{name}.rescore.{label}"
            changeable = getattr(pkgutil.resolve_name(estimator.path), "prediction_params", ())
            _check_known(key, params, changeable, "prediction parameter")
            _check_changes(key, config, name, params)
    for name, method in config.methods.items():
        _check_method(f"methods.{name}", config, method)
    for name, study in config.studies.items():
        _check_study(f"studies.{name}", config, study)
    return config


def _check_known(key: str, names: Iterable[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            raise ConfigError(key, f"unknown {kind} {name!r}. {suggestion(name, known)}")


def _resolve(key: str, path: str) -> Any:
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise ConfigError(f"{key}.path", f"cannot import {path!r}: {error}") from None


def _check_class(key: str, path: str, needed: str) -> None:
    found = _resolve(key, path)
    if not (isinstance(found, type) and hasattr(found, needed)):
        raise ConfigError(key, f"{path} is not a class with a {needed} method.")


def _check_params(key: str, path: str, params: Mapping[str, Any]) -> None:
    cls = pkgutil.resolve_name(path)
    accepted = inspect.signature(cls).parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        _check_known(key, params, accepted, "parameter")
    try:
        instance = cls(**params)
        if hasattr(instance, "check_parameters"):
            instance.check_parameters()
        elif hasattr(instance, "_parameter_constraints"):
            instance._validate_params()  # scikit-learn has no public way to check without fitting
    except (TypeError, ValueError) as error:
        raise ConfigError(key, str(error)) from None


def _try_splitter(key: str, plan: Call) -> None:
    """Splitters check most of their parameters only when they split."""
    labels = np.arange(100_000) % 2
    try:
        next(pkgutil.resolve_name(plan.path)(**plan.params).split(labels, labels))
    except (TypeError, ValueError) as error:
        raise ConfigError(key, str(error)) from None


def _check_changes(key: str, config: Config, name: str, changes: Mapping[str, Any]) -> None:
    estimator = config.estimators[name]
    _check_params(key, estimator.path, estimator.params | dict(changes))


def _check_method(key: str, config: Config, method: Method) -> None:
    for stage, name in method.stages.items():
        _check_known(f"{key}.{stage}", [name], config.estimators, "estimator")
        _check_class(f"{key}.{stage}", config.estimators[name].path, _STAGE_METHOD[stage])
    model = config.estimators[method.model]
    instance = pkgutil.resolve_name(model.path)(**model.params)
    if hasattr(instance, "__sklearn_tags__") and is_regressor(instance):
        raise ConfigError(f"{key}.model", f"{model.path} is a regressor; it has no accuracy.")
    if model.time_ratio and "partitioner" in inspect.signature(type(instance)).parameters:
        raise ConfigError(f"estimators.{method.model}.time_ratio", "the model takes partitions.")
    _check_known(f"{key}.params", method.params, method.stages.values(), "estimator")
    for name, params in method.params.items():
        _check_changes(f"{key}.params.{name}", config, name, params)


def _check_block(key: str, config: Config, block: Block) -> None:
    _check_known(f"{key}.datasets", block.datasets, config.datasets, "dataset")
    _check_known(f"{key}.methods", block.methods, config.methods, "method")
    _check_known(f"{key}.plan", [block.plan], config.plans, "plan")
    for method in block.methods:
        used = config.methods[method].stages.values()
        _check_known(f"{key}.sweep", block.sweep, used, f"estimator of method {method!r}:")
    for name, points in block.sweep.items():
        for position, params in enumerate(points):
            _check_changes(f"{key}.sweep.{name}.{position}", config, name, params)


def _check_study(key: str, config: Config, study: Study) -> None:
    for name, block in study.blocks.items():
        _check_block(f"{key}.blocks.{name}", config, block)
    _check_known(f"{key}.overrides", study.overrides, config.datasets, "dataset")
    for dataset, override in study.overrides.items():
        here = f"{key}.overrides.{dataset}"
        _check_known(f"{here}.plan", filter(None, [override.plan]), config.plans, "plan")
        swapped = [*override.replace, *override.replace.values()]
        _check_known(f"{here}.replace", swapped, config.estimators, "estimator")
        _check_known(f"{here}.params", override.params, config.estimators, "estimator")
        for name, params in override.params.items():
            _check_changes(f"{here}.params.{name}", config, name, params)
    for pair in study.comparisons:
        _check_known(f"{key}.comparisons", pair, config.methods, "method")
    for kind, calls in ("tables", study.tables), ("figures", study.figures):
        for name, call in calls.items():
            here = f"{key}.{kind}.{name}"
            function = _resolve(here, call.path)
            try:
                signature = inspect.signature(function)
                _check_known(f"{here}.params", call.params, signature.parameters, "parameter")
                signature.bind(None, **call.params)
            except TypeError as error:
                raise ConfigError(here, str(error)) from None
            for parameter, value in call.params.items():
                wanted = signature.parameters[parameter].annotation
                if wanted in (bool, int, str) and not isinstance(value, wanted):
                    problem = f"expected a value of type {wanted.__name__}, got {value!r}."
                    raise ConfigError(f"{here}.params.{parameter}", problem)
            if "dataset" in call.params:
                _check_known(f"{here}.params", [call.params["dataset"]], config.datasets, "dataset")
