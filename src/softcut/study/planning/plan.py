"""The jobs that a config asks for.

A task fits one estimator on every split of a dataset. Its file is named after a hash of its
settings, its code and the names of its inputs. So equal work is shared between methods and studies,
and a change makes new files for just the tasks that it reaches. Starting Python costs more than
most tasks, so a study's tasks run in batches: one for each stage, dataset and kind of partitioner.
"""

import pkgutil
from pathlib import Path
from typing import Any

import yaml

from softcut.study import layout
from softcut.study.planning.config import ConfigError
from softcut.study.planning.fingerprint import digest, library_versions, module_fingerprint
from softcut.study.planning.jobs import Job, StudyPlan, job_code
from softcut.study.planning.orders import make_orders
from softcut.study.planning.schema import Call, Config
from softcut.study.planning.trials import Trial, study_trials

# For each stage: the name of its file in a trial, its script, and the paths of a task and a batch.
_STAGES = {
    "partitioner": ("partitions", "partition", layout.PARTITIONS, layout.PARTITION_BATCH),
    "selector": ("selection", "select_columns", layout.SELECTION, layout.SELECTION_BATCH),
    "model": ("evaluation", "evaluate", layout.EVALUATION, layout.EVALUATION_BATCH),
}
# A model that is handed a partition never builds its default one.
_DEFAULT_PARTITIONERS = ("softcut.forest._default",)
# A study is a target and a folder, so it cannot share its name with a rule or another folder.
_RESERVED_NAMES = {"all", "cache", "downloads", "download", "table", "splits", "compile", "order"}
_RESERVED_NAMES |= {"partition", "select", "evaluate", "scores", "significance"}
_RESERVED_NAMES |= {"report_table", "report_figure"}


class Plan:
    """`root` is the folder of the Snakefile."""

    def __init__(self, config: Config, root: Path) -> None:
        self.config, self.root = config, root
        self.tasks: dict[str, Job] = {}
        self.jobs: dict[str, Job] = {}
        self.studies = {name: self._plan_study(name) for name in config.studies}
        self._orders: dict[tuple[str, tuple[str, ...]], dict[str, Job]] = {}

    def download_settings(self, dataset: str) -> dict[str, Any]:
        copies = self.config.datasets[dataset].copies
        options = self.config.model_dump(include={"sources", "strict"})
        return {"dataset": dataset, "copies": copies, **options}

    def orders(self, study: str, missing: tuple[str, ...]) -> dict[str, Job]:
        if (study, missing) not in self._orders:
            made = make_orders(self.config, self.root, study, self.studies[study], missing)
            self._orders[study, missing] = made
        return self._orders[study, missing]

    def _plan_study(self, name: str) -> StudyPlan:
        study = self.config.studies[name]
        if name in _RESERVED_NAMES:
            raise ConfigError(f"studies.{name}", "this name is taken by the workflow.")
        try:
            source = study.published
            published = yaml.safe_load((self.root / source).read_bytes()) if source else {}
        except (OSError, yaml.YAMLError) as error:
            raise ConfigError(f"studies.{name}.published", f"cannot read it: {error}") from None

        trials = [(trial, self._plan_trial(trial)) for trial in study_trials(self.config, name)]
        groups: dict[tuple[str, str], list[dict[str, str]]] = {}
        for trial, files in trials:
            partitioner = trial.stages.get("partitioner")
            kind = pkgutil.resolve_name(partitioner.path).__name__ if partitioner else "raw"
            groups.setdefault((trial.dataset, kind), []).append(files)
        needs: dict[str, list[str]] = {}
        for (dataset, kind), group in groups.items():
            needs.setdefault(dataset, [group[0]["splits"]])
            needs[dataset].append(self._plan_batches(dataset, kind, group))

        outputs = [path.format(study=name) for path in (layout.SCORES, layout.TESTS)]
        drawn = (layout.REPORT_TABLE, study.tables), (layout.REPORT_FIGURE, study.figures)
        for patterns, names in drawn:
            outputs += [path.format(study=name, name=each) for each in names for path in patterns]
        return StudyPlan(list(needs), trials, needs, published, outputs)

    def _plan_trial(self, trial: Trial) -> dict[str, str]:
        # Seeds come from names, not from settings, so that runs which differ in one setting share
        # their random numbers, and no seed depends on code or on the order of jobs.
        stream = [self.config.seed, trial.dataset, trial.plan.model_dump()]
        files = {"table": self._plan_table(trial.dataset)}

        def task(pattern: str, script: str, call: Call, **more: Any) -> Job:
            name = pkgutil.resolve_name(call.path).__name__
            unused = _DEFAULT_PARTITIONERS if "partitions" in files else ()
            seed = int(digest([stream, name]), 16)
            settings = {"path": call.path, "params": call.params, "seed": seed, **files, **more}
            key = f"{name}-{digest([settings, job_code(self.root, script, call.path, unused)])}"
            path = pattern.format(dataset=trial.dataset, key=key)
            return Job(path, settings, tuple(files.values()), self._plan_compile(call.path, unused))

        splits = task(layout.SPLITS, "splits", trial.plan)
        self.jobs[splits.path], files["splits"] = splits, splits.path
        for stage, estimator in trial.stages.items():
            name, script, pattern, _ = _STAGES[stage]
            more = estimator.model_dump(exclude={"path", "params"}) if stage == "model" else {}
            planned = task(pattern, script, estimator, nominal=trial.nominal, **more)
            self.tasks[planned.path], files[name] = planned, planned.path
        return files

    def _plan_batches(self, dataset: str, kind: str, group: list[dict[str, str]]) -> str:
        """Chain a batch for each stage that these trials have, and return the last."""
        inputs = [group[0]["table"], group[0]["splits"]]
        for name, _, _, pattern in _STAGES.values():
            paths = sorted({files[name] for files in group if name in files})
            if paths:
                tasks = {path: self.tasks[path].settings for path in paths}
                compiled = {each for path in paths for each in self.tasks[path].prerequisites}
                path = pattern.format(dataset=dataset, key=f"{kind}-{digest(paths)}")
                waits_for = tuple(inputs), tuple(sorted(compiled))
                self.jobs[path] = Job(path, {"tasks": tasks}, *waits_for, tasks=tuple(paths))
                inputs.append(path)
        return inputs[-1]

    def _plan_table(self, dataset: str) -> str:
        entry = self.config.datasets[dataset]
        # All copies give one table, so only the first says what it holds, and sources do not.
        content = [[file.sha256 for file in entry.files.values()], entry.reader.model_dump()]
        key = f"{dataset}-{digest([content, job_code(self.root, 'table')])}"
        path = layout.TABLE.format(dataset=dataset, key=key)
        self.jobs[path] = Job(path, {"dataset": dataset, "copies": entry.copies})
        return path

    def _plan_compile(self, estimator: str, unused: tuple[str, ...]) -> tuple[str, ...]:
        cls = pkgutil.resolve_name(estimator)
        if not cls.__module__.startswith("softcut."):
            return ()
        code = digest([module_fingerprint(cls.__module__, unused), library_versions()])
        path = layout.COMPILED.format(key=f"{cls.__name__}-{code}")
        self.jobs[path] = Job(path, {"path": estimator})
        return (path,)
