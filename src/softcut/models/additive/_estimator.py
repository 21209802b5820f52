"""How the additive estimators read their training rows."""

import warnings
from collections.abc import Callable
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from softcut._types import Bools, Data, Floats
from softcut.inputs import (
    learn_columns,
    make_generator,
    read_classes,
    read_numbers,
    read_table,
    read_weights,
    weigh_classes,
)
from softcut.models.additive._sample import Sample, evidence, merge_rows
from softcut.models.additive._sum import Sum
from softcut.models.readable._estimator import ReadableEstimator
from softcut.partition import obtain_partition

MOST_CLASSES = 200
MOST_SETS = 500
# A target is far if a gap of so many times the range of the rest parts it from them.
_FAR = 10.0
# The share of the rows on each side that may be far, and the fewest different targets to judge by.
_FAR_SHARE, _FEWEST_TARGETS = 0.025, 20


class AdditiveEstimator(ReadableEstimator):
    def _fit_sum(self, X: Data, y: Data, sample_weight: Data, fit: Callable[[Sample], Sum]) -> Self:
        sample = self._read_sample(self._start_fit(X, y), y, sample_weight)
        return self._keep(fit(sample) if sample.classes else _without_slips(sample, fit))

    def _read_sample(self, frame: pd.DataFrame, y: Data, sample_weight: Data) -> Sample:
        classes, factors = [], np.empty(0)
        if is_classifier(self):
            self.classes_, y = read_classes(y, len(frame))
            if len(classes := self.classes_.tolist()) > MOST_CLASSES:
                raise ValueError(
                    f"y has {len(classes):,} classes, and {type(self).__name__} takes at most "
                    f"{MOST_CLASSES}. Merge the rare ones."
                )
            weights = read_weights(sample_weight, len(frame))
            totals = np.bincount(y, weights / weights.max()).astype(float)
            codes = np.arange(len(classes))
            factors = weigh_classes(totals, self.class_weight, self.classes_, codes)
            factors = factors / np.where(totals > 0, totals, 1)
            weights *= factors[y] > 0
        else:
            y, weights = read_numbers(y, len(frame)), read_weights(sample_weight, len(frame))
        if not (counted := weights > 0).all():
            frame, y, weights = frame.iloc[counted], y[counted], weights[counted]

        partition = self.partitioner_ = self.partition_ = None
        if self.partitioner is None:
            columns = learn_columns(frame, self.categorical_features)
        else:
            given = self.partitioner, self.categorical_features
            rng = make_generator(self.random_state)
            self.partitioner_, partition = obtain_partition(*given, frame, y, rng)
            self.partition_, columns = partition, partition.columns
            if (n_sets := partition.n_sets * columns.is_numeric).max() > MOST_SETS:
                raise ValueError(
                    f"Column {columns.name(int(n_sets.argmax()))!r} has {n_sets.max():,} sets, and "
                    f"{type(self).__name__} takes at most {MOST_SETS}. Use a coarser partitioner."
                )
        values, y, counts = merge_rows(read_table(frame, columns).values, y.astype(float), weights)
        weights = evidence(values, y, counts, factors)
        return Sample(columns, partition, tuple(classes), values, y, weights, counts)


def _without_slips(sample: Sample, fit: Callable[[Sample], Sum]) -> Sum:
    """Under least squares, one target of -999 would drown all that the other rows tell."""
    model, is_far = fit(sample), _far_targets(sample.y)
    if not is_far.any():
        return model
    middle, far = np.median(sample.y), sample.rows(is_far)
    is_slip = is_far.copy()
    is_slip[is_far] = (model.predict(far.values) - middle) / (far.y - middle) < 0.5
    if not is_slip.any():
        return model
    warnings.warn(
        f"{is_slip.sum()} of the training rows were left out. Their targets, such as "
        f"{sample.y[is_slip][0]:g}, lie far from all the others, and no column explains them.",
        stacklevel=4,
    )
    return fit(sample.rows(~is_slip))


def _far_targets(y: Floats) -> Bools:
    ascending, n_outer = np.sort(y), max(int(_FAR_SHARE * len(y)), 2)
    if len(np.unique(y)) < _FEWEST_TARGETS:
        return np.zeros(len(y), bool)
    low, high = ascending[n_outer], ascending[-n_outer - 1]
    # The rest takes in its neighbours for as long as any is near, and so keeps a long tail.
    while True:
        is_far = (y < low - _FAR * (high - low)) | (y > high + _FAR * (high - low))
        if low == high or (y[~is_far].min(), y[~is_far].max()) == (low, high):
            return is_far & (low < high)
        low, high = y[~is_far].min(), y[~is_far].max()
