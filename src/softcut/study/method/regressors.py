"""The counterpart of the benchmark's SVM for a quantity."""

from typing import Any, Self

import numpy as np
from sklearn.svm import SVR

from softcut._types import Floats


class ScaledSVR(SVR):
    """Fits the standardised target, since `C` and `epsilon` are in the target's unit."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.mean_, self.scale_ = np.mean(y), np.std(y) or 1.0
        return super().fit(X, (y - self.mean_) / self.scale_, sample_weight)

    def predict(self, X: Any) -> Floats:
        return super().predict(X) * self.scale_ + self.mean_
