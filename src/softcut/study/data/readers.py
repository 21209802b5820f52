"""Reads a dataset's raw files into its table, which is the same whichever copy they are from."""

from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from softcut.evaluation.files import RunError
from softcut.evaluation.table import as_csv, save_table
from softcut.study.data.store import Copy, held_copy, how_to_supply, raw_folder
from softcut.tabular import as_text


def write_table(
    output: Path, *, dataset: str, copies: list[Copy], regression: bool = False
) -> None:
    copy = held_copy(dataset, copies)
    if copy is None:
        supply = how_to_supply(dataset, copies[0]["files"])
        raise RunError(f"The files of {dataset} are missing or have changed. {supply}")
    try:
        text = table_text([raw_folder(dataset) / name for name in copy["files"]], copy["reader"])
    except (ValueError, KeyError) as error:
        raise RunError(f"The reader settings of {dataset} do not fit its files: {error}") from None
    save_table(output, text, regression=regression)


def table_text(paths: list[Path], reader: dict[str, Any]) -> str:
    """CSV with the columns A1, A2, ... and class. A missing value is an empty cell."""
    if reader["format"] in ("matlab", "rdata"):
        features, target = _read_arrays(paths[0], reader)
    else:
        features, target = _read_columns(paths, reader)
    labels = [reader["labels"].get(label, label) for label in map(_cell, target)]
    if "" in labels:
        raise ValueError(f"data row {labels.index('') + 1} has no class")
    rows = ([*map(_cell, row), label] for row, label in zip(features, labels, strict=True))
    return as_csv([*(f"A{j + 1}" for j in range(features.shape[1])), "class"], rows)


def _cell(value: Any) -> str:
    """One spelling for each number: .50 and 0.5 become 0.5, and 2.0 becomes 2."""
    try:
        number = float(value)
    except ValueError:
        return value.strip()
    return "" if number != number else as_text(number)


def _read_columns(paths: list[Path], reader: dict[str, Any]) -> tuple[Any, Any]:
    parts = [_read_frame(path, reader).to_numpy(dtype=object) for path in paths]
    cells = np.concatenate(parts, axis=0 if reader["join"] == "rows" else 1)
    width = cells.shape[1]
    positions = [reader["target"], *reader["drop"], *(lags["column"] for lags in reader["lags"])]
    if width < 2 or any(not 0 < abs(position) <= width for position in positions):
        raise ValueError(f"they have {width} columns; check separator, target and drop")
    indices = [position - 1 if position > 0 else position for position in positions]
    if reader["lags"]:
        pasts = [(lags["column"] - 1, step) for lags in reader["lags"] for step in lags["steps"]]
        now = np.arange(max(step for _, step in pasts), len(cells))
        lagged = np.column_stack([cells[now - step, column] for column, step in pasts])
        return lagged, cells[now, indices[0]]
    return np.delete(cells, indices, axis=1), cells[:, indices[0]]


def _read_frame(path: Path, reader: dict[str, Any]) -> pd.DataFrame:
    if reader["format"] == "pandas_xz":
        # Unpickling runs code, which is acceptable only because the file's hash is pinned.
        return pd.read_pickle(path, compression="xz")
    return pd.read_csv(
        path,
        sep=r"\s+" if reader["separator"] == "whitespace" else reader["separator"],
        skiprows=reader["skip_rows"],
        comment=reader["comment"],
        header=None,
        dtype=str,
        skipinitialspace=True,
        keep_default_na=False,
        na_values=reader["missing"],
    )


def _read_arrays(path: Path, reader: dict[str, Any]) -> tuple[Any, Any]:
    # Imported here, since most datasets need neither.
    if reader["format"] == "matlab":
        from scipy.io import loadmat

        content = loadmat(path)
    else:
        from rdata import read_rda

        content = read_rda(path, default_encoding="utf-8")
    features, target = (
        np.asarray(reduce(getitem, reader[key].split("/"), content))
        for key in ("features", "target")
    )
    return features, target.ravel()
