"""The work of `softcut predict`. It fits afresh from the folder's table, and loads no pickle."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from softcut.cli.console import CommandError, remark
from softcut.cli.file_options import file_options
from softcut.cli.matching import check_units, matching_names
from softcut.cli.outputs import check_outputs, table_path, write_table
from softcut.cli.tables import with_columns
from softcut.evaluation.comparison import Comparison
from softcut.evaluation.files import file_sha256
from softcut.evaluation.folder import RECORD, is_comparison
from softcut.evaluation.standings import BASELINE, Standings
from softcut.study.config.files import read_yaml
from softcut.tabular import Options, RawTable, counted, listed, quoted, read_cells, type_like

_CALIBRATING_FOLDS = 5


def predict_file(arguments: Namespace) -> None:
    folder, output = Path(arguments.folder), arguments.output
    path = table_path(f"{Path(arguments.file).stem}.predicted.csv" if output is None else output)
    found = Comparison(folder, arguments.dataset)
    standings, method = found.standings, _method(found, arguments.method)
    pipeline = found.estimator(method)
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


def _method(found: Comparison, asked: str | None) -> str:
    remark(*(f"Warning: {warning}" for warning in found.warnings))
    if not (method := asked or found.winner):
        if not found.standings.candidates:
            raise CommandError("The comparison has no winner. Its report says why.")
        raise CommandError(
            "Nothing beat the baseline, so there is no winner whose predictions could be trusted. "
            f"To predict all the same, add --method {found.standings.candidates[0]} for the first "
            f"of the ranking, or --method {BASELINE} for the baseline."
        )
    if why := found.failures.get(method):
        raise CommandError(f"{method} is not in the ranking. {why}")
    if method != BASELINE and not found.ranking["beats_baseline"].get(method, True):
        remark(f"Warning: {found.ranking['name'][method]} was not shown to beat the baseline.")
    return method


def _training_file(folder: Path, standings: Standings) -> list[Path]:
    """Where it was, if the folder says. The folder has its own copy of the rows."""
    config = (read_yaml(folder / RECORD) or {}) if is_comparison(folder) else {}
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
