"""Migrates a config of version 0.1.0, which may name what has since been replaced."""

import copy
import json
from collections.abc import Mapping
from typing import Any

from snakemake.utils import update_config

_FORDA = {
    "literal": {"search": "literal", "start": "half"},
    "literal_sum": {"search": "literal", "start": "half", "objective": "sum"},
    "converged": {},
    "converged_sum": {"objective": "sum"},
}
_METHODS: dict[str, dict[str, Any]] = {
    f"forda_{name}_{model}": {"partitioner": "forda", "model": model, "params": {"forda": params}}
    for name, params in _FORDA.items()
    for model in ("svm", "cart", "c45", "network")
} | {
    f"{name}_sqrt_usable": {
        "partitioner": name,
        "model": "fuzzy_forest",
        "params": {"fuzzy_forest": {"max_features": "sqrt_usable"}},
    }
    for name in ("ofp", "bagofp")
}
_TABLES = [
    "softcut.study.cadenas2013.tables.readings",
    "softcut.study.xu2020.evidence.readings",
    "softcut.study.xu2020.evidence.tests",
    "softcut.study.bhatt2005.evidence.readings",
]


def migrated(content: Mapping[str, Any]) -> dict[str, Any]:
    """What is malformed is left for the schema to name."""
    config, text = copy.deepcopy(dict(content)), json.dumps(content, default=str, skipkeys=True)
    if isinstance(given := config.get("methods"), dict):
        named = {name: method for name, method in _METHODS.items() if f'"{name}"' in text}
        config["methods"] = copy.deepcopy(named)
        update_config(config["methods"], given)
    for study in _entries(config, "studies").values():
        if isinstance(study, dict):
            study.pop("own_jobs", None)  # the cache keeps fits apart
        for name, table in (tables := _entries(study, "tables")).items():
            if isinstance(table, dict) and table.get("path") in _TABLES:
                tables[name] = None
    return config


def _entries(section: Any, key: str) -> dict[str, Any]:
    found = section.get(key) if isinstance(section, dict) else None
    return found if isinstance(found, dict) else {}
