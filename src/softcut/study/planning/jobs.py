"""A unit of work for Snakemake, and the hash of the code that it runs."""

import inspect
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from softcut.study.importing import resolve
from softcut.study.planning.fingerprint import digest, module_fingerprint, script_fingerprint
from softcut.study.planning.trials import Trial


@dataclass(frozen=True)
class Job:
    path: str
    settings: dict[str, Any]
    inputs: tuple[str, ...] = ()
    # Files that must exist first, but whose age does not matter.
    prerequisites: tuple[str, ...] = ()
    # For a batch, the files that it writes besides its output.
    tasks: tuple[str, ...] = ()


@dataclass(frozen=True)
class StudyPlan:
    datasets: list[str]
    # Each trial, with the files of its table, its splits and its stages.
    trials: list[tuple[Trial, dict[str, str]]]
    # For each evaluation, the batch whose record says if it failed.
    records: dict[str, str]
    # For each dataset, the jobs that its scores come from.
    needs: dict[str, list[str]]
    published: dict[str, Any]
    outputs: list[str]


def job_code(
    root: Path, script: str, target: str | None = None, unused: tuple[str, ...] = ()
) -> str:
    """`target` is the class or function that the script is told to import."""
    parts = [script_fingerprint(root / "scripts" / f"{script}.py")]
    if target is not None:
        defined = inspect.unwrap(resolve(target))
        parts.append(module_fingerprint(defined.__module__, unused))
    return digest(parts)
