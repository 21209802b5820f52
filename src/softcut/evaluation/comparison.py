"""A finished ranking, from which any method can be had as a scikit-learn pipeline."""

import contextlib
import html
import json
import shutil
import warnings
from collections.abc import Callable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from softcut._types import Floats
from softcut.evaluation import gains
from softcut.evaluation.files import RunError, file_sha256, read_json
from softcut.evaluation.folder import HEADING, RECORD, Folder, holding
from softcut.evaluation.method import Method
from softcut.evaluation.metrics import Scorer
from softcut.evaluation.predictions import read_predictions
from softcut.evaluation.results import Results
from softcut.evaluation.standings import Standings
from softcut.evaluation.steps.columns import ColumnStep
from softcut.evaluation.steps.pipeline import method_steps
from softcut.evaluation.table import load_table, read_description
from softcut.models import ReadableEstimator
from softcut.tabular import listed, near_matches, quoted

# The settings with which these estimators were ranked in a study.json of version 1.
_VERSION_1_DEFAULTS: dict[str, dict[str, Any]] = {
    "OFPDiscretizer": {"max_sets": None},
    "BagOFPDiscretizer": {"max_sets": None},
    "ChiMergeDiscretizer": {"alpha": 0.05},
    "C45Classifier": {"informative_missing": False},
}


