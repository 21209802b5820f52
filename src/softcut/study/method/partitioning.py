"""The step that finds each column's sets."""

from typing import Any

import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone

from softcut.partition import Partitioner
from softcut.study.method.foreign import ForeignPartitioner
from softcut.study.method.rows import Fit, Rows, Step


class PartitionStep(Step):
    """Passes the table on as it is, with its partition, for each later step to encode."""

    def prepare(self, rows: Rows, y: NDArray[Any]) -> Fit:
        made = self._copy(rows)
        self.estimator_ = made if isinstance(made, Partitioner) else ForeignPartitioner(made)
        self.target_partition_ = None
        if self.regression:
            of_target = clone(self.estimator_).fit(pd.DataFrame({"y": y}), y)
            self.target_partition_ = of_target.partition_
        return Fit(self.estimator_, rows.X, y, {})

    def transform(self, X: pd.DataFrame) -> Rows:
        return Rows(X, self.estimator_.partition_, self.target_partition_)
