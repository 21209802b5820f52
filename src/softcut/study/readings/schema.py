"""The keys of a file in data/readings/, and their checks."""

# ruff: noqa: RUF012 (pydantic copies each default)

import json
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator
from snakemake.utils import update_config

from softcut.study.config import checks
from softcut.study.config.errors import ConfigError, check_known, validated
from softcut.study.config.named_files import read_named_file
from softcut.study.config.schema import (
    MOST_READINGS,
    Block,
    Config,
    Estimator,
    Grid,
    Method,
    Override,
)
from softcut.study.config.section import Call, Name, Section, drop_nulls


class Changes(Override):
    """To the study's methods: on every dataset, and then on some."""

    overrides: dict[Name, Override] = {}

    def on(self, dataset: str) -> list[Override]:
        return [self, *filter(None, [self.overrides.get(dataset)])]


class Option(Changes):
    title: str
    reason: str


class Choice(Section):
    title: str
    question: str
    # The first is that of the named reading, which the paper's tables use.
    options: Annotated[dict[Name, Option], Field(min_length=2)]


class Control(Changes):
    """Stands in for some methods of a reading, on the same splits."""

    title: str
    reason: str
    # Each method, with the one that runs in its place. In a list, each stands in for itself.
    methods: dict[str, str]
    datasets: list[Name] | None = None
    within: Literal["named", "each"] = "named"
    # It uses no model, so a claim that it meets says little.
    baseline: bool = False

    @field_validator("methods", mode="before")
    @classmethod
    def _each_for_itself(cls, methods: Any) -> Any:
        return (
            {name: name for name in methods} if isinstance(methods, list) else drop_nulls(methods)
        )


class Leak(Control):
    """A mistake made on purpose, to show whether it would explain a published figure."""

    fitted_on: Literal["training_rows", "all_rows"] = "training_rows"
    scored_on: Literal["test_rows", "training_rows", "all_rows"] = "test_rows"
    baseline: Literal[False] = False

    @model_validator(mode="after")
    def _leaks(self) -> Self:
        if (self.fitted_on, self.scored_on) == ("training_rows", "test_rows"):
            raise ValueError("a leak must set fitted_on or scored_on.")
        return self


class ReadingsBlock(Block):
    first_readings: PositiveInt | None = None


class ReadingsFile(Changes):
    count: Annotated[int, Field(ge=1, le=MOST_READINGS)]
    plan: Name
    # In words, how the readings are cheaper than the paper's tables.
    lighter: str = ""
    choices: Annotated[dict[Name, Choice], Field(min_length=1)]
    blocks: dict[Name, ReadingsBlock]
    controls: dict[Name, Control] = {}
    leaks: dict[Name, Leak] = {}
    # What only these readings use, in addition to the config's.
    plans: dict[Name, Call] = {}
    estimators: dict[Name, Estimator] = {}
    grids: dict[Name, Grid] = {}
    methods: dict[Name, Method] = {}
    # Each is laid over this file if the config names it.
    sizes: dict[Name, dict[str, Any]] = {}
    # A home for YAML anchors.
    shared: Any = None

    _without_nulls = field_validator("choices", "blocks", "controls", "leaks", mode="before")(
        drop_nulls
    )

    @property
    def stand_ins(self) -> list[tuple[str, str, Control]]:
        """The role and the name of each control and leak."""
        roles: dict[str, Any] = {"control": self.controls, "leak": self.leaks}
        return [(role, name, each) for role, found in roles.items() for name, each in found.items()]

    def own_methods(self) -> dict[str, Method]:
        of_grids = (grid.methods(in_catalogue=True) for grid in self.grids.values())
        return {name: each for methods in of_grids for name, each in methods.items()} | self.methods

    def known_methods(self, config: Config) -> dict[str, Method]:
        """With those that only a block's grid names."""
        of_blocks = map(config.methods_of, self.blocks.values())
        return config.methods | {name: each for found in of_blocks for name, each in found.items()}


def read_readings(config: Config, root: Path, study: str) -> tuple[ReadingsFile, Config]:
    """The study's file, and the config with what that file adds."""
    source = str(config.studies[study].readings)
    content, where = read_named_file(f"studies.{study}.readings", root / source), f"{source}: "
    file = validated(ReadingsFile, content, where)
    if size := config.readings.size:
        check_known("readings.size", [size], file.sizes, f"size of {source}:")
        # Through JSON, so that a change under one anchor does not reach its other uses.
        update_config(content := json.loads(json.dumps(content)), file.sizes[size])
        file = validated(ReadingsFile, content, f"{where}sizes.{size}.")
    added = {key: getattr(config, key) | getattr(file, key) for key in ("plans", "grids")}
    # A reading records no time.
    untimed = {"time_ratio": False}
    estimators = (config.estimators | file.estimators).items()
    added["estimators"] = {name: each.model_copy(update=untimed) for name, each in estimators}
    config = config.model_copy(update=added | {"methods": config.methods | file.own_methods()})
    _check(where, config, study, file)
    return file, config


def _check(where: str, config: Config, study: str, file: ReadingsFile) -> None:
    for name, plan in file.plans.items():
        checks.check_plan(f"{where}plans.{name}", plan)
    for name, estimator in file.estimators.items():
        checks.check_estimator(f"{where}estimators.{name}", estimator)
    for name, method in file.own_methods().items():
        checks.check_method(f"{where}methods.{name}", config, method)
    _check_changes(f"{where}(top)", config, file)
    planned = config.studies[study].model_copy(update={"plan": file.plan})
    for name, block in file.blocks.items():
        if block.plan:
            raise ConfigError(f"{where}blocks.{name}.plan", "set it at the top, or in overrides.")
        checks.check_block(f"{where}blocks.{name}", config, planned, block)
    for name, choice in file.choices.items():
        for label, option in choice.options.items():
            _check_changes(f"{where}choices.{name}.options.{label}", config, option)
    known = file.known_methods(config)
    for role, name, control in file.stand_ins:
        key = f"{where}{role}s.{name}"
        if name in file.controls and name in file.leaks:
            raise ConfigError(key, "a leak has the same name.")
        _check_changes(key, config, control)
        check_known(f"{key}.datasets", control.datasets or [], config.datasets, "dataset")
        check_known(
            f"{key}.methods", [*control.methods, *control.methods.values()], known, "method"
        )


def _check_changes(key: str, config: Config, changes: Changes) -> None:
    if changes.nominal:
        raise ConfigError(f"{key}.nominal", "columns are a dataset's, so list them in overrides.")
    checks.check_override(key, config, changes, None)
    check_known(f"{key}.overrides", changes.overrides, config.datasets, "dataset")
    for dataset, override in changes.overrides.items():
        checks.check_override(f"{key}.overrides.{dataset}", config, override, dataset)
