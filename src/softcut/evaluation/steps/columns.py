"""The step that takes a method's columns from any DataFrame that has them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from softcut.tabular import as_text, listed


@dataclass(eq=False, repr=False)
class ColumnStep(BaseEstimator):
    """Takes `columns` by name: those in `nominal` as categories of text, the others as numbers.

    Where the index has no `groups` or `times`, the columns `group` and `time` supply them.
    The codes in `missing`, such as -999, become NaN.
    """

    columns: list[str]
    nominal: list[str]
    group: str | None = None
    time: str | None = None
    missing: Sequence[str] = ()

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.n_features_in_ = np.shape(X)[1]
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> pd.DataFrame:
        found = self.fit(X).transform(X := _as_frame(X))
        for level, name in ("groups", self.group), ("times", self.time):
            if name in X.columns and level not in X.index.names:
                values = X[name]
                if level == "times" and values.dtype.kind == "O":
                    values = pd.to_datetime(values)
                codes = pd.factorize(values, sort=level == "times", use_na_sentinel=False)[0]
                found = found.set_index(pd.Index(codes, name=level), append=True)
        return found

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        X = _as_frame(X)
        if absent := [name for name in self.columns if name not in X.columns]:
            raise ValueError(f"X lacks the columns {listed(absent)}.")
        nominal = set(self.nominal)
        found = X[[name for name in self.columns if name not in nominal]].astype(float)
        if self.missing:
            found = found.mask(found.isin(pd.to_numeric(list(self.missing), errors="coerce")))
        labels = {name: _as_labels(X[name]) for name in self.nominal}
        return pd.concat([found, pd.DataFrame(labels, index=X.index)], axis=1)[self.columns]


def _as_frame(X: Any) -> pd.DataFrame:
    """An array's columns are called x0, x1 and so on, as when it was compared."""
    if isinstance(X, pd.DataFrame):
        return X if X.columns.inferred_type == "string" else X.rename(columns=str)
    if hasattr(X, "to_dict"):
        return pd.DataFrame(X.to_dict(as_series=False))  # polars
    return pd.DataFrame(X).add_prefix("x")


def _as_labels(values: pd.Series) -> pd.Categorical:
    return pd.Categorical(values.astype(object).map(as_text, na_action="ignore"))
