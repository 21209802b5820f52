"""What every discretizer and fuzzifier does once it has its partition."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from softcut._types import Data, Floats
from softcut.inputs._estimator import TableEstimator
from softcut.inputs._parameters import check_choice
from softcut.partition._partition import Partition, dense_memberships, set_codes

ENCODINGS = ("auto", "memberships", "ordinal", "onehot")


class Partitioner(OneToOneFeatureMixin, TransformerMixin, TableEstimator):
    """A transformer whose `fit` sets `partition_`."""

    encode: str
    partition_: Partition

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("encode", self.encode, ENCODINGS)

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

    def transform(self, X: Data) -> Floats:
        """Encode X as `encode` says. A missing value or an unknown category stays NaN."""
        table, encoding = self._read_fitted(X), self._encoding()
        if encoding == "memberships":
            return dense_memberships(self.partition_, table)
        codes = set_codes(self.partition_, table)
        if encoding == "ordinal":
            return codes
        n_sets = self.partition_.n_sets
        position = np.arange(n_sets.sum()) - np.repeat(self.partition_.offsets[:-1], n_sets)
        spread = np.repeat(codes, n_sets, axis=1)
        return np.where(np.isnan(spread), np.nan, spread == position)

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> NDArray[Any]:
        """The input names for ordinal codes; otherwise `name_label` for each set."""
        names = super().get_feature_names_out(input_features)
        if self._encoding() == "ordinal":
            return names
        labels = self.partition_.labels
        return np.array(
            [f"{name}_{label}" for column, name in enumerate(names) for label in labels(column)],
            dtype=object,
        )
