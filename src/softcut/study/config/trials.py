"""Expands a study's blocks into trials: one method, with all its settings, on one dataset."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from sklearn.base import is_classifier, is_regressor
from sklearn.utils import get_tags

from softcut.partition import Partitioner
from softcut.study.config.datasets import OwnDataset
from softcut.study.config.errors import ConfigError, check_known
from softcut.study.config.schema import (
    BASELINE,
    Block,
    Config,
    Estimator,
    Method,
    Override,
    Study,
    Subset,
)
from softcut.study.config.section import Call, Params
from softcut.study.importing import accepts, resolve
from softcut.study.metrics.named import metric_named


@dataclass(frozen=True)
class Trial:
    dataset: str
    nominal: list[str]
    plan: Call
    # The name in scores.csv: the method's own, followed by any swept settings.
    method: str
    swept: Params
    stages: dict[str, Estimator]
    # Each stage's estimator, as the method names it and as it is after any replacement.
    listed: dict[str, str]
    used: dict[str, str]
    metric: str = "accuracy"
    # How far its decisions favour a rare class.
    balance: float = 0
    # Whether it predicts its training rows too.
    train_scores: bool = True
    # A reading has its own seed and splits. The trials of the paper's tables have no reading.
    reading: str = ""
    # For a trial that stands in for `method`: "control" or "leak", and which one.
    role: str = ""
    control: str = ""
    # Only a leak of a readings file has this. Its partitioner and selector see the test rows.
    sees_test_rows: bool = False

    @property
    def is_tuned(self) -> bool:
        return any(call.tune for call in self.stages.values())

    @property
    def key(self) -> str:
        """Its name in a job's files, such as `ofp`, `r02/ofp` or `r01/leak:all_rows/ofp`."""
        label = self.role and f"{self.role}:{self.control}"
        return "/".join(filter(None, [self.reading, label, self.method]))


def study_trials(config: Config, name: str) -> list[Trial]:
    study, found = config.studies[name], list(_listed(config, name))
    methods = {trial.method for _, trial in found}
    check_known(f"studies.{name}.control", filter(None, [study.control]), methods, "method")
    if study.is_ranking and _has_quantity(config, study):
        found = [(key, trial) for key, trial in found if not _unsuited(config, trial)]
    return distinct_trials(config, found)


def left_out(config: Config, name: str) -> dict[str, list[str]]:
    """For each dataset of a ranking, the titles of the estimators that its target does not suit."""
    study = config.studies[name]
    found: dict[str, dict[str, None]] = {}
    if study.is_ranking and _has_quantity(config, study):
        for _, trial in _listed(config, name):
            titles = (trial.stages[s].title or trial.used[s] for s in _unsuited(config, trial))
            found.setdefault(trial.dataset, {}).update(dict.fromkeys(titles))
    return {dataset: list(titles) for dataset, titles in found.items() if titles}


def _listed(config: Config, name: str) -> Iterator[tuple[str, Trial]]:
    """Each trial comes with the key that asks for it. A ranking always has the baseline."""
    study = config.studies[name]
    has_own = any(isinstance(config.datasets[each], OwnDataset) for each in study.all_datasets)
    subset = Subset() if has_own or study.subset is None else study.subset

    def trial(*settings: Any) -> Trial:
        made = make_trial(config, study, *settings)
        return replace(made, plan=subset.shortened(made.plan), train_scores=subset.train_scores)

    plans: dict[str, tuple[str, str]] = {}
    for label, block in study.blocks.items():
        key, plan = f"studies.{name}.blocks.{label}", block.plan or study.plan or ""
        methods = subset.kept(label, config.methods_of(block))
        for dataset in study.datasets_of(block):
            for (listed, method), point in product(methods.items(), points(block)):
                plans.setdefault(dataset, (key, plan))
                yield key, trial(dataset, listed, method, point, plan)
    for dataset, (key, plan) in plans.items() if study.is_ranking else ():
        yield key, trial(dataset, BASELINE, config.methods[BASELINE], {}, plan)


def _has_quantity(config: Config, study: Study) -> bool:
    return any(config.datasets[name].regression for name in study.all_datasets)


def _unsuited(config: Config, trial: Trial) -> list[str]:
    """The stages that are for the other kind of target."""
    regression = config.datasets[trial.dataset].regression
    return [stage for stage, call in trial.stages.items() if not _suits(call, regression)]


def _suits(call: Estimator, regression: bool) -> bool:
    instance = resolve(call.path)(**call.params)
    if regression and call.needs_classes:
        return False
    if regression and isinstance(instance, Partitioner):
        return not get_tags(instance).target_tags.required or accepts(call.path, "task")
    is_unfit = is_classifier if regression else is_regressor
    return not (hasattr(instance, "__sklearn_tags__") and is_unfit(instance))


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
    if not _suits(model, regression):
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
        if chosen != listed and listed in {*method.params, *method.tune, *point}:
            problem = f"{name} sets parameters of {listed}, which {chosen} would ignore."
            raise ConfigError(f"overrides.{dataset}.replace", problem)
        estimator = config.estimators[chosen]
        params, bins = dict(estimator.params), estimator.bins
        for changes in study.params, method.params, *(layer.params for layer in layers), point:
            params |= changes.get(chosen, {})
        for layer in layers:
            bins = layer.bins.get(chosen, bins)
        fixed = {*method.params.get(chosen, ()), *point.get(chosen, ())}
        tune = {key: values for key, values in estimator.tune.items() if key not in fixed}
        # The papers' models see set codes, unless a study says otherwise.
        own: dict[str, Any] = {
            "bins": "ordinal" if study.is_of_a_paper and bins == "auto" else bins
        }
        own |= {"params": params, "tune": tune | method.tune.get(chosen, {})}
        other = None if method.partitioner else estimator.unpartitioned
        other = estimator.regressor if config.datasets[dataset].regression else other
        stages[stage] = _as_other_class(estimator.model_copy(update=own), other)
        used[stage] = chosen
    usual = metric_named(config.usual_metric(study, dataset))
    metric = metric_named(study.metric) if study.metric else usual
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
        stages=stages,
        listed=method.stages,
        used=used,
        metric=metric.name,
        # A metric that ignores decisions keeps the usual ones, and so refits nothing.
        balance=(usual.balance if metric.balance is None else metric.balance) or 0,
    )


def _as_other_class(estimator: Estimator, path: str | None) -> Estimator:
    """With those of its parameters that the other class has."""
    if path is None:
        return estimator
    kept: dict[str, Any] = {
        key: {name: value for name, value in getattr(estimator, key).items() if accepts(path, name)}
        for key in ("params", "tune")
    }
    return estimator.model_copy(update=kept | {"path": path})
