"""What the tree and the forest share: their settings, and how they read a table."""

import math
from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np
from sklearn.base import BaseEstimator

from softcut._types import Data, Floats, Ints
from softcut.inputs import (
    ClassWeight,
    TableClassifier,
    check_choice,
    check_class_weight,
    check_integer,
    check_real,
    learn_columns,
    make_generator,
    read_classes,
    read_table,
    read_weights,
    weigh_classes,
)
from softcut.models.forest._arrays import Cells, Search
from softcut.models.forest._binary import BOUNDARY, MIN_DEGREE, NUMBER
from softcut.models.forest._default import default_partitioner
from softcut.models.forest._growers import BinaryGrower, MultiwayGrower
from softcut.models.forest._multiway import Limits
from softcut.models.forest._readers import BoundaryReader, NumberReader, SetReader
from softcut.models.forest._sharpness import sharp_columns
from softcut.models.forest._weights import class_factors, in_rows, observations
from softcut.partition import Memberships, Partition, check_partitioner, obtain_partition


class FuzzyTreeModel(TableClassifier):
    """A classifier of one or more fuzzy trees."""

    splits: str
    partitioner: BaseEstimator | Partition | None
    max_features: int | float | str | None
    n_thresholds: int | None
    max_terms: int
    softness: float
    min_node_weight: float
    max_depth: int | None
    class_weight: ClassWeight
    categorical_features: Sequence[int | str] | None
    _reader: SetReader | BoundaryReader | NumberReader

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("splits", self.splits, ("binary", "multiway"))
        check_partitioner(self.partitioner)
        _n_draws(self.max_features, 1, 1)
        if self.n_thresholds is not None:
            check_integer("n_thresholds", self.n_thresholds, 1, 10**6)
        check_integer("max_terms", self.max_terms, 1, 100)
        check_real("softness", self.softness, 0, 10)
        check_real("min_node_weight", self.min_node_weight, 0)
        if self.max_depth is not None:
            check_integer("max_depth", self.max_depth, 1)
        check_class_weight(self.class_weight)

    def _prepare(
        self, X: Data, y: Data, sample_weight: Data, *, alone: bool
    ) -> tuple[BinaryGrower | MultiwayGrower, np.random.Generator]:
        frame, rng = self._start_fit(X, y), make_generator(self.random_state)
        self.classes_, labels = read_classes(y, len(frame))
        weights = read_weights(sample_weight, len(frame))
        weights = in_rows(weigh_classes(weights, self.class_weight, self.classes_, labels))
        counted = slice(None) if weights.all() else weights > 0
        if self.splits == "binary" and self.partitioner is None:
            self.partitioner_ = self.partition_ = None
            self.columns_ = learn_columns(frame, self.categorical_features)
            table = read_table(frame, self.columns_)
            self._reader = NumberReader(table, weights > 0)
        else:
            given = default_partitioner() if self.partitioner is None else self.partitioner
            self.partitioner_, partition = obtain_partition(
                given, self.categorical_features, frame.iloc[counted], labels[counted], rng
            )
            self.partition_, self.columns_ = partition, partition.columns
            table = read_table(frame, self.columns_)
            self._reader = (BoundaryReader if self.splits == "binary" else SetReader)(partition)

        cells, n_usable = self._reader.read(table), len(self._reader.usable)
        n_draws = min(_n_draws(self.max_features, frame.shape[1], n_usable), max(n_usable, 1))
        n_classes, min_weight = len(self.classes_), float(self.min_node_weight)
        # The paper's forest takes copies of a row as they come.
        seen = observations(table.values, labels, weights, merge=self.splits == "binary")
        # Pure leaves vote alike whatever they weigh, so in a forest a class's weight acts on votes.
        self._class_factors = (
            np.ones(n_classes) if alone else class_factors(seen, labels, n_classes)
        )
        weights, self.sharp_features_ = weights / self._class_factors[labels], np.empty(0, np.int64)
        if isinstance(cells, Memberships):
            limits = Limits(n_draws, min_weight, int(min(self.max_depth or n_usable, n_usable)))
            return MultiwayGrower(cells, labels, weights, n_classes, limits), rng
        # A copy of a row would pass for a neighbour that agrees with it.
        counts = np.zeros(len(labels))
        counts[seen.rows] = 1.0 if seen.merged else weights[seen.rows]
        # A lone tree sharpens a cut by repeating it, so it needs help in fewer columns.
        saving = 0.3 if alone else 0.05
        sharp = sharp_columns(cells.values, cells.kinds == NUMBER, labels, counts, saving)
        sharp &= cells.kinds != BOUNDARY
        self.sharp_features_ = self._reader.usable[sharp]
        # Dividing rows at soft thresholds helps a lone tree, and only slows a forest down.
        divides = alone or self.partition_ is not None
        search = Search(
            n_draws,
            int(self.n_thresholds or 0),
            int(self.max_terms),
            float(self.softness),
            min_weight,
            int(min(self.max_depth or 2**31, 2**31)),
            MIN_DEGREE if divides else 1.0,
            sharp,
            np.flatnonzero(sharp),
            self._class_factors,
        )
        return BinaryGrower(cells, labels, weights, n_classes, search), rng

    def _cells(self, X: Data) -> tuple[Memberships | Cells, Ints]:
        table = self._read_fitted(X)
        return self._reader.read(table), np.arange(table.n_rows)

    def _importances(self, gains: Floats) -> Floats:
        spread = np.zeros(len(self.columns_))
        spread[self._reader.usable] = gains
        return spread / (spread.sum() or 1)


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
