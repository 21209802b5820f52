"""The jobs that compile kernels before parallel jobs need them: one for each subpackage."""

import json
from collections.abc import Iterable
from typing import Any

from softcut.study import layout
from softcut.study.importing import accepts, resolve
from softcut.study.planning.fingerprint import digest, library_versions, module_fingerprint
from softcut.study.planning.jobs import Job
from softcut.study.planning.trials import Trial


def subpackage(path: str) -> str | None:
    """That of an estimator of the library; None for any other."""
    package, _, rest = resolve(path).__module__.partition(".")
    name = rest.partition(".")[0]
    return name if package == "softcut" and name != "study" else None


def compile_jobs(trials: Iterable[Trial]) -> dict[str, Job]:
    variants: dict[str, set[str]] = {}
    calls = {
        (call.path, json.dumps(call.params), "partitioner" in trial.stages)
        for trial in trials
        for call in trial.stages.values()
    }
    for path, params, partitioned in calls:
        if name := subpackage(path):
            handed = partitioned and accepts(path, "partitioner")
            variants.setdefault(name, set()).add(json.dumps([path, json.loads(params), handed]))
    jobs = {}
    for name, texts in variants.items():
        listed = [json.loads(text) for text in sorted(texts)]
        # A new number seldom leads to other kernels, so it is not worth another job.
        kinds = {json.dumps([path, _switches(params), handed]) for path, params, handed in listed}
        code = {module_fingerprint(resolve(path).__module__) for path, _, _ in listed}
        key = f"{name}-{digest([sorted(kinds), sorted(code), library_versions()])}"
        jobs[name] = Job(layout.COMPILED.format(key=key), {"variants": listed})
    return jobs


def _switches(params: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in params.items() if isinstance(value, str | bool)}
