"""Lets any column-by-column discretizer serve as a partitioner."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from softcut._types import Floats
from softcut.inputs import learn_columns, read_table
from softcut.partition import Partition
from softcut.study.files import JobError


class ForeignPartitioner(BaseEstimator):
    """Fits `estimator` on the numeric columns, with training medians for missing values.

    Its sets come from `partition_`, `cuts_` or `bin_edges_`, or else from where the codes of its
    `transform` change.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        columns = learn_columns(X, X.dtypes == "category")
        cells = pd.DataFrame(read_table(X, columns).values.T)
        numeric = np.flatnonzero(columns.is_numeric).tolist()
        sets: list[Floats | None] = [None] * len(columns)
        if numeric:
            values = cells[numeric].fillna(cells[numeric].median()).fillna(0).to_numpy()
            fitted = clone(self.estimator, safe=False)
            fitted.fit(values.copy(), y)
            found = _partition_of(fitted, values)
            if len(found.columns) != len(numeric):
                raise JobError(f"It cut {len(found.columns)} columns, of {len(numeric)}.")
            for position, column in enumerate(numeric):
                sets[column] = found.sets(position)
        self.partition_ = Partition(sets, names=columns.names, categories=columns.categories)
        return self


def _partition_of(fitted: Any, values: Floats) -> Partition:
    if isinstance(getattr(fitted, "partition_", None), Partition):
        return fitted.partition_
    if hasattr(fitted, "cuts_"):
        cuts = fitted.cuts_
    elif hasattr(fitted, "bin_edges_"):
        cuts = [edges[1:-1] for edges in fitted.bin_edges_]
    elif hasattr(fitted, "transform"):
        codes = np.asarray(fitted.transform(values.copy()))
        if codes.shape != values.shape:
            raise JobError("Its transform must give one column of codes for each column.")
        cuts = list(map(_changes, values.T, codes.T))
    else:
        raise JobError("A partitioner needs partition_, cuts_, bin_edges_ or transform.")
    return Partition.from_cuts([np.unique(np.asarray(each, dtype=float)) for each in cuts])


def _changes(column: Floats, codes: Any) -> Floats:
    distinct, firsts, ranks = np.unique(column, return_index=True, return_inverse=True)
    if (codes[firsts][ranks] != codes).any():
        raise JobError("Its transform gives equal values of a column different codes.")
    gaps = np.flatnonzero(codes[firsts][:-1] != codes[firsts][1:])
    return distinct[gaps] / 2 + distinct[gaps + 1] / 2
