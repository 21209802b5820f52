"""What this paper measures of a fitted model, besides its predictions."""

import copy
from typing import Any

from sklearn.base import clone

from softcut.evaluation.fitting import Evaluation


def rescore(evaluation: Evaluation, *, variants: dict[str, dict[str, Any]]) -> None:
    """Predict the test rows again, with other settings for prediction and no new fit."""
    X = evaluation.encoded.X_test
    for label, changes in variants.items():
        # With no column selected, the model is a constant that lacks those settings.
        variant = copy.copy(evaluation.model).set_params(**changes if X.shape[1] else {})
        evaluation.predictions["test", label] = variant.predict(X)


def crisp_twin(evaluation: Evaluation) -> None:
    """Predict the test rows with the same forest, grown on the same cuts with no overlap."""
    fuzzy, fold = evaluation.partition, evaluation.encoded
    assert fuzzy is not None
    crisp = fuzzy.with_cuts({j: cuts for j, cuts in enumerate(fuzzy.cuts) if len(cuts)})
    twin = clone(evaluation.model).set_params(partitioner=crisp).fit(fold.X_train, fold.y_train)
    evaluation.predictions["test", "crisp"] = twin.predict(fold.X_test)
