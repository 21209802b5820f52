"""The step that keeps some of the columns."""

from typing import Any

import pandas as pd
from numpy.typing import NDArray

from softcut.study.method.encoding import make_encoder
from softcut.study.method.rows import Fit, Rows, Step, as_rows, dependence_for, takes


class SelectStep(Step):
    def prepare(self, rows: Rows, y: NDArray[Any]) -> Fit:
        self.estimator_ = self._copy(rows)
        self.columns_, X = rows.X.columns, rows.X
        if not takes(type(self.estimator), "partitioner"):
            X = make_encoder(X, rows.inputs, expand=False).fit_transform(X)
        return Fit(self.estimator_, X, y, dependence_for(self.estimator_, rows.X))

    @property
    def kept_(self) -> list[str]:
        return self.columns_[self.estimator_.get_support()].tolist()

    def transform(self, X: pd.DataFrame | Rows) -> Rows:
        return as_rows(X).only(self.kept_)
