"""Expands a study's blocks into trials: one method, with all its settings, on one dataset."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from sklearn.base import is_classifier, is_regressor

from softcut.study.config.checks import ConfigError
from softcut.study.config.schema import Call, Config, Estimator, Override, OwnDataset, Params
from softcut.study.importing import resolve


@dataclass(frozen=True)
class Trial:
    dataset: str
    nominal: list[str]
    plan: Call
    # The name in scores.csv: the method's own, followed by any swept settings.
    method: str
    swept: Params
    # The parameters that the method or its sweep changes on purpose.
    varied: list[str]
    stages: dict[str, Estimator]
    # Each stage's estimator, as the method names it and as it is after any replacement.
    listed: dict[str, str]
    used: dict[str, str]


def study_trials(config: Config, study: str) -> list[Trial]:
    trials: dict[tuple[str, str], Trial] = {}
    plans: dict[str, Call] = {}
    for block in config.studies[study].blocks:
        key = f"studies.{study}.blocks.{block}"
        for trial in _block_trials(config, study, block):
            _check_task(key, config, trial)
            # Methods are compared split by split, so a study gives a dataset one set of splits.
            if plans.setdefault(trial.dataset, trial.plan) != trial.plan:
                raise ConfigError(key, f"an earlier block gives {trial.dataset} another plan.")
            if trials.setdefault((trial.dataset, trial.method), trial) != trial:
                problem = f"an earlier block runs {trial.method} on {trial.dataset} differently."
                raise ConfigError(key, problem)
    return list(trials.values())


def _check_task(key: str, config: Config, trial: Trial) -> None:
    model, regression = trial.stages["model"], config.datasets[trial.dataset].regression
    instance = resolve(model.path)(**model.params)
    is_unfit = is_classifier if regression else is_regressor
    if hasattr(instance, "__sklearn_tags__") and is_unfit(instance):
        kind, target = ("classifier", "numbers") if regression else ("regressor", "classes")
        raise ConfigError(key, f"{model.path} is a {kind}, but {trial.dataset} has {target}.")


def _block_trials(config: Config, study_name: str, block_name: str) -> Iterator[Trial]:
    study = config.studies[study_name]
    block = study.blocks[block_name]
    datasets = study.datasets if block.datasets is None else block.datasets
    points = [dict(zip(block.sweep, p, strict=True)) for p in product(*block.sweep.values())]
    methods = config.methods_of(block).items()
    for dataset, (name, method), point in product(datasets, methods, points):
        override, stages = study.overrides.get(dataset, Override()), {}
        for stage, listed in method.stages.items():
            used = override.replace.get(listed, listed)
            if used != listed and (listed in method.params or listed in point):
                problem = f"{name} sets parameters of {listed}, which {used} would ignore."
                raise ConfigError(f"overrides.{dataset}.replace", problem)
            params = dict(config.estimators[used].params)
            for changes in study.params, method.params, override.params, point:
                params |= changes.get(used, {})
            stages[stage] = config.estimators[used].model_copy(update={"params": params})
        swept = [item for params in point.values() for item in params.items()]
        entry = config.datasets[dataset]
        # The table of a user's file knows its own types.
        usual = [] if isinstance(entry, OwnDataset) else entry.nominal
        yield Trial(
            dataset=dataset,
            nominal=sorted(usual if override.nominal is None else override.nominal),
            plan=config.plans[override.plan or block.plan or study.plan or ""],
            method=name + "".join(f":{key}={value}" for key, value in swept),
            swept=dict(swept),
            varied=sorted(set(dict(swept)).union(*method.params.values())),
            stages=stages,
            listed=method.stages,
            used={stage: override.replace.get(each, each) for stage, each in method.stages.items()},
        )
