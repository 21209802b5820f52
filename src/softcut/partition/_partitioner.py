"""What every discretizer and fuzzifier does once it has its partition."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from softcut._sql import Query
from softcut._types import Data, Floats, Ints
from softcut.inputs import Table, TableEstimator, as_frame, check_choice
from softcut.partition._counts import count_bins, with_missing_bins, with_woe
from softcut.partition._encodings import encode_memberships, encode_onehot, encode_woe, output_names
from softcut.partition._layout import bin_codes, bin_names, is_grouped, missing_cells
from softcut.partition._partition import Partition
from softcut.partition._queries import sql_outputs
from softcut.partition._summary import describe_columns

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ENCODINGS = ("auto", "memberships", "ordinal", "onehot", "labels", "woe")
_ENCODERS = {
    "memberships": encode_memberships,
    "ordinal": bin_codes,
    "onehot": encode_onehot,
    "labels": bin_codes,
    "woe": encode_woe,
}


class Partitioner(OneToOneFeatureMixin, TransformerMixin, TableEstimator):
    """A transformer whose `fit` sets `partition_`."""

    encode: str
    partition_: Partition
    _is_supervised = False

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("encode", self.encode, ENCODINGS)
        if self.encode == "woe" and not self._may_have_woe():
            raise ValueError(
                f"encode='woe' needs a supervised partitioner, and {type(self).__name__} ignores "
                "y. Partition.with_woe(X, y) adds weight of evidence to any partition."
            )

    def _may_have_woe(self) -> bool:
        return self._is_supervised

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self._is_supervised
        return tags

    def _learn_from_classes(
        self, frame: pd.DataFrame, table: Table, classes: NDArray[Any], labels: Ints
    ) -> None:
        """Add bins for missing values, and the weight of evidence, to the learned sets."""
        # Codes mark a missing value as NaN. Zeros in many columns are far harder to learn from.
        if len(classes) > 1 and self._encoding() in ("onehot", "memberships"):
            is_missing = missing_cells(frame, table)
            self.partition_ = with_missing_bins(self.partition_, is_missing, labels)
        # Two classes get it even if unasked, since `encode` may change after `fit`.
        if len(classes) == 2 or self.encode == "woe":
            counts = count_bins(self.partition_, frame, table, labels, np.ones(len(labels)))
            self.partition_ = with_woe(self.partition_, classes, counts)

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
        """Encode X as `encode` says.

        A missing value without a bin, or an unseen category, is NaN in codes and labels, and 0 in
        all its one-hot or membership columns.
        """
        table, encoding = self._read_fitted(X), self._encoding()
        result = _ENCODERS[encoding](self.partition_, as_frame(X), table)
        return self._labels(result) if encoding == "labels" else result

    def to_sql(
        self, table: str | Sequence[str], keep: Sequence[str] = (), dialect: str | None = None
    ) -> str:
        """One SELECT that gives `transform` of a table, with NULL for NaN.

        Parameters
        ----------
        table : str, or a tuple such as (schema, name)
            Its columns have the fitted names, or else x0, x1 and so on.
        keep : list of str, optional
            Columns of the table to carry along, such as its key.
        dialect : str, default="sqlite"
            The database, as sqlglot names it, such as "postgres", "duckdb" or "mysql".

        Examples
        --------
        >>> from softcut import MDLPDiscretizer
        >>> print(MDLPDiscretizer().fit([[1], [2]] * 9, ["no", "yes"] * 9).to_sql("loans", ["id"]))
        SELECT
          t."id",
          CASE WHEN t."x0" <= 1.5e0 THEN 0 WHEN t."x0" > 1.5e0 THEN 1 END AS "x0"
        FROM "loans" t
        """
        names = tuple(super().get_feature_names_out().tolist())
        columns = replace(self.partition_.columns, names=names)
        sql = Query(columns, table, () if keep is None else keep, dialect)
        outputs = sql_outputs(self.partition_, self._encoding(), sql)
        return sql.select(dict(zip(self.get_feature_names_out(), outputs, strict=True)))

    def _labels(self, codes: Floats) -> Any:
        names = [bin_names(self.partition_, column) for column in range(codes.shape[1])]
        # A missing value picks the last entry.
        columns = zip(names, np.nan_to_num(codes.T, nan=-1).astype(np.int64), strict=True)
        chosen = getattr(self, "_sklearn_output_config", {})
        if chosen.get("transform", get_config()["transform_output"]) == "polars":
            import polars as pl

            # polars cannot type an array of objects that holds a gap.
            return pl.DataFrame([pl.Series([*n, None], strict=False)[at] for n, at in columns])
        return np.column_stack([np.array([*n, np.nan], dtype=object)[at] for n, at in columns])

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> NDArray[Any]:
        """The input names; for one-hot or memberships, a name like `age_18_to_65` for each bin."""
        names = super().get_feature_names_out(input_features)
        if self._encoding() not in ("onehot", "memberships"):
            return names
        return np.array(output_names(self.partition_, names.tolist()), dtype=object)

    def summary(self, X: Data = None, y: Data = None, sample_weight: Data = None) -> pd.DataFrame:
        """A row for each column: its type, number of sets and cuts, or why it has no cut.

        With `encode="woe"` it has the information value on the training rows too. With X it has
        a row for each bin instead, as in `Partition.summary`.
        """
        check_is_fitted(self, "partition_")
        if X is not None or y is not None:
            return self.partition_.summary(X, y, sample_weight)
        summary, grouped = describe_columns(self.partition_), is_grouped(self.partition_)
        if self.encode == "woe" and self.partition_.woe:
            summary["iv"] = self.partition_.woe.information_values
        unknown = np.zeros(len(summary), bool)
        is_empty, is_constant = (getattr(self, n, unknown) for n in ("_is_empty", "_is_constant"))

        def reason(column: int, kind: str, n_sets: int) -> str:
            if kind == "numeric" and n_sets > 1:
                return ""
            if is_empty[column] or n_sets == 0:
                return "all values are missing"
            if grouped[column]:
                return f"nominal: {len(self.columns_.categories[column] or ())} categories, grouped"
            if kind == "nominal":
                return "nominal: each category is a set"
            return "constant" if is_constant[column] else self._no_cut_reason(column)

        rows = zip(range(len(summary)), summary["type"], summary["sets"], strict=True)
        return summary.assign(reason=[reason(*row) for row in rows])

    def plot(
        self, X: Data = None, y: Data = None, columns: Sequence[int | str] | None = None
    ) -> "Figure":
        """Draw the bins, with their rows and event rates in X and y, as `Partition.plot` does."""
        check_is_fitted(self, "partition_")
        return self.partition_.plot(X, y, columns)
