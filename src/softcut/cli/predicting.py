"""The work of `softcut predict`. It fits afresh from the folder's table, and loads no pickle."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from softcut.cli import workflow
from softcut.cli.comparison_folder import CONFIG, STUDY, is_comparison
from softcut.cli.console import CommandError, remark
from softcut.cli.file_options import file_options
from softcut.cli.matching import check_units, matching_names
from softcut.cli.outputs import check_outputs, table_path, write_table
from softcut.cli.tables import with_columns
from softcut.study import paths
from softcut.study.benchmark.gains import has_winner, is_gain, over_baseline
from softcut.study.benchmark.standings import BASELINE, Standings
from softcut.study.comparison import Comparison
from softcut.study.files import JobError, file_sha256
from softcut.study.results import Results
from softcut.tabular import Options, RawTable, counted, listed, quoted, read_cells, type_like

_CALIBRATING_FOLDS = 5


def predict_file(arguments: Namespace) -> None:
    folder, output = Path(arguments.folder), arguments.output
    path = table_path(f"{Path(arguments.file).stem}.predicted.csv" if output is None else output)
    try:
        standings = _standings(folder, arguments.dataset)
        found = Comparison(folder, standings.tried[0], STUDY)
        method = _method(standings, arguments.method)
        pipeline = found.estimator(method)
    except JobError as error:
        raise CommandError(str(error)) from None
    inputs = [arguments.file, *_training_file(folder, standings)]
    check_outputs([path], inputs, arguments.force)
    raw, X = _new_rows(found, arguments)
    try:
        added = _predictions(pipeline, found, X)
    except MemoryError:
        raise
    except Exception as error:  # a user's method may fail in any way
        raise CommandError(f"{method} failed. {type(error).__name__}: {error}") from error
    columns = with_columns(raw, {}, [added[name] for name in added])
    low, high = map(standings.scale.text, standings.interval(method))
    lines = [
        f"Fitted {standings.labels[method]} on the {len(found.y):,} rows of "
        f"{quoted(standings.entry['title'])}. In the comparison its {standings.scale.title} was "
        f"{standings.scale.text(standings.figures['score'][method])}"
        + f" (95% interval {low} to {high})" * (len(standings.scores) > 1)
        + ".",
        f"Added {listed(list(columns)[-added.shape[1] :], 4)}.",
    ]
    write_table(columns, path, lines, inputs, arguments.force)


def _standings(folder: Path, dataset: str | None) -> Standings:
    scores, summary = (folder / paths.results_of(STUDY)[role] for role in ("scores", "summary"))
    if not (scores.is_file() and summary.is_file()):
        raise CommandError(
            f"{quoted(folder, 300)} holds no finished comparison. Give first the folder that "
            "`softcut compare` worked in, and then the new file."
        )
    results = Results(str(scores), str(summary))
    if not all("recipe" in trial for trial in results.trials):
        raise CommandError(
            f"An earlier version made {quoted(folder, 300)}. Run `softcut compare` again."
        )
    titles = {n: results.datasets[n]["title"] for n in results.available(list(results.datasets))}
    named = [n for n, title in titles.items() if dataset in (None, n, title, Path(title).stem)]
    if len(named) != 1:
        raise CommandError(
            f"Name the table to learn from with --dataset: {listed(titles.values(), 50)}."
        )
    return Standings(results, only=named[0])


def _method(standings: Standings, asked: str | None) -> str:
    for warning in standings.entry.get("warnings", []):
        remark(f"Warning: {warning}")
    if asked is None and not standings.candidates:
        raise CommandError("The comparison has no winner. Its report says why.")
    if asked is None and not has_winner(standings):
        raise CommandError(
            "Nothing beat the baseline, so there is no winner whose predictions could be trusted. "
            f"To predict all the same, add --method {standings.candidates[0]} for the first of the "
            f"ranking, or --method {BASELINE} for the baseline."
        )
    method = standings.candidates[0] if asked is None else asked
    if why := standings.failures.get((standings.tried[0], method)):
        raise CommandError(f"{method} is not in the ranking. {why}")
    beating = [test["method"] for test in over_baseline(standings) if is_gain(test)]
    if method in standings.methods and method not in (BASELINE, *beating):
        remark(f"Warning: {standings.labels[method]} was not shown to beat the baseline.")
    return method


def _training_file(folder: Path, standings: Standings) -> list[Path]:
    """Where it was, if the folder says. The folder has its own copy of the rows."""
    config = workflow.read_config(folder / CONFIG) if is_comparison(folder) else {}
    if not (entry := config.get("datasets", {}).get(standings.tried[0])):
        return []
    file = folder / entry["path"]
    if file.is_file() and file_sha256(file) not in standings.entry["sha256"].values():
        remark(
            f"Warning: {quoted(file.name)} has changed since the comparison. This learns from the "
            "rows as they were; run `softcut compare` again to learn from the new ones."
        )
    return [file]


def _new_rows(found: Comparison, arguments: Namespace) -> tuple[RawTable, pd.DataFrame]:
    known = found.X.columns.tolist()
    arguments.missing = [*found.missing, *arguments.missing]
    options = Options(**file_options(arguments))
    raw = read_cells(arguments.file, options, [*known, *filter(None, [found.target])])
    names = matching_names(known, raw, "the model")
    categories = [
        column.cat.categories.tolist() if column.dtype == "category" else None
        for _, column in found.X.items()
    ]
    table = type_like(raw, dict(zip(names, categories, strict=True)), options)
    check_units([found.units.get(name, "") for name in known], table, raw, arguments, "the model")
    remark(*table.notes)
    return raw, table.X.set_axis(known, axis=1)


def _predictions(pipeline: Any, found: Comparison, X: pd.DataFrame) -> pd.DataFrame:
    predicted = np.ravel(pipeline.fit(found.X, found.y).predict(X))
    columns = pd.DataFrame({"predicted": predicted})
    if found.regression:
        return columns
    if (shares := _probabilities(pipeline, found, X)) is None:
        remark("This method gives no probabilities.")
        return columns
    if others := int((shares.idxmax(axis=1) != predicted).sum()):
        remark(
            f"In {counted(others, 'row')}, the class predicted is not the most probable one, since "
            f"the method decides for the best {found.metric.title}."
        )
    return columns.join(shares.add_prefix("probability:"))


def _probabilities(pipeline: Any, found: Comparison, X: pd.DataFrame) -> pd.DataFrame | None:
    classes = np.unique(found.y)
    if hasattr(pipeline, "predict_proba"):
        return pd.DataFrame(pipeline.predict_proba(X), columns=classes)
    # Platt's scaling, on the ranking's own splits, so that groups and times are respected.
    folds = [fold for fold in found.folds if len(set(found.y[fold[0]])) == len(classes)]
    if not (hasattr(pipeline, "decision_function") and (folds := folds[:_CALIBRATING_FOLDS])):
        return None

    def margins(fitted: Any, rows: pd.DataFrame) -> Any:
        return np.reshape(fitted.decision_function(rows), (len(rows), -1))

    held_out = [
        margins(clone(pipeline).fit(found.X.iloc[train], found.y[train]), found.X.iloc[test])
        for train, test in folds
    ]
    tested = found.y[np.concatenate([test for _, test in folds])]
    scaling = LogisticRegression(C=10, max_iter=1000).fit(np.vstack(held_out), tested)
    remark("This method gives only margins, so probabilities were fitted to those of test rows.")
    shares = pd.DataFrame(scaling.predict_proba(margins(pipeline, X)), columns=scaling.classes_)
    return shares.reindex(columns=classes, fill_value=0.0)
