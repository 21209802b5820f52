"""The config that points the benchmark at a user's table."""

import os
from argparse import Namespace
from functools import reduce
from pathlib import Path
from typing import Any

import yaml
from snakemake.utils import update_config

from softcut.cli import workflow
from softcut.cli.file_options import file_options

HEADING = "# Written by `softcut compare`, which replaces it on every run.\n"
STUDY = "benchmark"
# The same for every file, since seeds come from names.
_DATASET = "mine"


class ComparisonConfig:
    """The user's config files, and over them the table and the options, as seen from `folder`."""

    def __init__(self, arguments: Namespace, folder: Path) -> None:
        self._packaged = workflow.read_config(workflow.ROOT / "config.yaml")
        self._changes: dict[str, Any] = {}
        for name in arguments.configfile:
            given = workflow.read_config(workflow.config_file(name))
            update_config(self._changes, _rebased(given, folder))
        self._plan = "plans", str(self._get("studies", STUDY, "plan")), "params"
        for keys, value in [
            ((*self._plan, "n_splits"), arguments.folds),
            ((*self._plan, "n_repeats"), arguments.repeats),
            (("seed",), arguments.seed),
        ]:
            if value is not None:
                self._set(keys, value)
        options = {name: value for name, value in file_options(arguments).items() if value}
        path = Path(arguments.file)
        file = {"path": _seen_from(folder, path), "title": path.name}
        self._set(("datasets", _DATASET), None)  # or an entry of the user's would be merged in
        self._set(("datasets", _DATASET), file | options)
        for study in [*self._packaged["studies"], *self._get("studies")]:
            if study != STUDY:
                self._set(("studies", study), None)
        self._set(("studies", STUDY, "datasets"), [_DATASET])

    @property
    def folds(self) -> int | None:
        folds = self._get(*self._plan, "n_splits")
        return folds if isinstance(folds, int) else None

    def text(self) -> str:
        return HEADING + yaml.safe_dump(self._changes, allow_unicode=True, sort_keys=False)

    def _get(self, *keys: str) -> Any:
        for content in (self._changes, self._packaged):
            found: Any = content
            for key in keys:
                found = found.get(key) if isinstance(found, dict) else None
            if found is not None:
                return found
        return None

    def _set(self, keys: tuple[str, ...], value: Any) -> None:
        update_config(self._changes, reduce(lambda inner, key: {key: inner}, keys[::-1], value))


def _rebased(content: Any, folder: Path) -> Any:
    """Paths in a config start from the current folder, but the workflow runs in `folder`."""
    if not isinstance(content, dict):
        return content
    moved = {k: v if k == "params" else _rebased(v, folder) for k, v in content.items()}
    if isinstance(path := content.get("path"), str):
        file, _, name = path.rpartition(":")
        if file.endswith(".py"):
            moved["path"] = f"{_seen_from(folder, Path(file).expanduser())}:{name}"
        elif "target" in content:
            moved["path"] = _seen_from(folder, Path(path).expanduser())
    return moved


def _seen_from(folder: Path, path: Path) -> str:
    """Relative, so that a report that is passed on does not show the user's folders."""
    return os.path.relpath(path.parent.resolve() / path.name, folder.resolve())
