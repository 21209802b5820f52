"""The part of scikit-learn's input contract that all estimators share."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from softcut._types import Data, Ints
from softcut.inputs._parameters import check_seed
from softcut.inputs._table import Columns, Table, as_frame, check_names, check_order, read_table


class TableEstimator(BaseEstimator):
    """An estimator of tables with numeric, nominal, missing, interval and fuzzy values."""

    columns_: Columns

    def check_parameters(self) -> None:
        """Raise a ValueError that names an invalid parameter. `fit` calls this first."""
        check_seed(getattr(self, "random_state", None))

    def _start_fit(self, X: Data, y: Data) -> pd.DataFrame:
        self.check_parameters()
        frame = as_frame(X)
        validate_data(self, frame, y, skip_check_array=True)
        # Labels that are not text are no feature names, but can still show a change of order.
        self._column_labels = frame.columns
        return frame

    def _read_fitted(self, X: Data) -> Table:
        check_is_fitted(self, "columns_")
        frame = as_frame(X)
        check_names(frame, self.columns_)
        if frame is X and not frame.columns.equals(self._column_labels):
            check_order(frame.columns.tolist(), self._column_labels.tolist())
        validate_data(self, frame, reset=False, skip_check_array=True)
        return read_table(frame, self.columns_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class TableClassifier(ClassifierMixin, TableEstimator):
    def predict(self, X: Data) -> NDArray[Any]:
        """The most probable class of each row."""
        probabilities = self.predict_proba(X)
        return self.classes_[probabilities.argmax(axis=1)]


def read_classes(y: Data, n_rows: int) -> tuple[NDArray[Any], Ints]:
    """The sorted classes, and each row's position among them. Rows pair up by position."""
    # Checked first, since NumPy would turn a NaN in a list of words into the class "nan".
    if missing := int(np.sum(pd.isna(np.asarray(y, dtype=object)))):
        raise ValueError(f"y contains NaN: {missing} rows have no class. Drop them first.")
    labels = column_or_1d(y.to_numpy() if isinstance(y, pd.Series) else y, warn=True)
    if len(labels) != n_rows:
        raise ValueError(f"X has {n_rows} rows but y has {len(labels)}.")
    if type_of_target(labels, input_name="y", raise_unknown=True) == "continuous":
        raise ValueError("Unknown label type: y is continuous, and this method needs classes.")
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {classes.tolist()[0]!r}; at least two are needed.")
    return classes, codes.astype(np.int64)
