"""Loads a table and its splits, and builds the seeded estimator of each split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from softcut.study.data.table_file import load_table
from softcut.study.files import read_json
from softcut.study.importing import accepts, resolve


@dataclass(frozen=True)
class Fold:
    number: int
    X_train: pd.DataFrame
    y_train: NDArray[Any]
    X_test: pd.DataFrame
    y_test: NDArray[Any]
    # Those of the whole table, sorted. A regression has none.
    classes: NDArray[Any]

    @property
    def is_regression(self) -> bool:
        return self.y_train.dtype.kind == "f"


# The fits of a job share their table.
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
    classes = y[:0] if y.dtype.kind == "f" else np.unique(y)
    for number, split in enumerate(drawn):
        train, test = split["train"], split["test"]
        yield Fold(number, X.iloc[train], y[train], X.iloc[test], y[test], classes)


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
