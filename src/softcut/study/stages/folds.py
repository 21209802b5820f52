"""Loads a table and its splits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from softcut.study.data.table_file import load_table
from softcut.study.files import read_json
from softcut.study.importing import resolve
from softcut.study.stages.fits import by_reading


@dataclass(frozen=True)
class Fold:
    number: int
    X_train: pd.DataFrame
    y_train: NDArray[Any]
    X_test: pd.DataFrame
    y_test: NDArray[Any]
    # Those of the whole table, sorted. A regression has none.
    classes: NDArray[Any]
    # A reading records no time, so nothing is warmed up for the clock.
    is_timed: bool = True

    @property
    def is_regression(self) -> bool:
        return self.y_train.dtype.kind == "f"


# The fits of a job share their table. Readings may differ in its nominal columns.
loaded_table = lru_cache(maxsize=2)(load_table)


@lru_cache(maxsize=1)
def _rows(splits: str) -> dict[str, list[dict[str, NDArray[Any]]]]:
    return {
        reading: [{part: np.array(rows) for part, rows in split.items()} for split in drawn]
        for reading, drawn in by_reading(read_json(splits)).items()
    }


def load_folds(
    table: str, nominal: Sequence[str], splits: str, reading: str = "", leak: bool = False
) -> Iterator[Fold]:
    """`leak` puts the test rows among the training rows, to show what that mistake would give."""
    X, y = loaded_table(table, tuple(nominal))
    classes = y[:0] if y.dtype.kind == "f" else np.unique(y)
    for number, split in enumerate(_rows(splits)[reading]):
        train, test = split["train"], split["test"]
        train = np.union1d(train, test) if leak else train
        yield Fold(number, X.iloc[train], y[train], X.iloc[test], y[test], classes, not reading)


def probed(probes: Sequence[dict[str, Any]], fitted: Any, fold: Fold) -> dict[str, float]:
    """What its probes measure of a partitioner or a selector."""
    found = (resolve(probe["path"])(fitted, fold, **probe["params"]) for probe in probes)
    return {name: float(value) for metrics in found for name, value in metrics.items()}
