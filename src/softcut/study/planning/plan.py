"""The jobs that a config asks for.

A task fits one estimator on every split of a dataset. Its file is named after a hash of its
settings, its code and the names of its inputs. So equal work is shared between methods and studies,
and a change makes new files for just the tasks that it reaches. Starting Python costs more than
most tasks, so a study's tasks run in batches: one for each stage and dataset.
"""

from itertools import chain
from pathlib import Path
from typing import Any

import yaml

from softcut.partition._partitioner import Partitioner
from softcut.study import layout
from softcut.study.importing import resolve
from softcut.study.planning.claims import read_papers
from softcut.study.planning.config import ConfigError
from softcut.study.planning.datasets import table_job
from softcut.study.planning.fingerprint import digest
from softcut.study.planning.jobs import Job, StudyPlan, job_code
from softcut.study.planning.kernels import compile_jobs, subpackage
from softcut.study.planning.orders import make_orders, make_report_orders
from softcut.study.planning.schema import Call, Config, PublicDataset, Study
from softcut.study.planning.trials import Trial, study_trials
from softcut.study.planning.yaml_files import read_yaml

# For each stage: the name of its file in a trial, its script, and the path of a task.
_STAGES = {
    "partitioner": ("partitions", "partition", layout.PARTITIONS),
    "selector": ("selection", "select_columns", layout.SELECTION),
    "model": ("evaluation", "evaluate", layout.EVALUATION),
}
# Only multiway trees that are handed no partition build this default one.
_DEFAULT_PARTITIONERS = ("softcut.forest._default",)
_LIBRARIES = ("softcut.", "sklearn.")
# A study is a target and a folder, so it cannot share its name with a rule or another folder.
_RESERVED_NAMES = {"all", "cache", "downloads", "download", "table", "splits", "compile", "order"}
_RESERVED_NAMES |= {"fuzzify", "discretize", "select", "evaluate", "scores", "significance"}
_RESERVED_NAMES |= {"tables", "figures", "claims", "report", "logs"}

_Group = list[tuple[Trial, dict[str, str]]]


