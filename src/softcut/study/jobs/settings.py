"""The settings of each rule's jobs. Snakemake redoes a job when they change."""

import importlib.metadata
import inspect
import json
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from softcut.study import paths
from softcut.study.config.claims import read_papers
from softcut.study.config.errors import blaming
from softcut.study.config.named_files import read_published, read_yaml
from softcut.study.config.schema import Config
from softcut.study.config.section import Call
from softcut.study.config.trials import Trial, left_out, study_trials
from softcut.study.data.table_file import load_table, read_description
from softcut.study.files import JobError, file_sha256
from softcut.study.importing import accepts, resolve
from softcut.study.jobs.datasets import Datasets
from softcut.study.jobs.fingerprint import fingerprint, library_versions
from softcut.study.jobs.fits import fits_by_rule, kernel_package, recipe, seeded
from softcut.study.metrics.scorers import check_metric
from softcut.study.readings.trials import readings_alone, sample_readings
from softcut.study.stages.splits import draw_splits

Settings = dict[str, Any]
_PLAN = "path", "params", "seed"


class Jobs:
    """`root` is the folder of the Snakefile. `depends_on` holds hashes, and is no argument."""

    def __init__(self, config: Config, root: Path) -> None:
        self._planned = {study: study_trials(config, study) for study in config.studies}
        self.readings = {
            study: sample_readings(config, root, study, trials)
            for study, trials in self._planned.items()
        }
        if config.readings.alone:
            config = readings_alone(config, self.readings)
        self.config, self._root, self._papers = config, root, read_papers(config, root)
        # Those of the studies' blocks. The readings have their own.
        self.trials = {s: [] if config.readings.alone else self._planned[s] for s in config.studies}
        self._every = {s: [*own, *self.readings[s].trials] for s, own in self.trials.items()}
        self.datasets = Datasets(config, self.datasets_of(None))
        self._sources = {
            study: {**paths.results_of(study), "published": read_published(config, root, study)}
            for study in config.studies
        }
        self._fits = cache(lambda s, d: fits_by_rule(config, config.studies[s], self._on(s, d)))
        self.compile = cache(self._compile)
        # Read once, before the job runs, so that Snakemake records the value that it started with.
        self._last_failure = cache(lambda path: file_sha256(path) if Path(path).exists() else None)

    def try_own_files(self) -> None:
        """A file that cannot be read, split or scored stops the run now, and not in a job."""
        for name, table in self.datasets.own_tables():
            X, y = load_table(table, [])
            for study in (s for s in self.trials if self._on(s, name)):
                plan = {k: v for k, v in self.splits(study, name).items() if k in _PLAN}
                with blaming(f"datasets.{name}", JobError):
                    draw_splits(X, y, read_description(table), **plan)
                with blaming(f"studies.{study}.metric", ValueError, prefix=f"for {name}, "):
                    check_metric(self._on(study, name)[0].metric, y)

    def datasets_of(self, study: str | None) -> list[str]:
        """None stands for all studies."""
        studies = [study] if study else self.trials
        return list(dict.fromkeys(trial.dataset for name in studies for trial in self._every[name]))

    def _on(self, study: str, dataset: str) -> list[Trial]:
        return [trial for trial in self._every[study] if trial.dataset == dataset]

    def splits(self, study: str, dataset: str) -> Settings:
        trials = *self._planned[study], *self.readings[study].trials
        by_reading = {trial.reading: trial for trial in trials[::-1] if trial.dataset == dataset}
        plans = {name: seeded(self.config, t, t.plan) for name, t in sorted(by_reading.items())}
        code, own = [fingerprint(plan["path"]) for plan in plans.values()], plans.pop("")
        for plan in plans.values():
            del plan["nominal"]
        return own | {"readings": plans, "depends_on": code}

    def fits(self, rule: str, study: str, dataset: str) -> Settings:
        retry = paths.RETRY.format(study=study, rule=rule, dataset=dataset)
        return {
            "fits": self._fits(study, dataset).get(rule, []),
            "cache": paths.CACHE.format(rule=rule, dataset=dataset),
            "keep_going": self.config.studies[study].keep_going,
            "time_limit": self.config.studies[study].time_limit,
            "retry": {"file": retry, "sha256": self._last_failure(retry)},
        }

    def packages(self, rule: str, study: str, dataset: str) -> list[str]:
        classes = {fit["settings"]["path"] for fit in self._fits(study, dataset).get(rule, [])}
        for trial in self._on(study, dataset) if rule == "evaluate" else ():
            classes |= {call.path for call in trial.stages.values() if trial.is_tuned}
        return sorted(set(filter(None, map(kernel_package, classes))))

    def _compile(self, package: str) -> Settings:
        variants = set()
        for trial in chain(*self._every.values()):
            for call in trial.stages.values():
                if kernel_package(call.path) == package:
                    handed = "partitioner" in trial.stages and accepts(call.path, "partitioner")
                    variants.add((call.path, json.dumps(call.params), handed))
        listed = [(path, json.loads(params), handed) for path, params, handed in sorted(variants)]
        return {"variants": listed, "grouped": self.datasets.may_have_groups}

    def kernel_code(self, package: str) -> list[str]:
        """New settings seldom lead to other kernels, so only new code is compiled ahead."""
        classes = {path for path, *_ in self.compile(package)["variants"]}
        return sorted({fingerprint(path, ("default_partitioner",)) for path in classes})

    def scores(self, study: str) -> Settings:
        datasets = {name: self.datasets.describe(name) for name in self.datasets_of(study)}
        entry, sample, trials = self.config.studies[study], self.readings[study], []
        for trial in self._every[study]:
            datasets[trial.dataset]["metric"] = trial.metric
        for name, titles in left_out(self.config, study).items():
            needs = "classes" if datasets[name]["regression"] else "a quantity"
            note = f"Left out, since they need {needs} as the target: {', '.join(titles)}."
            datasets[name] |= {"left_out": titles, "notes": [note]}
        for trial in self.trials[study]:
            rebuilt = {"recipe": recipe(self.config, entry, trial)} if entry.is_ranking else {}
            trials.append(_described(trial) | rebuilt)
        readings = sample.described and sample.described | {
            "trials": list(map(_described, sample.trials))
        }
        run = {"seed": self.config.seed, "versions": library_versions(), "datasets": datasets}
        return run | {"trials": trials, "readings": readings, "control": entry.control}

    def significance(self, study: str) -> Settings:
        entry, paper = self.config.studies[study], self._papers.get(study)
        claims = paper.resolved_claims() if paper else []
        drawn = {
            f"{kind}/{name}" for kind in ("tables", "figures") for name in getattr(entry, kind)
        }
        for claim in claims:
            claim["evidence"] = [each for each in claim["evidence"] if each in drawn]
        return {
            "comparisons": entry.comparisons,
            "claims": claims,
            "published": self._sources[study]["published"],
            "depends_on": [fingerprint(claim["rule"]) for claim in claims if claim["rule"]],
        }

    def drawings(self, study: str, kind: str) -> Settings:
        calls = self.config.studies[study].model_dump(include={kind})[kind]
        code = [fingerprint(call["path"]) for call in calls.values()]
        code += [importlib.metadata.version("matplotlib")] if kind == "figures" else []
        return {"study": study, "calls": calls, "sources": self._sources[study], "depends_on": code}

    def claims(self) -> Settings:
        return {"papers": {name: self._sources[name]["verdicts"] for name in self._papers}}

    def report(self) -> Settings:
        hidden = {"claims", "rules", "shared"}
        papers = {name: each.model_dump(exclude=hidden) for name, each in self._papers.items()}
        studies = {
            name: study.model_dump(include={"title", "tables", "advice"})
            | {"figures": list(study.figures), "sources": self._sources[name]}
            | {"paper": papers.get(name)}
            for name, study in self.config.studies.items()
        }
        shown = self.config.model_dump(exclude_defaults=True)
        shown["datasets"] = {name: shown["datasets"][name] for name in self.datasets_of(None)}
        templates = sorted((Path(__file__).parents[1] / "report" / "templates").iterdir())
        code = [fingerprint(s.advice.path) for s in self.config.studies.values() if s.advice]
        code += map(file_sha256, templates)
        changed = self.config.changes_from(read_yaml(self._root / "config.yaml"))
        return {"studies": studies, "config": shown, "changed": changed, "depends_on": code}


def _described(trial: Trial) -> Settings:
    """Its entry in study.json."""
    own = ["dataset", "method", "swept", "nominal"]
    own += ["key", "reading", "role", "control", "sees_test_rows"] if trial.reading else []
    calls = {role: _in_full(call) for role, call in {"plan": trial.plan, **trial.stages}.items()}
    found = {key: getattr(trial, key) for key in own} | calls | {"estimators": trial.listed}
    if trial.is_tuned:
        stages = ((trial.listed[stage], call) for stage, call in trial.stages.items())
        found["tuned"] = {f"{e}.{name}": v for e, call in stages for name, v in call.tune.items()}
    return found


def _in_full(call: Call) -> Settings:
    """With the plain defaults spelled out."""
    return call.model_dump() | {"params": _defaults(resolve(call.path)) | call.params}


@cache
def _defaults(cls: type) -> Settings:
    parameters = inspect.signature(cls).parameters.values()
    return {p.name: p.default for p in parameters if isinstance(p.default, int | float | str)}
