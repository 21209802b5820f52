"""The settings of each rule's jobs. Snakemake redoes a job when they change."""

import importlib.metadata
import inspect
import json
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from softcut.study import paths
from softcut.study.config.claims import read_papers, read_published, read_yaml
from softcut.study.config.schema import Call, Config
from softcut.study.config.trials import Trial, study_trials
from softcut.study.files import file_sha256
from softcut.study.importing import accepts, resolve
from softcut.study.jobs.datasets import Datasets
from softcut.study.jobs.fingerprint import fingerprint, library_versions
from softcut.study.jobs.fits import fits_by_rule, kernel_package, seeded

Settings = dict[str, Any]


class Jobs:
    """`root` is the folder of the Snakefile. `depends_on` holds hashes, and is no argument."""

    def __init__(self, config: Config, root: Path) -> None:
        self.config, self._root, self._papers = config, root, read_papers(config, root)
        self.trials = {study: study_trials(config, study) for study in config.studies}
        self.datasets = Datasets(config, self.datasets_of(None))
        self._sources = {
            study: {**paths.results_of(study), "published": read_published(config, root, study)}
            for study in config.studies
        }
        self._fits = cache(lambda s, d: fits_by_rule(config, config.studies[s], self._on(s, d)))

    def datasets_of(self, study: str | None) -> list[str]:
        """None stands for all studies."""
        studies = [study] if study else self.trials
        return list(dict.fromkeys(trial.dataset for name in studies for trial in self.trials[name]))

    def _on(self, study: str, dataset: str) -> list[Trial]:
        return [trial for trial in self.trials[study] if trial.dataset == dataset]

    def splits(self, study: str, dataset: str) -> Settings:
        trial = self._on(study, dataset)[0]
        return seeded(self.config, trial, trial.plan) | {"depends_on": fingerprint(trial.plan.path)}

    def fits(self, rule: str, study: str, dataset: str) -> Settings:
        return {
            "fits": self._fits(study, dataset).get(rule, []),
            "cache": paths.CACHE.format(rule=rule, dataset=dataset),
            "keep_going": self.config.studies[study].keep_going,
        }

    def packages(self, rule: str, study: str, dataset: str) -> list[str]:
        classes = {fit["settings"]["path"] for fit in self._fits(study, dataset).get(rule, [])}
        return sorted(set(filter(None, map(kernel_package, classes))))

    def compile(self, package: str) -> Settings:
        variants = set()
        for trial in chain(*self.trials.values()):
            for call in trial.stages.values():
                if kernel_package(call.path) == package:
                    handed = "partitioner" in trial.stages and accepts(call.path, "partitioner")
                    variants.add((call.path, json.dumps(call.params), handed))
        return {"variants": [(path, json.loads(p), handed) for path, p, handed in sorted(variants)]}

    def kernel_code(self, package: str) -> list[str]:
        """New settings seldom lead to other kernels, so only new code is compiled ahead."""
        classes = {path for path, *_ in self.compile(package)["variants"]}
        return sorted({fingerprint(path, ("default_partitioner",)) for path in classes})

    def scores(self, study: str) -> Settings:
        datasets = {name: self.datasets.describe(name) for name in self.datasets_of(study)}
        own = "dataset", "method", "swept", "varied", "nominal"
        trials = [
            {key: getattr(trial, key) for key in own}
            | {role: _in_full(call) for role, call in {"plan": trial.plan, **trial.stages}.items()}
            | {"estimators": trial.listed}
            for trial in self.trials[study]
        ]
        seed, versions = self.config.seed, library_versions()
        return {"seed": seed, "versions": versions, "datasets": datasets, "trials": trials}

    def significance(self, study: str) -> Settings:
        return {"comparisons": self.config.studies[study].comparisons}

    def drawings(self, study: str, kind: str) -> Settings:
        calls = self.config.studies[study].model_dump(include={kind})[kind]
        code = [fingerprint(call["path"]) for call in calls.values()]
        code += [importlib.metadata.version("matplotlib")] if kind == "figures" else []
        return {"study": study, "calls": calls, "sources": self._sources[study], "depends_on": code}

    def claims(self) -> Settings:
        claims = {name: paper.model_dump()["claims"] for name, paper in self._papers.items()}
        code = [fingerprint(claim["rule"]["path"]) for each in claims.values() for claim in each]
        return {"sources": self._sources, "claims": claims, "depends_on": code}

    def report(self) -> Settings:
        papers = {name: each.model_dump(exclude={"claims"}) for name, each in self._papers.items()}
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


def _in_full(call: Call) -> Settings:
    """With the plain defaults spelled out."""
    return call.model_dump() | {"params": _defaults(resolve(call.path)) | call.params}


@cache
def _defaults(cls: type) -> Settings:
    parameters = inspect.signature(cls).parameters.values()
    return {p.name: p.default for p in parameters if isinstance(p.default, int | float | str)}
