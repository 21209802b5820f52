"""Reads YAML files, and checks those of the papers' claims and figures."""

import inspect
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import Field, ValidationError, model_validator

from softcut.study.config.checks import blaming
from softcut.study.config.schema import Call, Config, Name, Params, Section
from softcut.study.importing import resolve

# LibYAML is ten times quicker, but PyYAML can be built without it.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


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


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), _LOADER)


def read_papers(config: Config, root: Path) -> dict[str, Paper]:
    """Those that this run has a study for."""
    if config.claims is None:
        return {}
    with blaming("claims", OSError, yaml.YAMLError, ValidationError, prefix="cannot read it: "):
        content = ClaimsFile.model_validate(read_yaml(root / config.claims))
    return {name: paper for name, paper in content.papers.items() if name in config.studies}


def read_published(config: Config, root: Path, study: str) -> dict[str, Any]:
    source = config.studies[study].published
    with blaming(f"studies.{study}.published", OSError, yaml.YAMLError, prefix="cannot read it: "):
        return read_yaml(root / source) if source else {}
