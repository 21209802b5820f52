"""The jobs that write a study's own files, once it is known which datasets are missing."""

import importlib.metadata
import inspect
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from softcut.study import layout
from softcut.study.importing import resolve
from softcut.study.planning.claims import Paper
from softcut.study.planning.datasets import describe_dataset
from softcut.study.planning.fingerprint import digest, library_versions
from softcut.study.planning.jobs import Job, StudyPlan, job_code
from softcut.study.planning.schema import Call, Config
from softcut.study.planning.yaml_files import read_yaml


def make_orders(
    config: Config, root: Path, name: str, planned: StudyPlan, missing: tuple[str, ...]
) -> dict[str, Job]:
    study, orders = config.studies[name], {}

    def add(order: str, settings: dict[str, Any], inputs: list[str], *code: str) -> None:
        orders[order] = _order(name, order, settings, inputs, code)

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
    sources = {**files, "published": planned.published}
    for kind, calls in ("tables", study.tables), ("figures", study.figures):
        settings = {"study": name, "calls": {k: call.model_dump() for k, call in calls.items()}}
        code = [job_code(root, kind, call.path) for call in calls.values()]
        code += [importlib.metadata.version("matplotlib")] if kind == "figures" else []
        add(kind, settings | {"sources": sources}, list(files.values()), *code)
    return orders


def make_report_orders(
    config: Config,
    root: Path,
    papers: dict[str, Paper],
    planned: dict[str, StudyPlan],
    orders: dict[str, dict[str, Job]],
) -> dict[str, Job]:
    """The claims and the report, which draw on every study."""
    sources = {name: each["tables"].settings["sources"] for name, each in orders.items()}
    scored = [path for each in orders.values() for path in each["tables"].inputs]
    claims = {name: [c.model_dump() for c in paper.claims] for name, paper in papers.items()}
    rules = sorted({claim.rule.path for paper in papers.values() for claim in paper.claims})
    judging = [job_code(root, "claims", path) for path in [None, *rules]]

    studies = {
        name: study.model_dump(include={"title", "tables", "advice"})
        | {"figures": list(study.figures), "sources": sources[name]}
        | {"paper": papers[name].model_dump(exclude={"claims"}) if name in papers else None}
        for name, study in config.studies.items()
    }
    shown = {"studies": studies, "config": config.model_dump(exclude_defaults=True)}
    shown["config"]["datasets"] = {
        name: entry
        for name, entry in shown["config"]["datasets"].items()
        if any(name in study.datasets for study in planned.values())
    }
    templates = sorted((Path(__file__).parents[1] / "report" / "templates").iterdir())
    advisers = [study.advice.path for study in config.studies.values() if study.advice]
    drawing = [job_code(root, "report", path) for path in [None, *advisers]]
    drawing += [digest(path.read_text("utf-8")) for path in templates]
    inputs = [layout.CLAIMS, *(path for study in planned.values() for path in study.outputs)]
    changed = _changed_settings(config, root)
    return {
        "claims": _order("all", "claims", {"sources": sources, "claims": claims}, scored, judging),
        "report": _order("all", "report", shown | {"changed": changed}, inputs, drawing),
    }


def _changed_settings(config: Config, root: Path) -> list[str]:
    """The parameters that something has laid over config.yaml, and datasets that it has dropped."""
    usual = read_yaml(root / "config.yaml")
    changed = [
        f"{name}.{key} = {calls[name].params.get(key)} (default: {value})"
        for section, calls in (("plans", config.plans), ("estimators", config.estimators))
        for name, entry in usual.get(section, {}).items()
        for key, value in Call(path="", params=entry.get("params", {})).params.items()
        if calls[name].params.get(key) != value
    ]
    for name, study in config.studies.items():
        listed = set((usual["studies"].get(name) or {}).get("datasets", []))
        if (kept := listed & set(study.datasets)) and kept != listed and not study.published:
            changed.append(f"{name} on {len(kept)} of its {len(listed)} datasets")
    return changed


def _order(
    study: str, name: str, settings: dict[str, Any], inputs: list[str], code: Sequence[str]
) -> Job:
    key = f"order-{digest([json.dumps(settings), code])}"
    return Job(layout.ORDER.format(study=study, name=name, key=key), settings, tuple(inputs))


def _describe(config: Config, study: StudyPlan, missing: tuple[str, ...]) -> dict[str, Any]:
    """What a study ran, for its study.json."""
    datasets = {
        name: describe_dataset(config, name, name not in missing) for name in study.datasets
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
            "estimators": trial.listed,
            "files": None if trial.dataset in missing else files,
            "record": None if trial.dataset in missing else study.records[files["evaluation"]],
        }
        for trial, files in study.trials
    ]
    versions = library_versions()
    return {"seed": config.seed, "versions": versions, "datasets": datasets, "trials": trials}


def _in_full(call: Call) -> dict[str, Any]:
    """With the plain defaults spelled out."""
    return call.model_dump() | {"params": _defaults(resolve(call.path)) | call.params}


@cache
def _defaults(cls: type) -> dict[str, Any]:
    parameters = inspect.signature(cls).parameters.values()
    return {p.name: p.default for p in parameters if isinstance(p.default, int | float | str)}
