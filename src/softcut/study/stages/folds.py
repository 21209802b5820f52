"""Loads a table and its splits, and builds the seeded estimator of each split."""

import csv
import inspect
import pkgutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from softcut.study.files import JobError, read_json


@dataclass(frozen=True)
class Fold:
    number: int
    X_train: pd.DataFrame
    y_train: NDArray[Any]
    X_test: pd.DataFrame
    y_test: NDArray[Any]


def read_cells(path: str) -> NDArray[Any]:
    """A table's text, header included. On thousands of columns pandas is far slower."""
    with Path(path).open(encoding="utf-8", newline="") as file:
        return np.array(list(csv.reader(file)), dtype=object)


def load_table(path: str, nominal: Sequence[str]) -> tuple[pd.DataFrame, NDArray[Any]]:
    cells = read_cells(path)
    names, cells, y = cells[0, :-1].tolist(), cells[1:, :-1], cells[1:, -1].astype(str)
    if unknown := sorted(set(nominal) - set(names)):
        raise JobError(f"`nominal` lists {unknown}, but {path} has {names[0]} to {names[-1]}.")
    cells = np.where(cells == "", np.nan, cells)
    numbers = np.zeros(cells.shape)
    for column, name in enumerate(names):
        try:
            numbers[:, column] = 0 if name in nominal else cells[:, column]
        except ValueError as error:
            raise JobError(
                f"Column {name} of {path} is not numeric ({error}). List the column under "
                "`nominal`, or the text under the reader's `missing`."
            ) from None
    X = pd.DataFrame(numbers, columns=names)
    for name in nominal:
        X[name] = pd.Categorical(cells[:, names.index(name)])
    return X, y


# The tasks of a batch share their table.
_last_table = lru_cache(maxsize=1)(load_table)


def load_folds(table: str, nominal: Sequence[str], splits: str) -> Iterator[Fold]:
    X, y = _last_table(table, tuple(nominal))
    for number, split in enumerate(read_json(splits)["splits"]):
        train, test = split["train"], split["test"]
        yield Fold(number, X.iloc[train], y[train], X.iloc[test], y[test])


def accepts(path: str, parameter: str) -> bool:
    return parameter in inspect.signature(pkgutil.resolve_name(path)).parameters


def _shuffles_if_a_splitter(path: str, params: dict[str, Any]) -> bool:
    """A splitter that does not shuffle refuses a seed."""
    instance = pkgutil.resolve_name(path)(**params)
    return not hasattr(instance, "split") or getattr(instance, "shuffle", True)


def build(path: str, params: dict[str, Any], seed: int, split: int = 0) -> Any:
    """An instance with its own seed for this split, unless the config fixes one."""
    draws = accepts(path, "random_state") and params.get("random_state") is None
    if draws and _shuffles_if_a_splitter(path, params):
        state = int(np.random.SeedSequence([seed, split]).generate_state(1)[0])
        params = params | {"random_state": state}
    return pkgutil.resolve_name(path)(**params)
