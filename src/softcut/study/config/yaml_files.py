"""Reads the workflow's YAML files."""

from pathlib import Path
from typing import Any

import yaml

# LibYAML is ten times quicker, but PyYAML can be built without it.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), _LOADER)
