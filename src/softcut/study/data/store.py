"""The raw files that are already here.

A copy of a dataset is a dict from the catalogue, with its `files` and its `reader`.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from softcut.evaluation.files import file_sha256

Copy = dict[str, Any]
RAW = Path("data/raw")


def raw_folder(dataset: str) -> Path:
    return RAW / dataset


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def is_intact(path: Path, expected: str) -> bool:
    return path.is_file() and file_sha256(path) == expected


def held_copy(dataset: str, copies: Iterable[Copy]) -> Copy | None:
    """The first copy whose files are all here, with the right hashes."""
    for copy in copies:
        files = copy["files"].items()
        if all(is_intact(raw_folder(dataset) / name, file["sha256"]) for name, file in files):
            return copy
    return None


def how_to_supply(dataset: str, files: Iterable[str]) -> str:
    return (
        f"To supply {dataset}, put {', '.join(files)} in {raw_folder(dataset).as_posix()}/ and run "
        "again; data/catalogue.yaml lists the sources."
    )
