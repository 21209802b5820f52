"""The keys that earlier versions had, and what to write in their place."""

import re
from collections.abc import Iterator
from typing import Any

from softcut.study.config.errors import ConfigError

_IDS = "List IDs under `methods`, such as [mdlp+svm], or [none|mdlp + svm|tree] for every pair."
_PROBE = "Add {{path: softcut.study.{}}} to `probes`."
_REMOVED = {
    r"grids|(studies\.\w+\.)?blocks\.\w+\.grid": _IDS,
    r"methods\.\w+\.(partitioner|selector|model)": "Write the method as its ID, as in `mdlp+svm`.",
    r"methods\.\w+\.(params|tune)": "Use `params` or `tune` of the study, or of a new estimator.",
    r"studies\.benchmark\.blocks\.(partitions|learners|selectors|forests|selection|references)": (
        "Pick the benchmark's methods with `studies.benchmark.methods`, or with --methods."
    ),
    r"studies\.\w+\.subset": "A study runs its `methods` on its `plan`; [all] is the whole list.",
    r"studies\.\w+\.(keep_going|advice)": "`ranking: true` goes on after a failure, and advises.",
    r"studies\.\w+\.own_jobs": "Delete it, since the cache keeps fits apart.",
    r"estimators\.\w+\.time_ratio": _PROBE.format("xu2020.probes.time_ratio"),
    r"estimators\.\w+\.rescore": _PROBE.format("cadenas2013.probes.rescore, params: {variants: …}"),
    r".*params\..*\.choose": "List the values under `tune`, as in `tune: {svm: {C: [1, 10]}}`.",
    r".*blocks\.\w+\.sweep\.\w+\.0": "List values as `tune` does, as in `{forda: {lsc: [1, 2]}}`.",
}


def check_none_removed(content: Any, prefix: str = "") -> None:
    pattern = re.compile("|".join(f"(?P<at{at}>{each})" for at, each in enumerate(_REMOVED)))
    for key in _keys(content, ""):
        if match := pattern.fullmatch(key):
            advice = list(_REMOVED.values())[int(str(match.lastgroup).removeprefix("at"))]
            raise ConfigError(prefix + key, f"this form is no longer read. {advice}")


def _keys(content: Any, above: str) -> Iterator[str]:
    inner = dict(enumerate(content[:1])) if isinstance(content, list) else content
    for key, value in inner.items() if isinstance(inner, dict) else ():
        yield f"{above}{key}"
        yield from _keys(value, f"{above}{key}.")
