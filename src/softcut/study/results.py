"""A finished study, as its tests, tables and figures see it."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from softcut._types import Floats
from softcut.study.data.advice import how_to_supply
from softcut.study.files import read_json

Row = dict[str, Any]


class Results:
    """Reads scores.csv, study.json and, if given, tests.csv. `published` is the paper's figures."""

    def __init__(
        self,
        scores: str,
        summary: str,
        tests: str | None = None,
        published: dict[str, Any] | None = None,
    ) -> None:
        described = read_json(summary)
        self.datasets: dict[str, dict[str, Any]] = described["datasets"]
        self.trials: list[dict[str, Any]] = described["trials"]
        self.published = published or {}
        groups = _read_csv(scores).sort_values("split").groupby(["dataset", "method", "metric"])
        self._values = {key: values.to_numpy(dtype=float) for key, values in groups["value"]}
        self._tests = _read_csv(tests).set_index(["dataset", "method", "rival"]) if tests else None

    def values(self, dataset: str, method: str, metric: str = "test_accuracy") -> Floats:
        """A score on each split; empty if the method did not run there."""
        return self._values.get((dataset, method, metric), np.empty(0))

    def summary(
        self, dataset: str, method: str, metric: str, scale: float = 1
    ) -> tuple[float, float]:
        """The mean and standard deviation over the splits, or NaN."""
        values = pd.Series(scale * self.values(dataset, method, metric))
        return values.mean(), values.std()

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
        suffix = "" if entry["available"] else " (missing)"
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

    def differences(self, dataset: str, method: str, rival: str) -> Floats:
        """The method's lead in test accuracy on each split; empty unless both ran."""
        ours, theirs = self.values(dataset, method), self.values(dataset, rival)
        return ours - theirs if len(ours) and len(theirs) else np.empty(0)

    def tests(self, dataset: str, method: str, rival: str) -> dict[str, float]:
        """A row of tests.csv; empty if the pair was not tested."""
        if self._tests is None or (dataset, method, rival) not in self._tests.index:
            return {}
        return self._tests.loc[dataset, method, rival].to_dict()

    def missing_notes(self, datasets: list[str]) -> list[str]:
        """A sentence for each of these datasets that no source could supply."""
        return [
            f"{self.datasets[name]['title']} is missing, because no source had it. "
            + how_to_supply(name, self.datasets[name]["sha256"])
            for name in datasets
            if not self.datasets[name]["available"]
        ]

    def settings_notes(self) -> list[str]:
        """A sentence that lists the settings which differ from the published ones, if any do."""
        differing = {}
        for trial in self.trials:
            for role, stated in self.published.get("settings", {}).items():
                if role not in trial:
                    continue
                name, used = trial[role]["path"].rpartition(".")[2], trial[role]["params"]
                if role == "plan" and name not in stated:
                    differing[f"splits by {name}"] = True
                for key, value in stated.get(name, {}).items():
                    if key not in trial["varied"] and used.get(key) != value:
                        differing[f"{key} = {used.get(key)} (paper: {value})"] = True
        return [f"Not the paper's settings: {', '.join(differing)}."] if differing else []


def average(rows: list[Row]) -> Row:
    """The mean of each figure. It is NaN if some row lacks it."""
    return pd.DataFrame(rows, dtype=float).mean(skipna=False).to_dict()


def _read_csv(path: str) -> pd.DataFrame:
    return pd.read_csv(path, keep_default_na=False, na_values=[""])
