"""The fits that trials ask for. A fit is one estimator on every split of a dataset."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from softcut.partition import Partitioner
from softcut.study.config.schema import Config, Study
from softcut.study.config.section import Call
from softcut.study.config.trials import Trial
from softcut.study.files import digest
from softcut.study.importing import resolve
from softcut.study.jobs.fingerprint import fingerprint, home

_FUNCTIONS = {
    "partitioner": "softcut.study.stages.partitions.fit_partitions",
    "selector": "softcut.study.stages.selection.fit_selections",
    "model": "softcut.study.stages.evaluation.fit_models",
}
_TUNED = "softcut.study.stages.tuning.fit_tuned"


def seeded(config: Config, trial: Trial, call: Call) -> dict[str, Any]:
    # Seeds come from names, not from settings, so that runs which differ in one setting share
    # their random numbers, and no seed depends on code or on the order of jobs.
    stream = [config.seed, trial.dataset, trial.plan.model_dump(), *filter(None, [trial.reading])]
    seed = int(digest([stream, resolve(call.path).__name__]), 16)
    return {"path": call.path, "params": call.params, "seed": seed, "nominal": trial.nominal}


def fits_by_rule(config: Config, study: Study, trials: list[Trial]) -> dict[str, list[Any]]:
    """Methods that begin with the same stages share their fits. The trials have one dataset."""
    found: dict[str, dict[tuple[str, ...], Any]] = defaultdict(dict)
    for trial in trials:
        if trial.is_tuned:
            fit = _tuned(config, study, trial)
            listed = found["evaluate"].setdefault(
                (trial.reading, digest(fit)), fit | {"methods": []}
            )
            listed["methods"].append(trial.key)
            continue
        chain: tuple[str, ...] = (trial.reading,)
        for stage, call in trial.stages.items():
            settings, instance = seeded(config, trial, call), resolve(call.path)(**call.params)
            unused = _unused(call, instance, "partitioner" in trial.stages)
            code = [fingerprint(_FUNCTIONS[stage]), fingerprint(call.path, unused)]
            settings |= {"reading": trial.reading, "one_seed": study.is_ranking}
            if stage == "model":
                settings |= call.evaluation | {"balance": trial.balance}
                settings |= {"train_scores": trial.train_scores}
            else:
                settings |= call.model_dump(include={"probes"}) | {"leak": trial.sees_test_rows}
            code += [fingerprint(probe["path"]) for probe in settings["probes"]]
            fit = {"function": _FUNCTIONS[stage], "code": digest(code), "settings": settings}
            fit["budget"] = _budget(study, [trial.used[stage]])
            chain += (digest(fit),)
            listed = found[_rule(stage, instance)].setdefault(chain, fit | {"methods": []})
            listed["methods"].append(trial.key)
    # Sorted, so that the fits which read the same splits and partitions follow one another.
    return {rule: [fits[chain] for chain in sorted(fits)] for rule, fits in found.items()}


def recipe(config: Config, study: Study, trial: Trial) -> dict[str, Any]:
    """All that `method_steps` needs to build the trial's pipeline."""
    stages = {stage: seeded(config, trial, call) for stage, call in trial.stages.items()}
    encoding = trial.stages["model"].evaluation["encoding"]
    found = {"stages": stages, "encoding": encoding, "balance": trial.balance}
    if parameters := [
        {"stage": stage, "name": name, "label": f"{trial.listed[stage]}.{name}", "values": values}
        for stage, call in trial.stages.items()
        for name, values in call.tune.items()
    ]:
        tuning = {"parameters": parameters, "metric": trial.metric, "folds": study.inner_folds}
        found["tuning"] = tuning | {"seed": seeded(config, trial, trial.plan)["seed"]}
    return found


def _tuned(config: Config, study: Study, trial: Trial) -> dict[str, Any]:
    model = trial.stages["model"]
    settings: dict[str, Any] = {
        "path": model.path,
        "params": model.params,
        "nominal": trial.nominal,
    }
    settings |= {"reading": trial.reading, "recipe": recipe(config, study, trial)}
    settings |= {key: model.evaluation[key] for key in ("probes", "n_splits")}
    paths = [_TUNED, *(call.path for call in trial.stages.values())]
    paths += [probe["path"] for probe in model.evaluation["probes"]]
    fit = {"function": _TUNED, "code": digest(list(map(fingerprint, paths))), "settings": settings}
    return fit | {"budget": _budget(study, trial.used.values())}


def _budget(study: Study, estimators: Iterable[str]) -> dict[str, int]:
    """The tightest limits of these estimators."""
    found: dict[str, int] = {}
    for name in set(estimators) & set(study.budgets):
        for measure, most in study.budgets[name].model_dump(exclude_none=True).items():
            found[measure] = min(most, found.get(measure, most))
    return dict(sorted(found.items()))


@cache
def kernel_package(path: str) -> str | None:
    """The package of an estimator of the library; None for any other."""
    top, *packages = home(path).split(".")[:-1] or [""]
    return ".".join(packages) if top == "softcut" and "study" not in packages else None


def _unused(call: Call, instance: object, is_partitioned: bool) -> tuple[str, ...]:
    """Of the library's trees, only multiway ones that are handed no partition build their own."""
    splits = getattr(instance, "splits", None) if kernel_package(call.path) else None
    builds_none = splits == "binary" or (splits == "multiway" and is_partitioned)
    return ("default_partitioner",) if builds_none else ()


def _rule(stage: str, instance: object) -> str:
    if stage != "partitioner":
        return "select" if stage == "selector" else "evaluate"
    return "fuzzify" if isinstance(instance, Partitioner) and instance._is_fuzzy() else "discretize"
