"""Reads the YAML files that a config names."""

from pathlib import Path
from typing import Any

import yaml

from softcut.study.config.errors import blaming
from softcut.study.config.schema import Config

# LibYAML is ten times quicker, but PyYAML can be built without it.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), _LOADER)


def read_named_file(key: str, path: Path) -> Any:
    with blaming(key, OSError, yaml.YAMLError, prefix="cannot read it: "):
        return read_yaml(path)


def read_published(config: Config, root: Path, study: str) -> dict[str, Any]:
    source = config.studies[study].published
    return read_named_file(f"studies.{study}.published", root / source) if source else {}
