"""Runs the tasks of one job, and records those that fail where a study goes on without them."""

import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from softcut.study.files import JobError, read_json, write_json

_UPSTREAM = "partitions", "selection"


def run_tasks(
    work: Callable[..., None],
    record: Path,
    *,
    tasks: dict[str, dict[str, Any]],
    earlier: list[str],
    budgets: dict[str, dict[str, int]],
    keep_going: bool,
    force: bool,
) -> None:
    """`tasks` maps each file to the settings that make it, and `record` gets the reasons why not.

    `earlier` lists the records of the stages before this one.
    """
    failed_before = {task: why for path in earlier for task, why in read_json(path).items()}
    failures = {}
    for path, settings in tasks.items():
        name = settings["path"].replace(":", ".").rpartition(".")[2]
        reasons = [failed_before.get(settings.get(stage)) for stage in _UPSTREAM]
        reasons.append(_over_budget(name, settings["splits"], budgets.get(path, {})))
        if reason := next(filter(None, reasons), None):
            failures[path] = reason
        elif force or not Path(path).exists():
            try:
                work(Path(path), **settings)
            except Exception as error:
                if not keep_going:
                    raise
                traceback.print_exc()
                kind = "" if isinstance(error, JobError) else f"{type(error).__name__}: "
                failures[path] = f"{name} failed. {kind}{' '.join(str(error).split())[:400]}"
    write_json(record, failures, indent=1)


def _over_budget(name: str, splits: str, budget: dict[str, int]) -> str | None:
    size = _size(splits) if budget else {}
    for measure, limit in budget.items():
        if size[measure] > limit:
            return f"{name} was not run: {size[measure]:,} {measure} pass its budget of {limit:,}."
    return None


@cache
def _size(splits: str) -> dict[str, int]:
    return dict(read_json(splits)["size"])
