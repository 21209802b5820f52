"""Targets that are numbers, and telling them from classes."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import column_or_1d

from softcut._types import Data, Floats, Ints

TASKS = ("auto", "classification", "regression")
# Up to this many whole numbers that repeat are classes, whichever numbers they are.
_FEW_CLASSES = 20


def read_numbers(y: Data, n_rows: int) -> Floats:
    """A regression target. Rows pair up by position."""
    cells = column_or_1d(y.to_numpy() if isinstance(y, pd.Series) else y, warn=True)
    if len(cells) != n_rows:
        raise ValueError(f"X has {n_rows} rows but y has {len(cells)}.")
    if missing := int(pd.isna(cells).sum()):
        raise ValueError(f"y contains NaN: {missing} rows have no target. Drop them first.")
    try:
        numbers = cells.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"y must hold numbers for regression: {error}.") from None
    if np.isinf(numbers).any():
        raise ValueError("y contains infinity. Drop those rows first.")
    return numbers


def is_categorical(y: Data) -> bool:
    """Whether y's type declares classes, whatever its values."""
    dtypes = y.dtypes.tolist() if isinstance(y, pd.DataFrame) else [getattr(y, "dtype", None)]
    return all(getattr(dtype, "type", None) is pd.CategoricalDtype.type for dtype in dtypes)


def is_quantity(values: NDArray[Any], counts: Ints) -> bool:
    """Whether a target with these ascending values, each so often, is a measure and not classes."""
    if values.dtype.kind not in "iuf":
        return False
    n_values, n_rows = len(values), counts.sum()
    if (values != values.round()).any() or (n_values > 10 and n_values > 0.9 * n_rows):
        return True
    # 0, 1, 2, ... without a gap is what a label encoder gives, and models give their partitioner.
    if n_values <= 10 or (values[0] == 0 and values[-1] == n_values - 1):
        return False
    if 2 * n_values > n_rows:
        return True
    if n_values <= _FEW_CLASSES:
        return False
    # A sample of the rows may lack some codes. Other numbers must repeat far more to be classes.
    is_numbered = -1 <= values[0] <= 3 and values[-1] <= 1.25 * n_values
    return _has_tails(counts) or not (is_numbered or n_values**2 <= n_rows)


def _has_tails(counts: Ints) -> bool:
    """Neighbouring amounts are about equally common, and the extremes rare. Codes have no order."""
    if counts.max() < 5 * counts.min():
        return False
    deviations = np.log(counts) - np.log(counts).mean()
    return bool(deviations[:-1] @ deviations[1:] > 0.65 * deviations @ deviations)


def is_regression(y: Data, task: str) -> bool:
    if task != "auto":
        return task == "regression"
    values = pd.Series(np.asarray(y).ravel()).dropna().infer_objects().to_numpy()
    if is_categorical(y) or values.dtype.kind not in "iuf":
        return False
    values, counts = np.unique(values, return_counts=True)
    if not is_quantity(values, counts):
        return False
    if values.dtype.kind != "f":
        raise ValueError(
            f"y holds {len(values)} different whole numbers, which look like a quantity "
            "but may be classes. Set task to 'classification' or 'regression'."
        )
    return True
