"""The jobs that a config asks for.

A job's file is named after a hash of its settings, its code and the names of its inputs. So equal
work is shared between methods and studies, and a change makes new files for just the jobs that
it reaches.
"""

import importlib.metadata
import inspect
import json
import pkgutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from softcut.study import layout
from softcut.study.planning.config import ConfigError
from softcut.study.planning.fingerprint import (
    digest,
    library_versions,
    module_fingerprint,
    script_fingerprint,
)
from softcut.study.planning.schema import Call, Config
from softcut.study.planning.trials import Trial, study_trials

# A model that is handed a partition never builds its default one.
_DEFAULT_PARTITIONERS = ("softcut.forest._default",)
_RESERVED_NAMES = ("all", "cache", "downloads")


@dataclass(frozen=True)
class Job:
    path: str
    arguments: str
    inputs: tuple[str, ...] = ()
    # Files that must exist first, but whose age does not matter.
    prerequisites: tuple[str, ...] = ()


@dataclass(frozen=True)
class StudyPlan:
    datasets: list[str]
    # Each trial, with the files of its splits and of its stages.
    trials: list[tuple[Trial, dict[str, str]]]
    published: dict[str, Any]
    outputs: list[str]


class Plan:
    """`root` is the folder of the Snakefile."""

    def __init__(self, config: Config, root: Path) -> None:
        self.config, self.root = config, root
        self.jobs: dict[str, Job] = {}
        self.studies = {name: self._plan_study(name) for name in config.studies}
        self._orders: dict[tuple[str, tuple[str, ...]], dict[str, Job]] = {}

    def download_arguments(self, dataset: str) -> str:
        copies, config = self.config.datasets[dataset].copies, self.config
        return json.dumps(
            {
                "dataset": dataset,
                "copies": copies,
                "sources": config.sources,
                "strict": config.strict,
            }
        )

    def orders(self, study: str, missing: tuple[str, ...]) -> dict[str, Job]:
        """The jobs that write a study's own files, once it is known which datasets are missing."""
        if (study, missing) not in self._orders:
            self._orders[study, missing] = self._make_orders(study, missing)
        return self._orders[study, missing]

    def _plan_study(self, name: str) -> StudyPlan:
        study = self.config.studies[name]
        if name in _RESERVED_NAMES:
            raise ConfigError(f"studies.{name}", "this name is taken by the workflow.")
        published = {}
        if study.published is not None:
            source = self.root / study.published
            if not source.is_file():
                raise ConfigError(f"studies.{name}.published", f"there is no file {source}.")
            published = yaml.safe_load(source.read_bytes())
        trials = [(trial, self._plan_trial(trial)) for trial in study_trials(self.config, name)]
        outputs = [path.format(study=name) for path in (layout.SCORES, layout.TESTS)]
        for patterns, names in (
            (layout.REPORT_TABLE, study.tables),
            (layout.REPORT_FIGURE, study.figures),
        ):
            outputs += [path.format(study=name, name=each) for each in names for path in patterns]
        datasets = list(dict.fromkeys(trial.dataset for trial, _ in trials))
        return StudyPlan(datasets, trials, published, outputs)

    def _plan_trial(self, trial: Trial) -> dict[str, str]:
        table = self._plan_table(trial.dataset)
        # Seeds come from names, not from settings, so that runs which differ in one setting share
        # their random numbers, and no seed depends on code or on the order of jobs.
        stream = [self.config.seed, trial.dataset, trial.plan.model_dump()]
        files = {"table": table}

        def add(pattern: str, script: str, call: Call, unused: tuple[str, ...] = ()) -> str:
            cls = pkgutil.resolve_name(call.path)
            settings: dict[str, Any] = {**call.model_dump(), **files}
            settings["seed"] = int(digest([stream, cls.__name__]), 16)
            if "splits" in files:
                settings["nominal"] = trial.nominal
            code = self._code(script, call.path, unused)
            key = f"{cls.__name__}-{digest([settings, code])}"
            path = pattern.format(dataset=trial.dataset, key=key)
            compiled = self._plan_compile(call.path, unused)
            self.jobs[path] = Job(path, json.dumps(settings), tuple(files.values()), compiled)
            return path

        files["splits"] = add(layout.SPLITS, "splits", trial.plan)
        unused = _DEFAULT_PARTITIONERS if "partitioner" in trial.stages else ()
        if stage := trial.stages.get("partitioner"):
            call = Call(path=stage.path, params=stage.params)
            files["partitions"] = add(layout.PARTITIONS, "partition", call)
        if stage := trial.stages.get("selector"):
            call = Call(path=stage.path, params=stage.params)
            files["selection"] = add(layout.SELECTION, "select_columns", call, unused)
        files["evaluation"] = add(layout.EVALUATION, "evaluate", trial.stages["model"], unused)
        return files

    def _plan_table(self, dataset: str) -> str:
        entry = self.config.datasets[dataset]
        # All copies give one table, so only the first says what it holds, and sources do not.
        content = [[file.sha256 for file in entry.files.values()], entry.reader.model_dump()]
        key = f"{dataset}-{digest([content, self._code('table')])}"
        path = layout.TABLE.format(dataset=dataset, key=key)
        self.jobs[path] = Job(path, json.dumps({"dataset": dataset, "copies": entry.copies}))
        return path

    def _plan_compile(self, estimator: str, unused: tuple[str, ...]) -> tuple[str, ...]:
        cls = pkgutil.resolve_name(estimator)
        if not cls.__module__.startswith("softcut."):
            return ()
        code = digest([module_fingerprint(cls.__module__, unused), library_versions()])
        key = f"{cls.__name__}-{code}"
        path = layout.COMPILED.format(key=key)
        self.jobs[path] = Job(path, json.dumps({"path": estimator}))
        return (path,)

    def _code(self, script: str, target: str | None = None, unused: tuple[str, ...] = ()) -> str:
        parts = [script_fingerprint(self.root / "scripts" / f"{script}.py")]
        if target is not None:
            defined = inspect.unwrap(pkgutil.resolve_name(target))
            parts.append(module_fingerprint(defined.__module__, unused))
        return digest(parts)

    def _make_orders(self, name: str, missing: tuple[str, ...]) -> dict[str, Job]:
        study, planned, orders = self.config.studies[name], self.studies[name], {}

        def add(order: str, settings: dict[str, Any], inputs: list[str], *code: str) -> None:
            key = f"order-{digest([json.dumps(settings), code])}"
            path = layout.ORDER.format(study=name, name=order, key=key)
            orders[order] = Job(path, json.dumps(settings), tuple(dict.fromkeys(inputs)))

        ran = [(trial, files) for trial, files in planned.trials if trial.dataset not in missing]
        needed = [files[kind] for _, files in ran for kind in ("splits", "evaluation")]
        add("scores", self._describe(planned, missing), needed, self._code("scores"))
        scores, summary, tests = (
            path.format(study=name) for path in (layout.SCORES, layout.SUMMARY, layout.TESTS)
        )
        files = {"scores": scores, "summary": summary}
        settings: dict[str, Any] = {**files, "comparisons": study.comparisons}
        add("tests", settings, [scores, summary], self._code("significance"))

        drawn_with = importlib.metadata.version("matplotlib")
        files |= {"tests": tests}
        for kind, calls in ("table", study.tables), ("figure", study.figures):
            for each, call in calls.items():
                settings = {**call.model_dump(), **files, "published": planned.published}
                code = self._code(f"report_{kind}", call.path)
                add(f"{kind}_{each}", settings, list(files.values()), code, drawn_with)
        return orders

    def _describe(self, study: StudyPlan, missing: tuple[str, ...]) -> dict[str, Any]:
        """What a study ran, for its study.json."""
        datasets = {}
        for name in study.datasets:
            entry = self.config.datasets[name]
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
                "nominal": trial.nominal,
                "plan": trial.plan.model_dump(),
                **{stage: estimator.model_dump() for stage, estimator in trial.stages.items()},
                "files": None if trial.dataset in missing else files,
            }
            for trial, files in study.trials
        ]
        versions = library_versions()
        return {
            "seed": self.config.seed,
            "versions": versions,
            "datasets": datasets,
            "trials": trials,
        }
