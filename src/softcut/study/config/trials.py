"""Expands a study's blocks into trials: one method, with all its settings, on one dataset."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from sklearn.base import is_classifier, is_regressor

from softcut.study.config.checks import ConfigError
from softcut.study.config.schema import (
    Block,
    Call,
    Config,
    Estimator,
    Method,
    Override,
    OwnDataset,
    Params,
    Study,
)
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
    # A reading has its own seed and splits. The trials of the paper's tables have no reading.
    reading: str = ""
    # For a trial that stands in for `method`: "control" or "leak", and which one.
    role: str = ""
    control: str = ""
    # Only a leak of a readings file has this. Its partitioner and selector see the test rows.
    sees_test_rows: bool = False

    @property
    def key(self) -> str:
        """Its name in a job's files, such as `ofp`, `r02/ofp` or `r01/leak:all_rows/ofp`."""
        label = self.role and f"{self.role}:{self.control}"
        return "/".join(filter(None, [self.reading, label, self.method]))


def study_trials(config: Config, name: str) -> list[Trial]:
    study, found = config.studies[name], []
    for label, block in study.blocks.items():
        plan = block.plan or study.plan or ""
        for dataset in study.datasets if block.datasets is None else block.datasets:
            for (listed, method), point in product(config.methods_of(block).items(), points(block)):
                trial = make_trial(config, study, dataset, listed, method, point, plan)
                found.append((f"studies.{name}.blocks.{label}", trial))
    return distinct_trials(config, found)


def points(block: Block) -> list[dict[str, Params]]:
    return [dict(zip(block.sweep, p, strict=True)) for p in product(*block.sweep.values())]


def distinct_trials(config: Config, found: Iterable[tuple[str, Trial]]) -> list[Trial]:
    """Each trial comes with the key of the config that asks for it."""
    trials: dict[tuple[str, str], Trial] = {}
    plans: dict[tuple[str, str], Call] = {}
    for key, trial in found:
        _check_task(key, config, trial)
        # Methods are compared split by split, so they share a dataset's splits.
        if plans.setdefault((trial.dataset, trial.reading), trial.plan) != trial.plan:
            raise ConfigError(key, f"an earlier block gives {trial.dataset} another plan.")
        if trials.setdefault((trial.dataset, trial.key), trial) != trial:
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


def make_trial(
    config: Config,
    study: Study,
    dataset: str,
    name: str,
    method: Method,
    point: dict[str, Params],
    plan: str,
    later: Sequence[Override] = (),
) -> Trial:
    """`later` follows the study's own changes for the dataset, and comes before the sweep."""
    layers = [*filter(None, [study.overrides.get(dataset)]), *later]
    stages, used = {}, {}
    for stage, listed in method.stages.items():
        chosen = listed
        for layer in layers:
            chosen = layer.replace.get(chosen, chosen)
        if chosen != listed and (listed in method.params or listed in point):
            problem = f"{name} sets parameters of {listed}, which {chosen} would ignore."
            raise ConfigError(f"overrides.{dataset}.replace", problem)
        params, bins = dict(config.estimators[chosen].params), config.estimators[chosen].bins
        for changes in study.params, method.params, *(layer.params for layer in layers), point:
            params |= changes.get(chosen, {})
        for layer in layers:
            bins = layer.bins.get(chosen, bins)
        stages[stage] = config.estimators[chosen].model_copy(
            update={"params": params, "bins": bins}
        )
        used[stage] = chosen
    entry = config.datasets[dataset]
    # The table of a user's file knows its own types.
    nominal = [] if isinstance(entry, OwnDataset) else entry.nominal
    for layer in layers:
        nominal, plan = nominal if layer.nominal is None else layer.nominal, layer.plan or plan
    swept = [item for params in point.values() for item in params.items()]
    return Trial(
        dataset=dataset,
        nominal=sorted(nominal),
        plan=config.plans[plan],
        method=name + "".join(f":{key}={value}" for key, value in swept),
        swept=dict(swept),
        varied=sorted(set(dict(swept)).union(*method.params.values())),
        stages=stages,
        listed=method.stages,
        used=used,
    )
