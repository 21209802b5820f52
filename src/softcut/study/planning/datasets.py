"""What planning needs to know of the three kinds of dataset: public, generated and the user's."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from softcut.study import layout
from softcut.study.data.advice import how_to_supply
from softcut.study.planning.config import ConfigError
from softcut.study.planning.fingerprint import digest
from softcut.study.planning.jobs import Job, job_code
from softcut.study.planning.schema import Config, OwnDataset, PublicDataset

_MAKERS = "softcut.study.data"


def is_supplied(entry: object) -> bool:
    """False for an optional file that is not there."""
    return not isinstance(entry, OwnDataset) or Path(entry.path).expanduser().is_file()


def hashes(entry: object) -> dict[str, str]:
    """The sha256 of each file."""
    if isinstance(entry, PublicDataset):
        return {name: file.sha256 for name, file in entry.files.items()}
    if isinstance(entry, OwnDataset) and is_supplied(entry):
        path = Path(entry.path).expanduser().absolute()
        return {path.name: _sha256(path, path.stat().st_mtime_ns)}
    return {}


@cache
def _sha256(path: Path, _modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def table_job(config: Config, root: Path, dataset: str) -> Job:
    entry, code = config.datasets[dataset], []
    settings: dict[str, Any] = {"regression": entry.regression}
    if isinstance(entry, PublicDataset):
        settings |= {"dataset": dataset, "copies": entry.copies}
        # All copies give one table, so only the first says what it holds, and sources do not.
        maker, content = "readers.write_table", entry.reader.model_dump()
    elif isinstance(entry, OwnDataset):
        if not (entry.optional or is_supplied(entry)):
            raise ConfigError(f"datasets.{dataset}.path", f"there is no file {entry.path!r}.")
        settings |= entry.reading
        maker, content = "own.write_own_table", entry.reading | {"path": Path(entry.path).suffix}
    else:
        settings |= entry.generator.model_dump() | {"seed": int(digest([config.seed, dataset]), 16)}
        maker, content = "generated.write_generated_table", settings
        code.append(job_code(root, "table", entry.generator.path))
    code.append(job_code(root, "table", f"{_MAKERS}.{maker}"))
    key = f"{dataset}-{digest([list(hashes(entry).values()), content, entry.regression, code])}"
    path = layout.TABLE.format(dataset=dataset, key=key)
    return Job(path, {"maker": f"{_MAKERS}.{maker}", **settings})


def describe_dataset(config: Config, name: str, available: bool) -> dict[str, Any]:
    """Its entry in study.json."""
    entry = config.datasets[name]
    described = entry.model_dump(include={"licence", "credit", "regression"})
    title, optional = entry.title or name, isinstance(entry, OwnDataset) and entry.optional
    described |= {"title": title, "available": available, "optional": optional}
    if not available:
        described["absence"] = (
            f"{title} is not available, because no public copy is known. If you have it, save it "
            f"as {entry.path}, with the target in a column named {entry.target!r}, and run again."
            if isinstance(entry, OwnDataset)
            else f"{title} is missing, because no source had it. "
            + how_to_supply(name, hashes(entry))
        )
    return described | {"sha256": hashes(entry)}
