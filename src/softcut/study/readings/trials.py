"""Expands a study's readings, controls and leaks into trials."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from softcut.study.config.checks import check_params
from softcut.study.config.errors import ConfigError
from softcut.study.config.schema import Config, Method, Override, Study
from softcut.study.config.section import Params
from softcut.study.config.trials import Trial, distinct_trials, make_trial, points
from softcut.study.readings.sample import balanced_sample
from softcut.study.readings.schema import Changes, Leak, ReadingsFile, read_readings

_WORDS = {"title", "reason"}


@dataclass(frozen=True)
class Sample:
    trials: list[Trial] = field(default_factory=list)
    # For study.json.
    described: dict[str, Any] = field(default_factory=dict)


def sample_readings(config: Config, root: Path, study: str, planned: list[Trial]) -> Sample:
    """Readings keep to the datasets of the `planned` trials, so a narrower study narrows them."""
    entry, count = config.studies[study], config.readings.count
    if not entry.readings or count == 0:
        return Sample()
    file, config = read_readings(config, root, study)
    names = {name: list(choice.options) for name, choice in file.choices.items()}
    rows = balanced_sample(tuple(map(len, names.values())), count or file.count)
    sample = {
        f"r{number:02}": {name: names[name][at] for name, at in zip(names, row, strict=True)}
        for number, row in enumerate(rows, 1)
    }
    datasets = list(dict.fromkeys(trial.dataset for trial in planned))
    found = [
        (f"{entry.readings}: {key}", replace(trial, reading=name))
        for number, (name, options) in enumerate(sample.items())
        for key, trial in reading_trials(config, entry, file, datasets, options, number)
    ]
    # Options that are sound one by one may not go together.
    calls = {(c.path, repr(c.params)): (t.reading, c) for _, t in found for c in t.stages.values()}
    for name, call in calls.values():
        check_params(f"{entry.readings}: the reading {sample[name]}", call.path, call.params)
    return Sample(distinct_trials(config, found), _describe(file, sample))


def reading_trials(
    config: Config,
    study: Study,
    file: ReadingsFile,
    datasets: list[str],
    options: dict[str, str],
    number: int = 0,
) -> Iterator[tuple[str, Trial]]:
    """Each comes with the key that asks for it. `number` is 0 for the named reading."""
    chosen = [file, *(file.choices[name].options[option] for name, option in options.items())]

    def trial(
        dataset: str, name: str, method: Method, point: dict[str, Params], *last: Changes
    ) -> Trial:
        # What a method sets is what makes it that method, so no option undoes it.
        own = Override.model_construct(params=method.params)
        later = [*_on(dataset, chosen), own, *_on(dataset, list(last))]
        return make_trial(config, study, dataset, name, method, point, file.plan, later)

    ran = {}
    for label, block in file.blocks.items():
        if block.first_readings is None or number < block.first_readings:
            wanted = [d for d in datasets if block.datasets is None or d in block.datasets]
            methods = config.methods_of(block).items()
            for dataset, (name, method), point in product(wanted, methods, points(block)):
                made = trial(dataset, name, method, point)
                ran[dataset, made.method] = True
                yield f"blocks.{label}", made
    known = file.known_methods(config)
    for role, label, control in file.stand_ins:
        sees = isinstance(control, Leak) and control.fitted_on == "all_rows"
        for dataset, name in ran if control.within == "each" or number == 0 else ():
            if name in control.methods and (
                control.datasets is None or dataset in control.datasets
            ):
                made = trial(dataset, name, known[control.methods[name]], {}, control)
                if sees and made.is_tuned:
                    key = f"{study.readings}: leaks.{label}.fitted_on"
                    raise ConfigError(key, f"{name} is tuned, so its stages are fitted as one.")
                yield (
                    f"{role}s.{label}",
                    replace(made, role=role, control=label, sees_test_rows=sees),
                )


def _on(dataset: str, changes: list[Any]) -> list[Override]:
    return [layer for each in changes for layer in each.on(dataset)]


def _describe(file: ReadingsFile, sample: dict[str, dict[str, str]]) -> dict[str, Any]:
    words: Any = {"title": True, "question": True, "options": {"__all__": _WORDS}}
    kept = {*_WORDS, "methods", "within", "baseline", "fitted_on", "scored_on"}
    return {
        "lighter": file.lighter,
        "choices": {name: each.model_dump(include=words) for name, each in file.choices.items()},
        "sample": {name: {"options": options} for name, options in sample.items()},
        "controls": {
            name: {"role": role} | each.model_dump(include=kept)
            for role, name, each in file.stand_ins
        },
    }


def readings_alone(config: Config, samples: dict[str, Sample]) -> Config:
    """The studies that have readings, with only the tables and figures that this package draws."""

    def general(calls: dict[str, Any]) -> dict[str, Any]:
        return {name: c for name, c in calls.items() if c.path.startswith(f"{__package__}.")}

    studies = {
        name: study.model_copy(
            update={
                "tables": general(study.tables),
                "figures": general(study.figures),
                "advice": None,
            }
        )
        for name, study in config.studies.items()
        if samples[name].trials
    }
    if not studies:
        raise ConfigError("readings.alone", "no study of this run has a reading.")
    return config.model_copy(update={"studies": studies})
