"""The fuzzy sets of a regression target."""

from typing import Any

import pandas as pd
from sklearn.base import clone

from softcut._types import Floats
from softcut.partition import Partition


def partition_target(given: Any, y: Floats) -> Partition:
    """`given` is a ready partition of one column, or an estimator that needs no classes."""
    if not isinstance(given, Partition):
        try:
            given = clone(given).fit(pd.DataFrame({"y": y}), None).partition_
        except (ValueError, AttributeError) as error:
            raise ValueError(
                f"target_partitioner must set partition_ from one column, without classes: {error}"
            ) from None
    if given.columns.categories != (None,):
        raise ValueError("target_partitioner must be a partition of one numeric column.")
    return given
