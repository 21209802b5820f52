"""How the additive estimators read their training rows."""

import numpy as np
from sklearn.base import is_classifier

from softcut._types import Data
from softcut.inputs import (
    learn_columns,
    make_generator,
    read_classes,
    read_numbers,
    read_table,
    read_weights,
    weigh_classes,
)
from softcut.models.additive._sample import Sample, make_sample
from softcut.models.readable._estimator import ReadableEstimator
from softcut.partition import obtain_partition

MOST_CLASSES = 200
MOST_SETS = 500


class AdditiveEstimator(ReadableEstimator):
    def _read_sample(self, X: Data, y: Data, sample_weight: Data) -> Sample:
        frame = self._start_fit(X, y)
        classes, factors = [], None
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
        table = read_table(frame, columns)
        return make_sample(table, y.astype(float), weights, partition, tuple(classes), factors)
