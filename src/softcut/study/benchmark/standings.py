"""Which methods can be ranked on which datasets, and their figures there."""

from collections import Counter
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from softcut.study.results import Results, Row
from softcut.study.statistics import holm, rank_methods, wilcoxon_exact

PLAIN = "Models without preprocessing"
_TIMES = "partition_seconds", "selection_seconds", "fit_seconds"


class Standings:
    """Ranks on the datasets that most methods finished, the methods that finished all of those.

    `every_method` keeps instead to the datasets that all methods finished.
    """

    def __init__(self, results: Results, *, every_method: bool = False) -> None:
        self.results = results
        ran = results.available(list(results.datasets))
        self.tried = [name for name in ran if not results.datasets[name]["regression"]]
        trials = [trial for trial in results.trials if trial["dataset"] in self.tried]
        self.stages = {trial["method"]: trial["estimators"] for trial in trials}
        self.labels = _labels(trials)
        self.models = {trial["method"]: _model_title(trial) for trial in trials}
        found = {(trial["dataset"], trial["method"]): self._failure(trial) for trial in trials}
        self.failures = {run: reason for run, reason in found.items() if reason}
        self._finished = found.keys() - self.failures.keys()
        needed = len(self.stages) if every_method else len(self.stages) // 2 + 1
        done = Counter(dataset for dataset, _ in self._finished)
        # If no dataset has that many, a short ranking is better than none.
        needed = needed if every_method else min(needed, max(done.values(), default=1))
        self.datasets = [name for name in self.tried if done[name] >= needed]
        self.methods = [
            method
            for method in (self.stages if self.datasets else ())
            if all(self.finished(name, method) for name in self.datasets)
        ]

    def _failure(self, trial: Row) -> str | None:
        if self.results.mean(trial["dataset"], trial["method"], "selection_finished") < 1:
            return "The selector passed its work budget."
        if trial["model"]["first_splits"]:
            return "Its model has first_splits, so it may not have run on every split."
        return trial["failure"]

    def finished(self, dataset: str, method: str) -> bool:
        return (dataset, method) in self._finished

    @property
    def is_single(self) -> bool:
        """On one dataset, its splits take the place of datasets."""
        return len(self.datasets) == 1

    def accuracies(self, methods: list[str]) -> pd.DataFrame:
        """A column for each method, and a row for each dataset or split."""
        if self.is_single:
            columns = {m: pd.Series(self.results.values(self.datasets[0], m)) for m in methods}
            return pd.DataFrame(columns).dropna()
        return pd.DataFrame({m: [self.results.mean(d, m) for d in self.datasets] for m in methods})

    def mean_ranks(self, methods: list[str]) -> pd.Series:
        ranks = rank_methods(self.accuracies(methods)).mean(axis=0) if methods else []
        return pd.Series(ranks, methods, dtype=float).sort_values(kind="stable")

    @cached_property
    def figures(self) -> pd.DataFrame:
        """Each ranked method's means over the datasets, best mean rank first."""
        keys = ["accuracy", "balanced_accuracy", "cuts", "features", "seconds"]
        means = {
            method: np.mean([self._measure(dataset, method) for dataset in self.datasets], axis=0)
            for method in self.methods
        }
        table = pd.DataFrame.from_dict(means, orient="index", columns=keys)
        ranks = self.mean_ranks(self.methods)
        return table.loc[ranks.index].assign(mean_rank=ranks, place=np.arange(len(ranks)) + 1)

    def _measure(self, dataset: str, method: str) -> list[float]:
        def mean(metric: str) -> float:
            return self.results.mean(dataset, method, metric)

        width = self.results.datasets[dataset]["size"]["attributes"]
        return [
            100 * mean("test_accuracy"),
            100 * mean("test_balanced_accuracy"),
            mean("n_cuts"),
            mean("n_selected") if "selector" in self.stages[method] else width,
            np.nansum([mean(metric) for metric in _TIMES]),
        ]

    @cached_property
    def families(self) -> dict[str, list[str]]:
        """The groups that are tested together: the plain models, and each model's methods."""
        groups = {PLAIN: [method for method in self.methods if len(self.stages[method]) == 1]}
        for method in self.methods:
            groups.setdefault(self.models[method], []).append(method)
        return {name: methods for name, methods in groups.items() if len(methods) > 1}

    def plain(self, family: str) -> str | None:
        """The family's model without preprocessing."""
        methods = [] if family == PLAIN else self.families[family]
        return next((method for method in methods if len(self.stages[method]) == 1), None)

    def test(self, pairs: list[tuple[str, str]]) -> list[Row]:
        """Each pair's lead in points and its p, also as adjusted over these pairs."""
        scores = self.accuracies(list({method for pair in pairs for method in pair}))
        rows = []
        for method, rival in pairs:
            leads = (scores[method] - scores[rival]).round(10)
            p = (
                self.results.corrected_p(self.datasets[0], method, rival)
                if self.is_single
                else wilcoxon_exact(leads)[0]
            )
            record = f"{(leads > 0).sum()} / {(leads == 0).sum()} / {(leads < 0).sum()}"
            row = {"method": method, "rival": rival, "lead": 100 * leads.mean(), "record": record}
            rows.append(row | {"p": p})
        adjusted = holm([row["p"] for row in rows])
        return [row | {"p_holm": p} for row, p in zip(rows, adjusted, strict=True)]

    def all_pairs(self, family: str) -> list[Row]:
        return self.test(list(combinations(self.mean_ranks(self.families[family]).index, 2)))

    def against_plain(self, family: str) -> list[Row]:
        plain, order = self.plain(family), self.mean_ranks(self.families[family]).index
        return self.test([(method, plain) for method in order if plain and method != plain])

    def notes(self, *legends: str) -> list[str]:
        """Warnings first, then the legends."""
        notes = self.results.missing_notes(list(self.results.datasets))
        titles = {name: dataset["title"] for name, dataset in self.results.datasets.items()}
        regressions = [n for n, dataset in self.results.datasets.items() if dataset["regression"]]
        unranked = [method for method in self.stages if method not in self.methods]
        for opening, names in (
            ("Only classification is ranked, so not", [titles[name] for name in regressions]),
            (
                "Datasets left out, because too many methods did not finish on them:",
                [titles[name] for name in self.tried if name not in self.datasets],
            ),
            (
                "Not ranked, because they did not finish on every ranked dataset:",
                [self.labels[method] for method in unranked],
            ),
        ):
            notes += [f"{opening} {', '.join(names)}."] if names else []
        is_marked = any("†" in label for label in self.labels.values())
        return [*notes, *legends, *(["† A reconstruction, in whole or in part."] * is_marked)]


def _model_title(trial: Row) -> str:
    """Each swept setting of a model makes another model."""
    swept = [f"{k}={v}" for k, v in trial["swept"].items() if k in trial["model"]["params"]]
    return ", ".join([trial["model"]["title"] or trial["estimators"]["model"], *swept])


def _labels(trials: list[Row]) -> dict[str, str]:
    """The titles of a method's stages, and its name too where that is not enough."""
    labels = {
        trial["method"]: " → ".join(
            trial[stage]["title"] or name for stage, name in trial["estimators"].items()
        )
        for trial in trials
    }
    taken = list(labels.values())
    return {m: f"{m}: {label}" if taken.count(label) > 1 else label for m, label in labels.items()}
