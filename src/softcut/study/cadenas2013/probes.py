"""What this paper measures of a fitted model, besides its predictions."""

import copy
from typing import Any

from softcut.evaluation.fitting import Evaluation


def rescore(evaluation: Evaluation, *, variants: dict[str, dict[str, Any]]) -> None:
    """Predict the test rows again, with other settings for prediction and no new fit."""
    X = evaluation.encoded.X_test
    for label, changes in variants.items():
        # With no column selected, the model is a constant that lacks those settings.
        variant = copy.copy(evaluation.model).set_params(**changes if X.shape[1] else {})
        evaluation.predictions["test", label] = variant.predict(X)
