"""What the tree and the forest share: their partition and their limits."""

import math
from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np
from sklearn.base import BaseEstimator

from softcut._types import Data, Floats, Ints
from softcut.forest._default import default_partitioner
from softcut.forest._growth import Limits, Tree
from softcut.inputs._estimator import TableClassifier, read_classes
from softcut.inputs._parameters import check_choice, check_integer, check_real, make_generator
from softcut.inputs._table import read_table
from softcut.partition._consumer import check_partitioner, obtain_partition
from softcut.partition._memberships import Memberships
from softcut.partition._partition import Partition, branch_shares


class PartitionClassifier(TableClassifier):
    """A classifier of trees whose nodes branch into the sets of a partition."""

    splits: str
    partitioner: BaseEstimator | Partition | None
    max_features: int | float | str | None
    min_node_weight: float
    max_depth: int | None
    categorical_features: Sequence[int | str] | None

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("splits", self.splits, ("multiway",))
        check_partitioner(self.partitioner)
        _n_draws(self.max_features, 1, 1)
        check_real("min_node_weight", self.min_node_weight, 0)
        if self.max_depth is not None:
            check_integer("max_depth", self.max_depth, 1)

    def _prepare(self, X: Data, y: Data) -> tuple[Memberships, Ints, Limits, np.random.Generator]:
        frame, rng = self._start_fit(X, y), make_generator(self.random_state)
        self.classes_, labels = read_classes(y, len(frame))
        given = default_partitioner() if self.partitioner is None else self.partitioner
        self.partitioner_, self.partition_ = obtain_partition(
            given, self.categorical_features, frame, labels, rng
        )
        self.columns_ = self.partition_.columns
        n_usable = len(self._usable)
        limits = Limits(
            n_draws=_n_draws(self.max_features, frame.shape[1], n_usable),
            min_weight=float(self.min_node_weight),
            max_depth=int(min(self.max_depth or n_usable, n_usable)),
        )
        table = read_table(frame, self.partition_.columns)
        return branch_shares(self.partition_, table, self._usable), labels, limits, rng

    @property
    def _usable(self) -> Ints:
        """The columns that can split a node."""
        return np.flatnonzero(self.partition_.n_sets > 1)

    def _cells(self, X: Data) -> tuple[Memberships, Ints]:
        table = self._read_fitted(X)
        return branch_shares(self.partition_, table, self._usable), np.arange(table.n_rows)

    def _importances(self, trees: Sequence[Tree]) -> Floats:
        gains = np.zeros(len(self.partition_.columns))
        gains[self._usable] = sum(tree.importances for tree in trees)
        return gains / (gains.sum() or 1)


def _n_draws(max_features: object, n_columns: int, n_usable: int) -> int:
    named = {
        None: n_columns,
        "sqrt": math.isqrt(n_columns),
        "sqrt_usable": math.isqrt(n_usable),
        "log2": int(math.log2(n_columns)),
    }
    if isinstance(max_features, str | None) and max_features in named:
        return max(1, named[max_features])
    if isinstance(max_features, Integral) and int(max_features) >= 1:
        return int(max_features)
    if isinstance(max_features, Real) and 0 < float(max_features) <= 1:
        return max(1, int(float(max_features) * n_columns))
    raise ValueError(
        "max_features must be 'sqrt', 'sqrt_usable', 'log2', None, a number of columns, or a "
        f"share of them above 0 and up to 1.0, got {max_features!r}."
    )
