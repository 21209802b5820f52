"""Runs the fits of one job, and records why any of them has no result.

The scientific stack is imported only for a fit that the cache lacks.
"""

import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from softcut.study.files import JobError, digest, file_sha256, read_json, write_json
from softcut.study.importing import resolve
from softcut.study.stages.cache import Fitted, cached
from softcut.study.stages.isolation import FitFailure, Worker


@dataclass(frozen=True)
class Earlier:
    """What an earlier stage stored for a method."""

    digest: str
    stored: dict[str, Any] = field(compare=False)
    file: str = field(compare=False)


def by_reading(drawn: dict[str, Any]) -> dict[str, Any]:
    """The splits in a file of splits. Those of the study's own blocks have the empty name."""
    return {"": drawn["splits"], **drawn.get("readings", {})}


def write_fits(*, result: str, time_limit: float | None = None, **job: Any) -> None:
    with Worker(time_limit) as worker:
        write_json(result, [stored for stored, *_ in _run_fits(worker, **job)])


def write_predictions(
    *, predictions: str, evaluations: str, time_limit: float | None = None, **job: Any
) -> None:
    """`evaluations` gets what was measured of each method's stages on each split."""
    from softcut.study.stages.predictions import prediction_writer

    found = {}
    with Worker(time_limit) as worker, prediction_writer(Path(predictions)) as write:
        for stored, rows, earlier in _run_fits(worker, **job):
            stages = [*(each.stored for each in earlier.values()), stored]
            by_split = zip(*(stage.get("metrics", []) for stage in stages), strict=False)
            metrics = [{k: v for part in parts for k, v in part.items()} for parts in by_split]
            files = {"table": job["table"], "splits": job["splits"]}
            files |= {role: each.file for role, each in earlier.items()}
            files |= {"evaluation": evaluations, "predictions": predictions}
            failure = stored.get("failure")
            for method in stored["methods"]:
                found[method] = {"files": files, "failure": failure, "metrics": metrics}
                found[method] |= {"chosen": stored["chosen"]} if "chosen" in stored else {}
                if rows:
                    write(method, rows)
    write_json(evaluations, found)


def _run_fits(
    worker: Worker,
    *,
    table: str,
    splits: str,
    fits: list[dict[str, Any]],
    cache: str,
    keep_going: bool,
    retry: dict[str, Any],
    partitions: Sequence[str] = (),
    selections: Sequence[str] = (),
) -> Iterator[tuple[dict[str, Any], bytes, dict[str, Earlier]]]:
    """For each fit: what to store, its predictions, and the earlier stages that it read.

    A failure that may pass changes the file in `retry`, whose hash starts this job again.
    """
    drawn, described = read_json(splits), read_json(Path(table).with_suffix(".json"))
    content = [file_sha256(table), described | {"notes": None, "warnings": None}]
    data = {reading: digest([*content, each]) for reading, each in by_reading(drawn).items()}
    stages = {"partitions": _by_method(partitions), "selection": _by_method(selections)}
    for fit in fits:
        method, settings = fit["methods"][0], fit["settings"]
        earlier = {role: found[method] for role, found in stages.items() if method in found}
        name = settings["path"].replace(":", ".").rpartition(".")[2]
        reasons = [each.stored["failure"] for each in earlier.values() if not each.digest]
        reasons += [
            f"{name} was not run: {drawn['size'][measure]:,} {measure} pass its budget of {most:,}."
            for measure, most in fit["budget"].items()
            if drawn["size"][measure] > most
        ]
        stored = {"methods": fit["methods"], "path": settings["path"], "params": settings["params"]}
        rows = b""
        if not reasons:
            inputs = data[settings.get("reading", "")], [each.digest for each in earlier.values()]
            key = digest([fit["code"], settings, *inputs])
            work = partial(_fit, fit, table=table, splits=splits, **earlier)
            label = f"{method} on {Path(table).stem} ({name})"
            try:
                run = partial(worker.run, work, label, [fit["function"], settings["path"]])
                document, rows = cached(Path(cache, f"{name}-{key}.gz"), run)
            except JobError as error:
                if not keep_going:
                    raise JobError(f"{label} failed. {error}") from None
                print(f"{label} failed. {error}", file=sys.stderr)
                reasons.append(f"{name} failed. {error}")
                if isinstance(error, FitFailure):
                    write_json(retry["file"], time.time_ns())
            else:
                # Timings differ each time, and are no reason to redo a later stage.
                stored |= {"digest": digest([key, document | {"metrics": None}]), **document}
        yield stored | ({"failure": reasons[0]} if reasons else {}), rows, earlier


def _fit(fit: dict[str, Any], **inputs: Any) -> Fitted:
    return resolve(fit["function"])(**fit["settings"], **inputs)


def _by_method(files: Sequence[str]) -> dict[str, Earlier]:
    return {
        method: Earlier(stored.get("digest", ""), stored, file)
        for file in files
        for stored in read_json(file)
        for method in stored["methods"]
    }
