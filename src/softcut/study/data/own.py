"""The table of a user's own file."""

from pathlib import Path
from typing import Any

from softcut.study.data.table_file import as_csv, save_table
from softcut.study.files import JobError
from softcut.tabular import FileProblem, listed, read_dataset


def write_own_table(output: Path, *, path: str, **options: Any) -> None:
    try:
        table = read_dataset(Path(path).expanduser(), **options)
    except FileProblem as error:
        raise JobError(str(error)) from None
    X, y = table.X, table.y
    if y is None:
        raise JobError(f"Name the column to predict with `target`: {listed(X.columns, 30)}.")
    cells = X.astype(object).where(X.notna(), "").to_numpy().tolist()
    rows = ([*row, label] for row, label in zip(cells, y.tolist(), strict=True))
    save_table(
        output,
        as_csv([*X.columns, y.name], rows),
        regression=options["regression"],
        nominal=X.columns[X.dtypes == "category"].tolist(),
        notes=table.notes,
    )
