"""The jobs of the three kinds of dataset: public, generated and the user's own."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from softcut.study import paths
from softcut.study.config.datasets import OwnDataset, PublicDataset
from softcut.study.config.errors import ConfigError, blaming
from softcut.study.config.schema import Config
from softcut.study.data.keel_folds import fold_files
from softcut.study.data.store import held_copy, how_to_supply
from softcut.study.files import JobError, digest, file_sha256, read_json
from softcut.study.importing import resolve
from softcut.study.jobs.fingerprint import fingerprint

_OWN_MAKER = "softcut.study.data.own.write_own_table"


class Datasets:
    def __init__(self, config: Config, names: list[str]) -> None:
        self._config, self._entries = config, {name: config.datasets[name] for name in names}
        self._public = {n: e for n, e in self._entries.items() if isinstance(e, PublicDataset)}
        self._own = {n: e for n, e in self._entries.items() if isinstance(e, OwnDataset)}
        self._files = {name: Path(entry.path).expanduser() for name, entry in self._own.items()}
        self._began = time.time_ns()
        self._before = {name: _last_download(name) for name in self._public}
        # What had yet to be downloaded when the run began, and what of that had been tried.
        self.due = {
            name
            for name, entry in self._public.items()
            if not (self._before[name].get("available") and held_copy(name, entry.copies))
        }
        self.retried = {name for name in self.due if self._before[name]}

    @property
    def may_have_groups(self) -> bool:
        return any((entry.group, entry.time) != ("none", "none") for entry in self._own.values())

    def own_tables(self) -> Iterator[tuple[str, str]]:
        """Each of the user's datasets, with a temporary copy of its table."""
        for name, entry in self._own.items():
            if self.is_expected(name):
                with TemporaryDirectory() as folder:
                    with blaming(f"datasets.{name}", JobError):
                        resolve(_OWN_MAKER)(table := Path(folder, "table.csv"), **entry.reading)
                    yield name, str(table)
            elif not entry.optional:
                raise ConfigError(f"datasets.{name}.path", f"there is no file {entry.path!r}.")

    def is_expected(self, name: str) -> bool:
        if name in self._own:
            return self._files[name].is_file()
        return name not in self._public or _last_download(name).get("available", True)

    def attempt(self, name: str) -> int:
        """When it was last tried. While it is missing that is now, so Snakemake tries again."""
        return self._began if name in self.due else self._before[name].get("attempt", 0)

    def download(self, dataset: str) -> dict[str, Any]:
        settings = {"dataset": dataset, "copies": self._public[dataset].copies}
        options = self._config.model_dump(include={"sources", "strict"})
        return settings | options | {"attempt": self.attempt(dataset)}

    def sources(self, name: str) -> list[str]:
        """A user's file counts by its hash. As an input, a future date or <b> in its name fails."""
        return [paths.DOWNLOAD.format(dataset=name)] if name in self._public else []

    def table(self, dataset: str) -> dict[str, Any]:
        entry, depends_on = self._entries[dataset], list(self._hashes(dataset).values())
        if isinstance(entry, PublicDataset):
            # Where the files came from does not change the table.
            unsourced: Any = {"files": {"__all__": {"urls", "wheel"}}}
            every = entry, *entry.other_copies
            copies = [c.model_dump(include={"files", "reader"}, exclude=unsourced) for c in every]
            maker = "softcut.study.data.readers.write_table"
            settings: dict[str, Any] = {"dataset": dataset, "copies": copies}
        elif isinstance(entry, OwnDataset):
            maker, settings = _OWN_MAKER, entry.reading
        else:
            maker = "softcut.study.data.generated.write_generated_table"
            seed = int(digest([self._config.seed, dataset]), 16)
            settings = entry.generator.model_dump() | {"seed": seed}
            depends_on.append(fingerprint(entry.generator.path))
        settings |= {"maker": maker, "regression": entry.regression}
        return settings | {"depends_on": [*depends_on, fingerprint(maker)]}

    def describe(self, name: str) -> dict[str, Any]:
        """Its entry in study.json, with what to say if it turns out to be missing."""
        entry, hashes = self._entries[name], self._hashes(name)
        title, optional = entry.title or name, isinstance(entry, OwnDataset) and entry.optional
        absence = (
            f"{title} is not available, because no public copy is known. If you have it, save it "
            f"as {entry.path}, with the target in a column named {entry.target!r}, and run again."
            if isinstance(entry, OwnDataset)
            else f"{title} is missing, because no source had it. {how_to_supply(name, hashes)}"
        )
        described = entry.model_dump(include={"licence", "credit", "regression"})
        described |= {"title": title, "optional": optional}
        return described | {"absence": absence, "sha256": hashes}

    def missing_notes(self) -> list[str]:
        """What this run tried to download and could not."""
        lines = []
        for name in sorted(self.due):
            record = _last_download(name)
            if record.get("attempt") == self.attempt(name) and not record["available"]:
                problems = (f"    {problem}" for problem in record["problems"])
                lines += [self.describe(name)["absence"], *problems, "The next run tries again.\n"]
        return lines

    def _hashes(self, name: str) -> dict[str, str]:
        if name in self._own and self.is_expected(name):
            pairs = fold_files(self._files[name]) if self._own[name].folds else []
            read = [file for pair in pairs for file in pair] or [self._files[name]]
            return {file.name: file_sha256(file) for file in read}
        files = self._public[name].files if name in self._public else {}
        return {file: entry.sha256 for file, entry in files.items()}


def _last_download(dataset: str) -> dict[str, Any]:
    with suppress(FileNotFoundError, JobError):
        return read_json(paths.DOWNLOAD.format(dataset=dataset))
    return {}
