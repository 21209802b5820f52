"""Targets that are numbers, and telling them from classes."""

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from softcut._types import Data, Floats

TASKS = ("auto", "classification", "regression")
# Whole numbers with more distinct values than this may well be a quantity.
_MOST_CODES = 20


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


def is_regression(y: Data, task: str) -> bool:
    if task != "auto":
        return task == "regression"
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        return False
    values = pd.Series(np.asarray(y).ravel()).dropna().infer_objects()
    if values.dtype.kind == "f":
        return bool((values != values.round()).any()) or values.nunique() > _MOST_CODES
    if values.dtype.kind in "iu" and values.nunique() > _MOST_CODES:
        raise ValueError(
            f"y holds {values.nunique()} different whole numbers, which may be classes or a "
            "quantity. Set task to 'classification' or 'regression'."
        )
    return False
