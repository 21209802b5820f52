"""A finished study, as its tests, tables and figures see it."""

import copy
import csv
from collections.abc import Collection
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from softcut._types import Floats
from softcut.study.files import read_json
from softcut.study.metrics.named import Metric, metric_named
from softcut.study.statistics import corrected_resampled_t

Row = dict[str, Any]
# By dataset and method, then by metric, then by split.
Scores = dict[tuple[str, str], dict[str, dict[int, float]]]


class Results:
    """Reads scores.csv, study.json and the other files given. `published` is the paper's figures.

    Its scores and trials are those of the study's blocks. `readings_of` gives the readings'.
    """

    def __init__(
        self,
        scores: str,
        summary: str,
        tests: str | None = None,
        published: dict[str, Any] | None = None,
        reading_scores: str | None = None,
        verdicts: str | None = None,
    ) -> None:
        described = read_json(summary)
        self.datasets: dict[str, dict[str, Any]] = described["datasets"]
        self.trials: list[dict[str, Any]] = described["trials"]
        self.published = published or {}
        self.seed: int = described["seed"]
        self.versions: dict[str, str] = described["versions"]
        self.control: str | None = described.get("control")
        self.readings: dict[str, Any] = described.get("readings", {})
        self.reading_scores = reading_scores
        self.verdicts: list[Row] = read_json(verdicts) if verdicts else []
        self._scores: Scores = {}
        with Path(scores).open(encoding="utf-8", newline="") as file:
            for dataset, method, split, metric, value in islice(csv.reader(file), 1, None):
                by_split = self._scores.setdefault((dataset, method), {}).setdefault(metric, {})
                by_split[int(split)] = float(value)
        self._tests = _read_csv(tests).set_index(["dataset", "method", "rival"]) if tests else None

    def showing(self, scores: Scores, trials: list[Row], test_to_train: dict[str, float]) -> Self:
        """The same study with other trials, on other splits."""
        other = copy.copy(self)
        other._scores, other.trials, other._tests = scores, trials, None
        other.readings, other.reading_scores, other.verdicts = {}, None, []
        other.datasets = {
            name: entry | {"test_to_train": test_to_train.get(name)}
            for name, entry in self.datasets.items()
        }
        return other

    def values(self, dataset: str, method: str, metric: str = "test_accuracy") -> Floats:
        """A score on each split; empty if the method did not run there."""
        return np.array(list(self.numbered(dataset, method, metric).values()))

    def numbered(self, dataset: str, method: str, metric: str) -> dict[int, float]:
        """The same by the split's number. Some metrics skip splits."""
        return self._scores.get((dataset, method), {}).get(metric, {})

    def has(self, dataset: str, method: str) -> bool:
        return (dataset, method) in self._scores

    def by_split(self, dataset: str, method: str) -> pd.DataFrame:
        """A row for each split, and a column for each metric. Some metrics skip splits."""
        return pd.DataFrame(self._scores.get((dataset, method), {})).sort_index()

    def metric(self, dataset: str) -> Metric:
        """The one that methods are ranked and tested by."""
        entry = self.datasets[dataset]
        return metric_named(entry.get("metric", "rmse" if entry["regression"] else "accuracy"))

    def main_metric(self, dataset: str) -> str:
        return self.metric(dataset).column

    def summary(
        self, dataset: str, method: str, metric: str, scale: float = 1
    ) -> tuple[float, float]:
        """The mean and standard deviation over the splits, or NaN."""
        values = scale * self.values(dataset, method, metric)
        mean = values.mean() if len(values) else np.nan
        return mean, values.std(ddof=1) if len(values) > 1 else np.nan

    def mean(self, dataset: str, method: str, metric: str = "test_accuracy") -> float:
        return self.summary(dataset, method, metric)[0]

    def cell(self, dataset: str, method: str, metric: str, key: str, scale: float = 1) -> Row:
        """The mean and standard deviation, as a table's row holds them."""
        figures = self.summary(dataset, method, metric, scale)
        return dict(zip((key, f"{key}_sd"), figures, strict=True))

    def percent(
        self, dataset: str, method: str, metric: str = "test_accuracy"
    ) -> tuple[float, float]:
        return self.summary(dataset, method, metric, 100)

    def paper(self, dataset: str) -> Row:
        """What the paper gives for a dataset; empty if it does not have it."""
        return self.published.get("datasets", {}).get(dataset, {})

    def named(self, dataset: str) -> Row:
        """The cells that open a dataset's row in a table."""
        entry = self.datasets[dataset]
        suffix = (
            "" if entry["available"] else " (not available)" if entry["optional"] else " (missing)"
        )
        return {"dataset": dataset, "title": entry["title"] + suffix}

    def datasets_of(self, methods: Collection[str]) -> list[str]:
        """The datasets on which any of these methods is planned, missing ones included."""
        planned = {trial["dataset"] for trial in self.trials if trial["method"] in methods}
        return [name for name in self.datasets if name in planned]

    def available(self, datasets: list[str]) -> list[str]:
        return [name for name in datasets if self.datasets[name]["available"]]

    def comparable(self, datasets: list[str]) -> list[str]:
        """Those that both we and the paper have results for."""
        return [name for name in self.available(datasets) if self.paper(name)]

    def paired(self, dataset: str, method: str, rival: str, metric: str) -> Floats:
        """A row for each of the two, and a column for each split that both have."""
        both = [self.numbered(dataset, name, metric) for name in (method, rival)]
        shared = [split for split in both[0] if split in both[1]]
        return np.array([[scores[split] for split in shared] for scores in both])

    def differences(self, dataset: str, method: str, rival: str) -> Floats:
        """How much better the method is than its rival, on each split that both have."""
        metric = self.metric(dataset)
        ours, theirs = self.paired(dataset, method, rival, metric.column)
        return metric.sign * (ours - theirs)

    def corrected_p(self, dataset: str, method: str, rival: str) -> float:
        differences = self.differences(dataset, method, rival)
        return corrected_resampled_t(differences, self.datasets[dataset]["test_to_train"])

    def tests(self, dataset: str, method: str, rival: str) -> dict[str, float]:
        """A row of tests.csv; empty if the pair was not tested."""
        if self._tests is None or (dataset, method, rival) not in self._tests.index:
            return {}
        return self._tests.loc[dataset, method, rival].to_dict()

    def missing_notes(self, datasets: list[str]) -> list[str]:
        """A sentence for each of these datasets that no source could supply."""
        return [
            self.datasets[name]["absence"]
            for name in datasets
            if not self.datasets[name]["available"]
        ]

    def settings_notes(self, datasets: Collection[str] | None = None) -> list[str]:
        """A sentence that lists the settings which differ from the published ones, if any do."""
        differing = {}
        for trial in self.trials:
            if datasets is not None and trial["dataset"] not in datasets:
                continue
            own = self.paper(trial["dataset"]).get("settings", {})
            for role, stated in (self.published.get("settings", {}) | own).items():
                if role not in trial:
                    continue
                name, used = trial[role]["path"].rpartition(".")[2], trial[role]["params"]
                if role == "plan" and name not in stated:
                    differing[f"splits by {name}"] = True
                for key, value in stated.get(name, {}).items():
                    # A sweep changes its settings on purpose.
                    if key not in trial["swept"] and used.get(key) != value:
                        differing[f"{key} = {used.get(key)} (paper: {value})"] = True
        return [f"Not the paper's settings: {', '.join(differing)}."] if differing else []


def average(rows: list[Row]) -> Row:
    """The mean of each figure. It is NaN if some row lacks it."""
    return pd.DataFrame(rows, dtype=float).mean(skipna=False).to_dict()


def _read_csv(path: str) -> pd.DataFrame:
    return pd.read_csv(path, keep_default_na=False, na_values=[""])
