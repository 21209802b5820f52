"""The config that points the benchmark at a user's tables."""

import os
import re
from argparse import Namespace
from functools import reduce
from pathlib import Path
from typing import Any

import yaml
from snakemake.utils import update_config

from softcut.cli import workflow
from softcut.cli.comparison_folder import HEADING, STUDY
from softcut.cli.comparison_tables import Source
from softcut.cli.console import CommandError, shell_command
from softcut.cli.file_options import file_options, saving_flags
from softcut.tabular import quoted

_STUDY = "studies", STUDY


class ComparisonConfig:
    """The user's config files, and over them the tables and the options, as seen from `folder`."""

    def __init__(self, arguments: Namespace, folder: Path) -> None:
        self._arguments, self._folder = arguments, folder
        self._packaged = workflow.read_config(workflow.ROOT / "config.yaml")
        self._changes: dict[str, Any] = {}
        for name in arguments.configfile:
            given = workflow.read_config(workflow.config_file(name))
            update_config(self._changes, _rebased(given, folder))
        datasets = self._changes.get("datasets")
        entries = datasets.items() if isinstance(datasets, dict) else ()
        self._datasets = {key: entry for key, entry in entries if isinstance(entry, dict)}
        self._plan = "plans", str(self._get(*_STUDY, "plan")), "params"
        for keys, value in [
            ((*self._plan, "n_splits"), arguments.folds),
            ((*self._plan, "n_repeats"), arguments.repeats),
            (("seed",), arguments.seed),
            *(
                ((*_STUDY, key), getattr(arguments, key))
                for key in ("metric", "control", "time_limit")
            ),
        ]:
            if value is not None:
                self._set(keys, value)
        for study in [*self._packaged["studies"], *self._get("studies")]:
            if study != STUDY:
                self._set(("studies", study), None)
        # Relative, so that a report that is passed on does not show the user's folders.
        place = re.sub("^-", "./-", os.path.relpath(folder.resolve()))
        words = ["softcut", "predict", place, "NEW_FILE", *saving_flags(arguments)]
        self.next_command = shell_command(words)
        if "advice" not in (self._changes["studies"].get(STUDY) or {}):
            self._set((*_STUDY, "advice", "params", "command"), self.next_command)

    def set_tables(self, sources: list[Source], *, regression: bool) -> None:
        given = file_options(self._arguments) | {"regression": regression}
        options = {name: value for name, value in given.items() if value}
        names: list[str] = []
        for source in sources:
            # Seeds come from names, so a lone table scores the same whatever its file is called.
            stem = re.sub("[^a-z0-9]+", "_", Path(source.title).stem.lower())[:60].strip("_")
            name = "mine" if len(sources) == 1 else f"my_{stem}"
            while name in names:
                name += f"_{len(names) + 1}"
            names.append(name)
            self._check_nothing_is_lost(name, source, given)
            file = {"path": _seen_from(self._folder, source.path), "title": source.title}
            self._set(("datasets", name), None)  # or an entry of the user's would be merged in
            self._set(("datasets", name), file | options)
        self._set((*_STUDY, "datasets"), names)

    def _check_nothing_is_lost(self, name: str, source: Source, given: dict[str, Any]) -> None:
        """The command's options replace a config's, and a `group` or `drop` must not vanish."""
        for key, entry in self._datasets.items():
            path = str(entry.get("path", ""))
            file = self._folder / path if "target" in entry else Path(path).expanduser()
            is_same = file.resolve() == source.path.resolve() if path else key == name
            lost = [f"--{option}" for option in given if entry.get(option) and not given[option]]
            if is_same and lost:
                raise CommandError(
                    f"`compare` reads {quoted(source.title)} by its own options, and not by "
                    f"datasets.{key} in the config. Give {', '.join(lost)} on the command line."
                )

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
    moved = {k: v if k in ("params", "tune") else _rebased(v, folder) for k, v in content.items()}
    for key in "path", "regressor", "unpartitioned":
        if isinstance(path := content.get(key), str):
            file, _, name = path.rpartition(":")
            if file.endswith(".py"):
                moved[key] = f"{_seen_from(folder, Path(file).expanduser())}:{name}"
            elif "target" in content:
                moved[key] = _seen_from(folder, Path(path).expanduser())
    return moved


def _seen_from(folder: Path, path: Path) -> str:
    """Relative, so that a report that is passed on does not show the user's folders."""
    return os.path.relpath(path.parent.resolve() / path.name, folder.resolve())
