"""Loads a table and its splits, and builds the seeded estimator of each split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from softcut.study.data.table_file import read_cells, read_description
from softcut.study.files import JobError, read_json
from softcut.study.importing import accepts, resolve


@dataclass(frozen=True)
class Fold:
    number: int
    X_train: pd.DataFrame
    y_train: NDArray[Any]
    X_test: pd.DataFrame
    y_test: NDArray[Any]

    @property
    def is_regression(self) -> bool:
        return self.y_train.dtype.kind == "f"


def load_table(path: str, nominal: Sequence[str]) -> tuple[pd.DataFrame, NDArray[Any]]:
    cells, described = np.array(read_cells(path), dtype=object), read_description(path)
    y = cells[1:, -1].astype(float if described["regression"] else str)
    names, cells, nominal = (
        cells[0, :-1].tolist(),
        cells[1:, :-1],
        [*nominal, *described["nominal"]],
    )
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
@lru_cache(maxsize=1)
def _last_table(
    table: str, nominal: tuple[str, ...], splits: str
) -> tuple[pd.DataFrame, NDArray[Any], list[dict[str, NDArray[Any]]]]:
    drawn = [
        {part: np.array(rows) for part, rows in s.items()} for s in read_json(splits)["splits"]
    ]
    return *load_table(table, nominal), drawn


def load_folds(table: str, nominal: Sequence[str], splits: str) -> Iterator[Fold]:
    X, y, drawn = _last_table(table, tuple(nominal), splits)
    for number, split in enumerate(drawn):
        train, test = split["train"], split["test"]
        yield Fold(number, X.iloc[train], y[train], X.iloc[test], y[test])


def _shuffles_if_a_splitter(path: str, params: dict[str, Any]) -> bool:
    """A splitter that does not shuffle refuses a seed."""
    instance = resolve(path)(**params)
    return not hasattr(instance, "split") or getattr(instance, "shuffle", True)


def build(path: str, params: dict[str, Any], seed: int, split: int = 0) -> Any:
    """An instance with its own seed for this split, unless the config fixes one."""
    draws = accepts(path, "random_state") and params.get("random_state") is None
    if draws and _shuffles_if_a_splitter(path, params):
        state = int(np.random.SeedSequence([seed, split]).generate_state(1)[0])
        params = params | {"random_state": state}
    return resolve(path)(**params)
