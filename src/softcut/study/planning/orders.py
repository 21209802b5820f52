"""The jobs that write a study's own files, once it is known which datasets are missing."""

import importlib.metadata
import inspect
import json
import pkgutil
from pathlib import Path
from typing import Any

from softcut.study import layout
from softcut.study.planning.fingerprint import digest, library_versions
from softcut.study.planning.jobs import Job, StudyPlan, job_code
from softcut.study.planning.schema import Call, Config


def make_orders(
    config: Config, root: Path, name: str, planned: StudyPlan, missing: tuple[str, ...]
) -> dict[str, Job]:
    study, orders = config.studies[name], {}

    def add(order: str, settings: dict[str, Any], inputs: list[str], *code: str) -> None:
        key = f"order-{digest([json.dumps(settings), code])}"
        path = layout.ORDER.format(study=name, name=order, key=key)
        orders[order] = Job(path, settings, tuple(inputs))

    needed = [
        path for each in planned.datasets if each not in missing for path in planned.needs[each]
    ]
    add("scores", _describe(config, planned, missing), needed, job_code(root, "scores"))
    scores, summary, tests = (
        path.format(study=name) for path in (layout.SCORES, layout.SUMMARY, layout.TESTS)
    )
    files = {"scores": scores, "summary": summary}
    settings: dict[str, Any] = {**files, "comparisons": study.comparisons}
    add("tests", settings, [scores, summary], job_code(root, "significance"))

    files |= {"tests": tests}
    drawn_with = importlib.metadata.version("matplotlib")
    for kind, calls in ("table", study.tables), ("figure", study.figures):
        for each, call in calls.items():
            settings = {**call.model_dump(), **files, "published": planned.published}
            code = job_code(root, f"report_{kind}", call.path)
            add(f"{kind}_{each}", settings, list(files.values()), code, drawn_with)
    return orders


def _describe(config: Config, study: StudyPlan, missing: tuple[str, ...]) -> dict[str, Any]:
    """What a study ran, for its study.json."""
    datasets = {}
    for name in study.datasets:
        entry = config.datasets[name]
        datasets[name] = {
            "title": entry.title,
            "available": name not in missing,
            "sha256": {file: details.sha256 for file, details in entry.files.items()},
        }
    trials = [
        {
            "dataset": trial.dataset,
            "method": trial.method,
            "swept": trial.swept,
            "varied": trial.varied,
            "nominal": trial.nominal,
            **{
                role: _in_full(call) for role, call in [("plan", trial.plan), *trial.stages.items()]
            },
            "files": None if trial.dataset in missing else files,
        }
        for trial, files in study.trials
    ]
    versions = library_versions()
    return {"seed": config.seed, "versions": versions, "datasets": datasets, "trials": trials}


def _in_full(call: Call) -> dict[str, Any]:
    """With the plain defaults spelled out."""
    parameters = inspect.signature(pkgutil.resolve_name(call.path)).parameters.values()
    defaults = {p.name: p.default for p in parameters if isinstance(p.default, int | float | str)}
    return call.model_dump() | {"params": defaults | call.params}
