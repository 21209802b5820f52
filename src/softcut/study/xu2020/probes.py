"""What this paper measures of a fitted model, besides its predictions."""

import numpy as np
from sklearn.base import clone

from softcut.evaluation.fitting import Evaluation, fit_seconds
from softcut.evaluation.steps.encoding import make_encoder

_ENOUGH_SECONDS, _MOST_PAIRS = 0.05, 25


def time_ratio(evaluation: Evaluation) -> None:
    """The model's fit time on the bins, over that on the raw columns."""
    if evaluation.partition is None or not evaluation.fold.is_timed:
        return
    X, y = evaluation.fold.X_train, evaluation.fold.y_train
    both = evaluation.encoded.X_train, make_encoder(X, None, expand=True).fit_transform(X)
    # A machine's speed drifts by more than the difference, so the two fits take turns.
    pairs: list[list[float]] = []
    while np.sum(pairs) < _ENOUGH_SECONDS and len(pairs) < _MOST_PAIRS:
        pairs.append([fit_seconds(clone(evaluation.model, safe=False), each, y) for each in both])
    on_bins, on_columns = np.min(pairs, axis=0)
    evaluation.metrics["fit_time_ratio"] = float(on_bins / on_columns)
