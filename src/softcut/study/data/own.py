"""The table of a user's own file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from softcut.study.data.keel_folds import Folds, fold_files, read_folds
from softcut.study.data.table_file import as_csv, save_table
from softcut.study.files import JobError
from softcut.tabular import FileProblem, Options, TableToSplit, read_to_split, type_to_split


def read_own(path: str | Path, *, folds: bool = True, **options: Any) -> tuple[TableToSplit, Folds]:
    """The table, and the folds that came with it, if any did."""
    file = Path(path).expanduser()
    if not (pairs := fold_files(file) if folds else []):
        return read_to_split(file, **options), []
    given = Options(**options)
    raw, drawn = read_folds(pairs, given)
    # The folds are settled, so nothing is looked for unasked.
    table = type_to_split(
        raw, replace(given, group=given.group or "none", time=given.time or "none")
    )
    assert table.all_rows.y is not None
    kept = table.all_rows.y.notna().to_numpy()
    places = np.cumsum(kept) - 1

    def labelled(rows: list[int]) -> list[int]:
        return places[rows][kept[rows]].tolist()

    return table, [(labelled(train), labelled(test)) for train, test in drawn]


def write_own_table(output: Path, *, path: str, **options: Any) -> None:
    try:
        table, folds = read_own(path, **options)
    except FileProblem as error:
        raise JobError(str(error)) from None
    X, y = table.X, table.y
    cells = X.astype(object).where(X.notna(), "").to_numpy().tolist()
    rows = ([*row, label] for row, label in zip(cells, y.tolist(), strict=True))
    by_row = {"groups": table.groups, "times": table.times}
    save_table(
        output,
        as_csv([*X.columns, y.name], rows),
        regression=options["regression"],
        nominal=X.columns[X.dtypes == "category"].tolist(),
        notes=table.notes,
        target=y.name,
        units=table.units,
        missing=options["missing"],
        warnings=table.warnings,
        group_columns=table.group_columns,
        time_column=table.time_column,
        folds=folds,
        **{name: codes.tolist() for name, codes in by_row.items() if codes is not None},
    )
