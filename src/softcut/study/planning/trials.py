"""Expands a study's blocks into trials: one method, with all its settings, on one dataset."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from softcut.study.planning.config import ConfigError
from softcut.study.planning.schema import Block, Call, Config, Estimator, Override, Params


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


def study_trials(config: Config, study: str) -> list[Trial]:
    trials: dict[tuple[str, str], Trial] = {}
    plans: dict[str, Call] = {}
    for name, block in config.studies[study].blocks.items():
        key = f"studies.{study}.blocks.{name}"
        for trial in _block_trials(config, block, config.studies[study].overrides):
            # Methods are compared split by split, so a study gives a dataset one set of splits.
            if plans.setdefault(trial.dataset, trial.plan) != trial.plan:
                problem = f"an earlier block gives {trial.dataset} another plan."
                raise ConfigError(key, problem)
            if trials.setdefault((trial.dataset, trial.method), trial) != trial:
                problem = f"an earlier block runs {trial.method} on {trial.dataset} differently."
                raise ConfigError(key, problem)
    return list(trials.values())


def _block_trials(config: Config, block: Block, overrides: dict[str, Override]) -> Iterator[Trial]:
    points = [
        dict(zip(block.sweep, p, strict=True)) for p in itertools.product(*block.sweep.values())
    ]
    for dataset, name, point in itertools.product(block.datasets, block.methods, points):
        method, override = config.methods[name], overrides.get(dataset, Override())
        stages = {}
        for stage, listed in method.stages.items():
            used = override.replace.get(listed, listed)
            params = dict(config.estimators[used].params)
            for changes in method.params, override.params, point:
                params |= changes.get(used, {})
            stages[stage] = config.estimators[used].model_copy(update={"params": params})
        swept = [item for params in point.values() for item in params.items()]
        nominal = config.datasets[dataset].nominal if override.nominal is None else override.nominal
        yield Trial(
            dataset=dataset,
            nominal=sorted(nominal),
            plan=config.plans[override.plan or block.plan],
            method=name + "".join(f":{key}={value}" for key, value in swept),
            swept=dict(swept),
            varied=sorted(set(dict(swept)).union(*method.params.values())),
            stages=stages,
        )