class Comparison:
    """Methods that were ranked on one dataset, all on the same splits.

    `softcut.compare` returns one. To open a stored one, give the folder that holds `results/`.

    Parameters
    ----------
    folder : path
        Where `softcut compare`, `save` or the workflow wrote.
    dataset : str, optional
        The name or title of the table, if the folder has several.
    study : str, default "benchmark"
        The name of the ranking, in a folder of the workflow.

    Attributes
    ----------
    X, y : DataFrame and array
        The table as the methods saw it. Classes are text, and any groups and times are levels
        of the index.
    folds : list of (training rows, test rows)
        The splits that have a score.
    metric, scorer
        The ranking's metric, and the `scoring` that gives it.
    methods : list of str
        The IDs of the methods that have scores.
    failures : dict
        For each other method, why it has none.
    warnings, notes : list of str
        The columns that give the target away, and how the table was read and split.
    """

    def __init__(
        self, folder: str | PathLike[str], dataset: str | None = None, study: str = "benchmark"
    ) -> None:
        self._folder = at = Folder(Path(folder).absolute(), study)
        if not (at.file("scores").is_file() and at.file("summary").is_file()):
            raise RunError(f"{quoted(folder, 300)} holds no finished comparison named {study}.")
        self._results = results = Results(at)
        self.datasets = results.available(list(results.datasets))
        titles = {name: results.datasets[name]["title"] for name in self.datasets}
        named = [n for n, title in titles.items() if dataset in (None, n, title, Path(title).stem)]
        if len(named := [dataset] if dataset in titles else named) != 1:
            raise RunError(
                f"Name the table with the `dataset` option: {listed(titles.values(), 50)}."
            )
        self.dataset, entry = named[0], results.datasets[named[0]]
        self._trials = {t["method"]: t for t in results.trials if t["dataset"] == self.dataset}
        trial = next(iter(self._trials.values()), {})
        if "recipe" not in trial:
            raise RunError(f"{study} is no ranking, or an older version made it. Run it again.")
        table = at.file("table", self.dataset)
        if not table.is_file() or file_sha256(table) != entry["table_sha256"]:
            raise RunError(f"{table} is not the table that was ranked. Run the study again.")
        self.X, self.y = load_table(table, trial["nominal"])
        self._described = described = read_description(table)
        self.regression: bool = described["regression"]
        self.target: str | None = described.get("target")
        self.units: dict[str, str] = described.get("units", {})
        # The texts that a new file, too, has for a missing value.
        self.missing: list[str] = described.get("missing", [])
        self.warnings, self.notes = entry.get("warnings", []), [*entry["notes"], entry["split"]]
        self.standings = Standings(results, only=self.dataset)
        self.metric = self.standings.metric
        self.scorer = Scorer.for_table(self.metric.name, self.y)
        self.methods = [name for name in self._trials if results.has(self.dataset, name)]
        self.failures = {method: why for (_, method), why in self.standings.failures.items()}
        scored = {split for name in self.methods for split in self._by_split(name)}
        splits = read_json(at.file("splits", self.dataset))["splits"]
        self.folds = [
            (np.array(splits[at]["train"]), np.array(splits[at]["test"])) for at in sorted(scored)
        ]
        # `softcut.compare` leaves here the user's own estimators, and what draws its report.
        self._given: dict[str, Method] = {}
        self._draw: Callable[[], Any] = bool

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """A row for each method ID, best first. `score` is the mean of its `scores`.

        `low` and `high` are the score's 95% interval, and `seconds` the CPU time of one fit.
        """
        standings, scale = self.standings, self.metric.scale
        figures = standings.figures.rename_axis("method")
        intervals = np.reshape([standings.interval(method) for method in figures.index], (-1, 2))
        beating = [test["method"] for test in gains.over_baseline(standings) if gains.is_gain(test)]
        return figures[["place"]].assign(
            name=figures.index.map(standings.labels),
            score=figures["score"] / scale,
            low=intervals[:, 0] / scale,
            high=intervals[:, 1] / scale,
            beats_baseline=figures.index.isin(beating),
            seconds=figures["seconds"],
        )

    @property
    def winner(self) -> str | None:
        """The ID of the best method, or None if no method beats the baseline."""
        return self.standings.candidates[0] if gains.has_winner(self.standings) else None

    def scores(self, method: str) -> Floats:
        """The method's score on each of `folds`."""
        self._check(method)
        return np.array(list(self._by_split(method).values()))

    def estimator(self, method: str) -> Pipeline:
        """Unfitted. It takes its columns by name from any DataFrame, and ignores the others."""
        self._check(method)
        nominal = self.X.columns[self.X.dtypes == "category"].tolist()
        group = next(iter(self._described.get("group_columns", [])), None)
        time = self._described.get("time_column")
        orders = self._described.get("orders")
        columns = ColumnStep(self.X.columns.tolist(), nominal, group, time, self.missing, orders)
        recipe = self._trials[method]["recipe"]
        built = self._given.get(method) or Method(**_migrated(recipe, self.metric.name))
        if any(stage.instance is None and not stage.path for stage in built.stages.values()):
            raise RunError(f"{method} was given as an object that a folder cannot hold.")
        try:
            with contextlib.chdir(self._folder.root):  # from where a user's own class is named
                return Pipeline([("columns", columns), *method_steps(built, self.y)])
        except ImportError as error:
            raise RunError(f"Cannot build {method}: {error}.") from None

    def held_out(self, method: str) -> tuple[Floats, Floats]:
        """A quantity's targets and the method's predictions, each row from its first test."""
        self._check(method)
        if not (path := self._folder.file("predictions", self.dataset)).is_file():
            # That file is large, and nothing else needs it once the scores are known.
            fits = (
                (self.estimator(method).fit(self.X.iloc[a], self.y[a]), b) for a, b in self.folds
            )
            predicted = np.concatenate([np.ravel(fit.predict(self.X.iloc[b])) for fit, b in fits])
            tested, first = np.unique(np.concatenate([b for _, b in self.folds]), return_index=True)
            return self.y[tested], predicted[first]
        rows = next(rows for name, rows in read_predictions(path) if name == method)
        rows = rows[(rows["part"] == "test") & (rows["variant"] == "")].drop_duplicates("row")
        return rows["actual"].to_numpy(), rows["predicted"].to_numpy()

    def readable_model(self, method: str) -> ReadableEstimator:
        """The method's rules or scorecard, fitted on all rows, to print, save or turn into SQL.

        It decides as the ranking's metric asks, and has the comparison's missing codes. A
        regressor's ranges come from its errors on the test rows.
        """
        pipeline = self.estimator(method)
        step = pipeline[-1].estimator[-1] if pipeline.steps[-1][0] == "search" else pipeline[-1]
        if not isinstance(step.estimator, ReadableEstimator):
            raise RunError(
                f"{method} is no rule model or scorecard. `softcut predict` can apply it."
            )
        last = pipeline.fit(self.X, self.y)[-1]
        step = last.best_estimator_[-1] if hasattr(last, "best_estimator_") else last
        model: Any = step.estimator_
        if not isinstance(step.estimator_, ReadableEstimator):
            raise RunError(f"{method} keeps no column, so there is no model to write.")
        if self.regression:
            model = model.with_ranges(*self.held_out(method))
        elif step.weights_ is not None:
            model = model.with_threshold(dict(zip(step.classes_, 1 / step.weights_, strict=True)))
        return model.with_missing_codes(self.missing)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the table, scores and report where `softcut predict` and this class can read them.

        The folder must be new, empty or an earlier comparison, which is replaced.
        """
        self._draw()
        if lost := [name for name, each in self._given.items() if not each.stages["model"].path]:
            warnings.warn(
                f"A folder holds no pickle, so it keeps only the scores of {listed(lost)}.",
                stacklevel=2,
            )
        source, target = self._folder, Folder(Path(folder).absolute(), self._folder.study)
        with holding(target.root, [source.file("scores")]):
            skipped = shutil.ignore_patterns("cache", ".lock")
            own = source.root / "results", target.root / "results"
            shutil.copytree(*own, ignore=skipped, dirs_exist_ok=True)
            # An earlier comparison's record names files that this one did not read.
            (target.root / RECORD).write_bytes(HEADING.encode())

    def __repr__(self) -> str:
        return "\n".join([*self._headlines(), self.ranking.round(4).to_string()])

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{html.escape(line)}</p>" for line in self._headlines())
        return lines + self.ranking.round(4).to_html()

    def _headlines(self) -> list[str]:
        outcome = f"The winner is {self.winner}" if self.winner else "Nothing beats the baseline"
        return [
            *(f"Warning: {warning}" for warning in self.warnings),
            f"{outcome}, by {self.metric.title}. {self.notes[-1]}",
            *(f"{method} has no score. {why}" for method, why in self.failures.items()),
        ]

    def _by_split(self, method: str) -> dict[int, float]:
        return self._results.numbered(self.dataset, method, self.metric.column)

    def _check(self, method: str) -> None:
        if method not in self._trials:
            raise RunError(f"There is no method {method!r}. {near_matches(method, self.methods)}")
        if failure := self._trials[method]["failure"]:
            raise RunError(f"{method} has no scores: {failure}")


def _migrated(recipe: dict[str, Any], metric: str) -> dict[str, Any]:
    """Version 1 of study.json kept the encoding apart from its stage, and had two ways to tune."""
    if "encoding" not in recipe:
        return recipe
    stages, tuning = json.loads(json.dumps(recipe["stages"])), recipe.get("tuning", {})
    stages["model"]["encoding"] = recipe["encoding"]
    for stage in stages.values():
        name, given = stage["path"].rpartition(".")[2], stage["params"]
        if name == "FuzzyRuleClassifier" and (given.get("weighting") or given.get("tune")):
            stage["path"] = "softcut.RuleBaseClassifier"
            given = {k: v for k, v in given.items() if k != "max_rules" and v is not None}
        stage["params"] = _VERSION_1_DEFAULTS.get(name, {}) | given
        chosen = [k for k, v in given.items() if isinstance(v, dict) and "choose" in v]
        stage["tune"] = {name: stage["params"].pop(name)["choose"] for name in chosen}
    for each in tuning.get("parameters", []):
        stages[each["stage"]]["tune"][each["name"]] = each["values"]
    return recipe | {"stages": stages, "metric": metric, "inner_folds": tuning.get("folds", 3)}
