"""Reads and checks the files of the papers' claims and figures."""

import inspect
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import Field, ValidationError, model_validator

from softcut.study.config.checks import ConfigError
from softcut.study.config.schema import Call, Config, Name, Params, Section
from softcut.study.config.yaml_files import read_yaml
from softcut.study.importing import resolve


class Rule(Call):
    words: str


class Claim(Section):
    claim: str
    published: str
    rule: Rule
    params: Params = Field(default_factory=dict)
    # A claim about several methods has a part for each, as changes to `params`.
    parts: dict[str, Params] = Field(default_factory=dict)
    # Other readings of the paper, each as changes to `params`.
    readings: dict[str, Params] = Field(default_factory=dict)
    # What we had to reconstruct to test it.
    rests_on: str | None = None

    @model_validator(mode="after")
    def _suits_its_rule(self) -> Self:
        try:
            for changes in *(self.parts.values() or [{}]), *self.readings.values():
                params = self.rule.params | self.params | changes
                inspect.signature(resolve(self.rule.path)).bind(None, **params)
        except (TypeError, ImportError, AttributeError) as error:
            raise ValueError(f"{self.rule.path}: {error}") from None
        return self


class Paper(Section):
    citation: str
    about: str
    deviations: list[str]
    claims: list[Claim]


class ClaimsFile(Section):
    # A home for YAML anchors.
    shared: Any = None
    papers: dict[Name, Paper]


def read_papers(config: Config, root: Path) -> dict[str, Paper]:
    """Those that this run has a study for."""
    if config.claims is None:
        return {}
    try:
        content = ClaimsFile.model_validate(read_yaml(root / config.claims))
    except (OSError, yaml.YAMLError, ValidationError) as error:
        raise ConfigError("claims", f"cannot read it: {error}") from None
    return {name: paper for name, paper in content.papers.items() if name in config.studies}


def read_published(config: Config, root: Path, study: str) -> dict[str, Any]:
    source = config.studies[study].published
    try:
        return read_yaml(root / source) if source else {}
    except (OSError, yaml.YAMLError) as error:
        raise ConfigError(f"studies.{study}.published", f"cannot read it: {error}") from None
