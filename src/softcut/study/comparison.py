"""A finished ranking, from which any method can be had as a scikit-learn pipeline."""

import contextlib
from os import PathLike
from pathlib import Path

import numpy as np
from sklearn.pipeline import Pipeline

from softcut._types import Floats
from softcut.study import paths
from softcut.study.data.table_file import load_table, read_description
from softcut.study.files import JobError, file_sha256, read_json
from softcut.study.method.columns import ColumnStep
from softcut.study.method.pipeline import method_steps
from softcut.study.metrics.scorers import Scorer
from softcut.study.results import Results
from softcut.tabular import listed, near_matches


class Comparison:
    """One dataset of a ranking. `folder` is the one that holds `results/`.

    Attributes
    ----------
    X, y : DataFrame and array
        The table as the methods saw it. Any groups and times are levels of the index.
    folds : list of (training rows, test rows)
        The splits that have a score.
    metric, scorer
        The ranking's metric, and the `scoring` that gives it.
    methods : list of str
        The ids of those that have scores.
    """

    def __init__(
        self, folder: str | PathLike[str], dataset: str | None = None, study: str = "benchmark"
    ) -> None:
        self._folder = Path(folder).absolute()
        files = {role: self._folder / path for role, path in paths.results_of(study).items()}
        if not (files["scores"].is_file() and files["summary"].is_file()):
            raise JobError(f"{folder} has no finished study named {study}.")
        self._results = results = Results(str(files["scores"]), str(files["summary"]))
        self.datasets = results.available(list(results.datasets))
        self.dataset = dataset or next(iter(self.datasets), "")
        if self.dataset not in self.datasets or (dataset is None and len(self.datasets) > 1):
            raise JobError(f"Name one of the ranking's datasets: {listed(self.datasets, 30)}.")
        self._trials = {t["method"]: t for t in results.trials if t["dataset"] == self.dataset}
        trial = next(iter(self._trials.values()), {})
        if "recipe" not in trial:
            raise JobError(f"{study} is no ranking, or an older version made it. Run it again.")
        table = self._folder / trial["files"]["table"]
        made_from = results.datasets[self.dataset]["table_sha256"]
        if not table.is_file() or file_sha256(table) != made_from:
            raise JobError(f"{table} is not the table that was ranked. Run the study again.")
        self.X, self.y = load_table(str(table), trial["nominal"])
        self._described = described = read_description(str(table))
        self.regression: bool = described["regression"]
        self.target: str | None = described.get("target")
        self.units: dict[str, str] = described.get("units", {})
        # The texts that a new file, too, has for a missing value.
        self.missing: list[str] = described.get("missing", [])
        self.metric = results.metric(self.dataset)
        self.scorer = Scorer.for_table(self.metric.name, self.y)
        self.methods = [name for name in self._trials if results.has(self.dataset, name)]
        scored = {split for name in self.methods for split in self._by_split(name)}
        splits = read_json(self._folder / trial["files"]["splits"])["splits"]
        self.folds = [
            (np.array(splits[at]["train"]), np.array(splits[at]["test"])) for at in sorted(scored)
        ]

    def scores(self, method: str) -> Floats:
        """The ranking's, on each of `folds`."""
        self._check(method)
        return np.array(list(self._by_split(method).values()))

    def estimator(self, method: str) -> Pipeline:
        """Unfitted. It takes its columns by name from any DataFrame, and ignores the others."""
        self._check(method)
        nominal = self.X.columns[self.X.dtypes == "category"].tolist()
        group = next(iter(self._described.get("group_columns", [])), None)
        time = self._described.get("time_column")
        columns = ColumnStep(self.X.columns.tolist(), nominal, group, time)
        with contextlib.chdir(self._folder):  # from where a user's own class is named
            try:
                steps = method_steps(self._trials[method]["recipe"], self.scorer, self.regression)
            except ImportError as error:
                raise JobError(f"Cannot build {method}: {error}.") from None
        return Pipeline([("columns", columns), *steps])

    def _by_split(self, method: str) -> dict[int, float]:
        return self._results.numbered(self.dataset, method, self.metric.column)

    def _check(self, method: str) -> None:
        if method not in self._trials:
            raise JobError(f"There is no method {method!r}. {near_matches(method, self.methods)}")
        if failure := self._trials[method]["failure"]:
            raise JobError(f"{method} has no scores: {failure}")
