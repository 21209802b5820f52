"""Reads a user's file into a table that the estimators take."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from os import PathLike

import pandas as pd

from softcut.tabular.cells import Kind, RawTable
from softcut.tabular.errors import FileProblem, counted, listed, quoted
from softcut.tabular.features import describe, read_features, read_numbers
from softcut.tabular.formats import read_cells
from softcut.tabular.labels import match_labels
from softcut.tabular.names import ColumnFinder
from softcut.tabular.quantities import Markers, NumberReader, survey
from softcut.tabular.targets import read_amounts, read_classes


@dataclass(frozen=True)
class UserTable:
    """A typed table.

    Attributes
    ----------
    X : DataFrame
        Numeric columns are float64 with NaN, and nominal ones are categories of str.
    y : Series or None
        Labels as str, or floats for regression.
    notes : list of str
        Sentences that say how the file was read, and how each column was typed.
    """

    X: pd.DataFrame
    y: pd.Series | None
    notes: list[str]


def read_dataset(
    path: str | PathLike[str],
    *,
    target: str | None = None,
    nominal: Iterable[str] = (),
    numeric: Iterable[str] = (),
    drop: Iterable[str] = (),
    missing: Iterable[str | float] = (),
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    regression: bool = False,
) -> UserTable:
    """Read a CSV, TSV, xlsx, Parquet, ARFF or KEEL file, without the rows that lack a target.

    docs/files.md gives the options and the typing rules. A mistake in the file or the options
    raises `FileProblem`.
    """
    expected = [] if target is None else [str(target)]
    raw = read_cells(path, separator=separator, encoding=encoding, sheet=sheet, expected=expected)
    table = type_columns(
        raw,
        target=target,
        nominal=nominal,
        numeric=numeric,
        drop=drop,
        missing=missing,
        decimal=decimal,
        regression=regression,
    )
    return labelled_rows(table, raw)


def type_columns(
    raw: RawTable,
    *,
    target: str | None = None,
    nominal: Iterable[str] = (),
    numeric: Iterable[str] = (),
    drop: Iterable[str] = (),
    missing: Iterable[str | float] = (),
    decimal: str | None = None,
    regression: bool = False,
) -> UserTable:
    """Every row of `raw`, typed. `y` is missing where a row has no target."""
    finder, markers, notes = ColumnFinder(raw), Markers(missing), list(raw.notes)
    target = None if target is None else finder.find(target, "target")
    options = {"nominal": nominal, "numeric": numeric, "drop": drop}
    chosen = {option: finder.find_all(names, option) for option, names in options.items()}
    _check_options(raw, target, chosen, regression)
    if dropped := [column.name for column in raw.columns if column.name in chosen["drop"]]:
        notes.append(f"Left out {listed(dropped)}, as asked.")
    surveys = {c.name: survey(c, markers) for c in raw.columns if c.name not in chosen["drop"]}
    amounts = (found for name, found in surveys.items() if name not in chosen["nominal"])
    numbers = NumberReader(raw, amounts, decimal)
    y, about_target = None, list[str]()
    if target is not None and regression:
        y = read_amounts(surveys.pop(target), numbers, about_target)
    elif target is not None:
        forced = target in chosen["nominal"]
        y = read_classes(surveys.pop(target), markers, about_target, forced=forced)
    kinds: dict[str, Kind] = dict.fromkeys(chosen["nominal"], "nominal")
    kinds.update(dict.fromkeys(chosen["numeric"], "numeric"))
    X = read_features(raw, surveys.values(), kinds, numbers, markers, notes)
    return UserTable(X, y, [*notes, *numbers.notes(), *about_target])


def _check_options(
    raw: RawTable, target: str | None, chosen: dict[str, set[str]], regression: bool
) -> None:
    if target in raw.repeated_names:
        raise FileProblem(f"Several columns are named {quoted(target)}. Rename all but the target.")
    for one, other in combinations(chosen, 2):
        if both := chosen[one] & chosen[other]:
            raise FileProblem(
                f"The `{one}` and `{other}` options both list {listed(sorted(both))}. Keep one."
            )
    for option in ("drop", "nominal" if regression else "numeric"):
        if target in chosen[option]:
            raise FileProblem(
                f"The `{option}` option lists the target {quoted(target)}. Take it off that list; "
                "the `regression` option says whether the target is a number."
            )


def labelled_rows(table: UserTable, raw: RawTable) -> UserTable:
    """The rows that have a target, with a note of the others."""
    X, y, notes = table.X, table.y, list(table.notes)
    if y is not None and (absent := y.isna().to_numpy()).any():
        lines = [line for line, lacks in zip(raw.lines, absent, strict=True) if lacks]
        notes.append(
            f"Did not learn from {counted(len(lines), 'row')} without a target: "
            f"{raw.line_word} {listed(lines, quote=False)}."
        )
        X, y = X[~absent].reset_index(drop=True), y[~absent].reset_index(drop=True)
        for name in X.select_dtypes("category"):
            X[name] = X[name].cat.remove_unused_categories()
    size = f"The table has {counted(len(X), 'row')} and {counted(X.shape[1], 'column')} to use."
    return UserTable(X, y, [*notes, size])


def type_like(
    raw: RawTable,
    categories: Mapping[str, Sequence[object] | None],
    *,
    missing: Iterable[str | float] = (),
    decimal: str | None = None,
) -> UserTable:
    """The columns of `raw` that `categories` names, in its order: None marks a numeric one."""
    markers, notes = Markers(missing), list(raw.notes)
    # The other columns may show the decimal mark too.
    surveys = {column.name: survey(column, markers) for column in raw.columns}
    numbers = NumberReader(raw, (s for n, s in surveys.items() if not categories.get(n)), decimal)
    X = pd.DataFrame(
        {
            name: read_numbers(surveys[name], raw, numbers, notes)
            if known is None
            else pd.Series(match_labels(surveys[name].column, known, markers, notes), dtype=object)
            for name, known in categories.items()
        }
    )
    return UserTable(X, None, [*notes, *describe(X), *numbers.notes()])