class Plan:
    """`root` is the folder of the Snakefile."""

    def __init__(self, config: Config, root: Path) -> None:
        self.config, self.root = config, root
        self.papers = read_papers(config, root)
        self.tasks: dict[str, Job] = {}
        self.jobs: dict[str, Job] = {}
        trials = {name: study_trials(config, name) for name in config.studies}
        self._compiled = compile_jobs(trial for each in trials.values() for trial in each)
        self.jobs |= {job.path: job for job in self._compiled.values()}
        listed = dict.fromkeys(trial.dataset for each in trials.values() for trial in each)
        self.tables = {dataset: table_job(config, root, dataset) for dataset in listed}
        self.jobs |= {job.path: job for job in self.tables.values()}
        self.studies = {name: self._plan_study(name, each) for name, each in trials.items()}
        self._orders: dict[tuple[str, tuple[str, ...]], dict[str, Job]] = {}

    def download_settings(self, dataset: str) -> dict[str, Any]:
        entry = self.config.datasets[dataset]
        copies = entry.copies if isinstance(entry, PublicDataset) else []
        options = self.config.model_dump(include={"sources", "strict"})
        return {"dataset": dataset, "copies": copies, **options}

    def orders(self, study: str, missing: tuple[str, ...]) -> dict[str, Job]:
        if (study, missing) not in self._orders:
            made = make_orders(self.config, self.root, study, self.studies[study], missing)
            self._orders[study, missing] = made
        return self._orders[study, missing]

    def report_orders(self, missing: dict[str, tuple[str, ...]]) -> dict[str, Job]:
        """For the files that draw on all studies. `missing` has each one's missing datasets."""
        key = "all", tuple(chain(*missing.values()))
        if key not in self._orders:
            orders = {name: self.orders(name, missing[name]) for name in self.studies}
            made = make_report_orders(self.config, self.root, self.papers, self.studies, orders)
            self._orders[key] = made
        return self._orders[key]

    def _plan_study(self, name: str, listed: list[Trial]) -> StudyPlan:
        study = self.config.studies[name]
        if name in _RESERVED_NAMES:
            raise ConfigError(f"studies.{name}", "this name is taken by the workflow.")
        try:
            source = study.published
            published = read_yaml(self.root / source) if source else {}
        except (OSError, yaml.YAMLError) as error:
            raise ConfigError(f"studies.{name}.published", f"cannot read it: {error}") from None

        trials = [(trial, self._plan_trial(trial)) for trial in listed]
        groups: dict[tuple[str, str], _Group] = {}
        for trial, files in trials:
            groups.setdefault((trial.dataset, _batch_name(study, trial)), []).append((trial, files))
        needs: dict[str, list[str]] = {}
        records: dict[str, str] = {}
        for (dataset, batch), group in groups.items():
            last = self._plan_batches(study, batch, group)
            needs.setdefault(dataset, [group[0][1]["splits"]]).append(last)
            records |= {files["evaluation"]: last for _, files in group}

        outputs = [path.format(study=name) for path in (layout.SCORES, layout.TESTS)]
        drawn = (layout.REPORT_TABLE, study.tables), (layout.REPORT_FIGURE, study.figures)
        for patterns, names in drawn:
            outputs += [path.format(study=name, name=each) for each in names for path in patterns]
        return StudyPlan(list(needs), trials, records, needs, published, outputs)

    def _plan_trial(self, trial: Trial) -> dict[str, str]:
        # Seeds come from names, not from settings, so that runs which differ in one setting share
        # their random numbers, and no seed depends on code or on the order of jobs.
        stream = [self.config.seed, trial.dataset, trial.plan.model_dump()]
        files = {"table": self.tables[trial.dataset].path}

        def task(pattern: str, script: str, call: Call, **more: Any) -> Job:
            name = resolve(call.path).__name__
            needs_default = call.params.get("splits") == "multiway" and "partitions" not in files
            unused = () if needs_default else _DEFAULT_PARTITIONERS
            seed = int(digest([stream, name]), 16)
            settings = {"path": call.path, "params": call.params, "seed": seed, **files, **more}
            key = f"{name}-{digest([settings, job_code(self.root, script, call.path, unused)])}"
            path = pattern.format(dataset=trial.dataset, key=key)
            kernels = subpackage(call.path)
            compiled = (self._compiled[kernels].path,) if kernels else ()
            return Job(path, settings, tuple(files.values()), compiled)

        splits = task(layout.SPLITS, "splits", trial.plan)
        self.jobs[splits.path], files["splits"] = splits, splits.path
        for stage, estimator in trial.stages.items():
            name, script, pattern = _STAGES[stage]
            more = (
                estimator.model_dump(exclude={"path", "params", "title"})
                if stage == "model"
                else {}
            )
            planned = task(pattern, script, estimator, nominal=trial.nominal, **more)
            self.tasks[planned.path], files[name] = planned, planned.path
        return files

    def _plan_batches(self, study: Study, name: str, group: _Group) -> str:
        """Chain a batch for each stage that these trials have, and return the last."""
        first, first_files = group[0]
        earlier: list[str] = []
        for stage, (file, _, _) in _STAGES.items():
            # Tasks that read the same partitions run one after another.
            users = [(trial, files) for trial, files in group if file in files]
            users.sort(key=lambda user: (user[1].get("partitions", ""), user[1][file]))
            batches: dict[str, dict[str, Trial]] = {}
            for trial, files in users:
                batches.setdefault(_batch_pattern(stage, trial), {})[files[file]] = trial
            inputs = first_files["table"], first_files["splits"], *earlier
            before = list(earlier)
            for pattern, tasks in sorted(batches.items()):
                budgets = {
                    path: study.budgets[trial.used[stage]].model_dump(exclude_none=True)
                    for path, trial in tasks.items()
                    if trial.used[stage] in study.budgets
                }
                rules = {"earlier": before, "budgets": budgets, "keep_going": study.keep_going}
                settings = {"tasks": {path: self.tasks[path].settings for path in tasks}, **rules}
                compiled = {each for path in tasks for each in self.tasks[path].prerequisites}
                key = f"{name}-{digest([list(tasks), rules])}"
                path = pattern.format(dataset=first.dataset, key=key)
                self.jobs[path] = Job(path, settings, inputs, tuple(sorted(compiled)), tuple(tasks))
                earlier.append(path)
        return earlier[-1]


def _batch_name(study: Study, trial: Trial) -> str:
    """A user's estimator has jobs of its own, so that editing it starts no others."""
    apart = [
        resolve(call.path).__name__
        for stage, call in trial.stages.items()
        if trial.used[stage] in study.own_jobs or not call.path.startswith(_LIBRARIES)
    ]
    return "_".join(apart) or "shared"


def _batch_pattern(stage: str, trial: Trial) -> str:
    if stage != "partitioner":
        return layout.SELECTION_BATCH if stage == "selector" else layout.EVALUATION_BATCH
    call = trial.stages[stage]
    instance = resolve(call.path)(**call.params)
    is_fuzzy = isinstance(instance, Partitioner) and instance._is_fuzzy()
    return layout.FUZZY_BATCH if is_fuzzy else layout.CRISP_BATCH
