"""What every discretizer and fuzzifier does once it has its partition."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from softcut._names import distinct
from softcut._types import Data, Floats
from softcut.inputs import Table, TableEstimator, check_choice
from softcut.partition._partition import Partition, dense_memberships, onehot_codes, set_codes
from softcut.partition._summary import describe_columns

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ENCODINGS = ("auto", "memberships", "ordinal", "onehot", "labels")


class Partitioner(OneToOneFeatureMixin, TransformerMixin, TableEstimator):
    """A transformer whose `fit` sets `partition_`."""

    encode: str
    partition_: Partition

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("encode", self.encode, ENCODINGS)

    def _note_training(self, table: Table) -> None:
        """Remember which columns are empty or constant, for `summary`."""
        low, high = np.fmin.reduce(table.values, axis=1), np.fmax.reduce(table.values, axis=1)
        self._is_empty, self._is_constant = np.isnan(low), low == high

    def _no_cut_reason(self, column: int) -> str:
        """Why the method left this numeric column whole, though it has several values."""
        return "the method found no cut"

    def _is_fuzzy(self) -> bool:
        return False

    def _encoding(self) -> str:
        check_choice("encode", self.encode, ENCODINGS)
        if self.encode != "auto":
            return self.encode
        return "memberships" if self._is_fuzzy() else "ordinal"

    @property
    def cuts_(self) -> list[Floats]:
        """One ascending array of cuts for each input column."""
        check_is_fitted(self, "partition_")
        return self.partition_.cuts

    def transform(self, X: Data) -> NDArray[Any]:
        """Encode X as `encode` says. A missing value or an unknown category stays NaN."""
        table, encoding = self._read_fitted(X), self._encoding()
        if encoding == "memberships":
            return dense_memberships(self.partition_, table)
        if encoding == "onehot":
            return onehot_codes(self.partition_, table)
        codes = set_codes(self.partition_, table)
        return codes if encoding == "ordinal" else self._labels(codes)

    def _labels(self, codes: Floats) -> Any:
        names = [
            self.partition_.labels(column) if categories is None else categories
            for column, categories in enumerate(self.partition_.columns.categories)
        ]
        # A missing value picks the last entry.
        columns = zip(names, np.nan_to_num(codes.T, nan=-1).astype(np.int64), strict=True)
        chosen = getattr(self, "_sklearn_output_config", {})
        if chosen.get("transform", get_config()["transform_output"]) == "polars":
            import polars as pl

            # polars cannot type an array of objects that holds a gap.
            return pl.DataFrame([pl.Series([*n, None], strict=False)[at] for n, at in columns])
        return np.column_stack([np.array([*n, np.nan], dtype=object)[at] for n, at in columns])

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> NDArray[Any]:
        """The input names for ordinal codes and labels; otherwise `name_label` for each set."""
        names = super().get_feature_names_out(input_features)
        if self._encoding() in ("ordinal", "labels"):
            return names
        labels = self.partition_.labels
        joined = [f"{name}_{label}" for j, name in enumerate(names) for label in labels(j)]
        return np.array(distinct(joined), dtype=object)

    def summary(self) -> pd.DataFrame:
        """A row for each column: its type, number of sets and cuts, or why it has no cut."""
        check_is_fitted(self, "partition_")
        summary = describe_columns(self.partition_)
        unknown = np.zeros(len(summary), bool)
        is_empty, is_constant = (getattr(self, n, unknown) for n in ("_is_empty", "_is_constant"))

        def reason(column: int, kind: str, n_sets: int) -> str:
            if kind == "numeric" and n_sets > 1:
                return ""
            if is_empty[column] or n_sets == 0:
                return "all values are missing"
            if kind == "nominal":
                return "nominal: each category is a set"
            return "constant" if is_constant[column] else self._no_cut_reason(column)

        rows = zip(range(len(summary)), summary["type"], summary["sets"], strict=True)
        return summary.assign(reason=[reason(*row) for row in rows])

    def plot(
        self, X: Data = None, y: Data = None, columns: Sequence[int | str] | None = None
    ) -> "Figure":
        """Draw the sets over the class histograms of X, as `Partition.plot` does."""
        check_is_fitted(self, "partition_")
        return self.partition_.plot(X, y, columns)
