"""A transformer for a partition that is already known."""

from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Tags

from softcut._types import Data
from softcut.inputs import Columns, as_frame, check_training_size, learn_columns, read_table
from softcut.partition._partition import Partition
from softcut.partition._partitioner import Partitioner


class PartitionTransformer(Partitioner):
    """Encode a table by a ready `Partition`. It needs neither training data nor `fit`.

    Parameters
    ----------
    partition : Partition, optional
        Without one, `fit` is needed: it learns the categories, and leaves numeric columns whole.
    encode : {"auto", "ordinal", "onehot", "memberships", "labels", "woe"}, default="auto"
        What `transform` returns. "auto" is memberships if any set has a slope, and otherwise
        ordinal codes. "woe" needs a partition that has learned it.

    Attributes
    ----------
    partition_ : Partition
    cuts_ : list of ndarray
        For each column, the points at which neighbouring sets cross.

    Examples
    --------
    >>> PartitionTransformer(Partition.from_cuts([[18, 65]]), "labels").transform([[40]])
    array([['(18, 65]']], dtype=object)
    """

    def __init__(self, partition: Partition | None = None, encode: str = "auto") -> None:
        self.partition = partition
        self.encode = encode

    @classmethod
    def load(cls, path: str | PathLike[str], encode: str = "auto") -> Self:
        """A working transformer from a file that `Partition.save` wrote."""
        return cls(Partition.load(path), encode)

    def check_parameters(self) -> None:
        super().check_parameters()
        if not isinstance(self.partition, Partition | None):
            raise ValueError(
                f"partition must be a Partition, got {self.partition!r}. "
                "PartitionTransformer.load reads one from a file."
            )

    def fit(self, X: Data, y: Data = None) -> Self:
        """Check that X has the partition's columns. A given partition never changes."""
        self.check_parameters()
        frame = as_frame(X)
        check_training_size(*frame.shape)
        if self.partition is None:
            columns = learn_columns(frame, None)
            whole = [None] * len(columns)
            self._whole = Partition(whole, names=columns.names, categories=columns.categories)
        self._column_labels = frame.columns
        read_table(frame, self.columns_)
        return self

    # The fitted attributes follow from the parameter, so that a clone works without `fit` too.

    @property
    def partition_(self) -> Partition:  # type: ignore[override]
        self.check_parameters()
        return self._whole if self.partition is None else self.partition

    @property
    def columns_(self) -> Columns:  # type: ignore[override]
        return self.partition_.columns

    @property
    def n_features_in_(self) -> int:
        return len(self.columns_)

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        names = self.columns_.names or getattr(self, "_column_labels", ())
        if len(names) == 0 or not all(isinstance(name, str) for name in names):
            raise AttributeError("The partition has no column names.")
        return np.array(names, dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return self.partition is not None or hasattr(self, "_whole")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = self.partition is None
        return tags

    def _may_have_woe(self) -> bool:
        return self.partition is not None

    def _is_fuzzy(self) -> bool:
        a, b, c, d = self.partition_.corners.T
        return bool(((a < b) | (c < d)).any())

    def _no_cut_reason(self, column: int) -> str:
        return "the partition has no cut here"
