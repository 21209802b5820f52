"""The step that predicts: it encodes the table for its model, and turns shares into decisions."""

import traceback
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.utils import ClassifierTags, RegressorTags, Tags
from sklearn.utils.metaestimators import available_if

from softcut._types import Floats
from softcut.inputs import TableClassifier
from softcut.study.method.choosing import Choice, choice_in
from softcut.study.method.encoding import encoder_for
from softcut.study.method.rows import Fit, Rows, Step, as_rows, dependence_for, takes


def _gives_shares(step: "ModelStep") -> bool:
    return not step.regression and hasattr(step.estimator, "predict_proba")


def _gives_margins(step: "ModelStep") -> bool:
    has_them = hasattr(step.estimator, "decision_function")
    return has_them and not step.regression and not _gives_shares(step)


class ModelStep(Step):
    """`encoding` is "raw" or a value of the config's `bins`.

    With `balance` b, a class that has the share s of the training rows counts s ** -b times in a
    decision: 0 suits accuracy, and 1 balanced accuracy. Probabilities are weighed only to decide,
    so `predict_proba` stays as the model gave it. A model with none is fitted with the weights.
    A model whose `class_weight` is set is left alone.
    """

    def __init__(
        self, estimator: Any, regression: bool = False, encoding: str = "auto", balance: float = 0
    ) -> None:
        super().__init__(estimator, regression)
        self.encoding = encoding
        self.balance = balance

    def prepare(self, rows: Rows, y: NDArray[Any]) -> Fit:
        model, self.encoder_ = self._copy(rows), None
        if rows.X.shape[1] == 0:
            # With no column selected, all that can be learned is the mean or the commonest class.
            model = DummyRegressor() if self.regression else DummyClassifier()
        elif self.encoding != "raw" and not takes(type(model), "partitioner"):
            self.encoder_ = encoder_for(model, rows.X, rows.inputs, self.encoding)
        X = rows.X if self.encoder_ is None else self.encoder_.fit_transform(rows.X)
        self.estimator_, self.weights_ = model, None
        by_row = dependence_for(model, rows.X)
        if not self.regression:
            self.classes_, codes = np.unique(y, return_inverse=True)
            if self.balance and getattr(model, "class_weight", None) is None:
                by_row |= self._weigh(codes)
        name, values = choice_in(getattr(model, "__dict__", {}))
        if values:
            model = Choice(model, name, values, self.regression, self.balance)
            by_row |= {"index": rows.X.index}
        return Fit(model, X, y, by_row)

    def _weigh(self, codes: NDArray[Any]) -> dict[str, NDArray[Any]]:
        model, counts = self.estimator_, np.bincount(codes)
        weights = (len(codes) / (len(counts) * counts)) ** self.balance
        if hasattr(model, "predict_proba"):
            # A model that has learned nothing gives a tie, which goes to the commonest class.
            self.weights_ = weights * (1 + 1e-9 * counts / len(codes))
        elif takes(type(model), "class_weight"):
            by_class = dict(zip(self.classes_.tolist(), weights.tolist(), strict=True))
            model.class_weight = "balanced" if self.balance == 1 else by_class
        elif takes(type(model).fit, "sample_weight"):
            return {"sample_weight": weights[codes]}
        return {}

    def encode(self, X: pd.DataFrame | Rows) -> Any:
        """The table as the model sees it. `shares`, `margins` and `decide` take this form."""
        frame = as_rows(X).X
        return frame if self.encoder_ is None else self.encoder_.transform(frame)

    def shares(self, encoded: Any) -> Floats | None:
        """The probabilities of `classes_`, if there are any: a model needs only `predict`."""
        try:
            return self._shares(encoded) if _gives_shares(self) else None
        except MemoryError:
            raise
        except Exception:
            traceback.print_exc()
            return None

    def _shares(self, encoded: Any) -> Floats:
        known = np.asarray(self.estimator_.classes_).tolist()
        order = [known.index(label) for label in self.classes_.tolist()]
        return np.asarray(self.estimator_.predict_proba(encoded))[:, order]

    def margins(self, encoded: Any) -> Floats | None:
        """Decision values in place of probabilities, with a column for each of `classes_`."""
        if not _gives_margins(self):
            return None
        if isinstance(self.estimator_, DummyClassifier):
            return np.zeros((len(encoded), len(self.classes_)))
        found = np.asarray(self.estimator_.decision_function(encoded))
        found = np.column_stack([-found, found]) if found.ndim == 1 else found
        return found if found.shape[1] == len(self.classes_) else None

    def decide(self, encoded: Any, shares: Floats | None = None) -> Any:
        """`shares` spares computing them again."""
        if shares is None and self.weights_ is not None:
            shares = self.shares(encoded)
        if shares is not None and self.weights_ is not None:
            return self.classes_[(shares * self.weights_).argmax(axis=1)]
        if shares is not None and type(self.estimator_).predict is TableClassifier.predict:
            return self.classes_[shares.argmax(axis=1)]
        return self.estimator_.predict(encoded)

    def predict(self, X: pd.DataFrame | Rows) -> Any:
        return self.decide(self.encode(X))

    @available_if(_gives_shares)
    def predict_proba(self, X: pd.DataFrame | Rows) -> Floats:
        return self._shares(self.encode(X))

    @available_if(_gives_margins)
    def decision_function(self, X: pd.DataFrame | Rows) -> Floats | None:
        found = self.margins(self.encode(X))
        return found[:, 1] if found is not None and len(self.classes_) == 2 else found

    def score(self, X: pd.DataFrame | Rows, y: Any) -> float:
        """Accuracy or R², as for any scikit-learn estimator."""
        from sklearn.metrics import accuracy_score, r2_score

        return float((r2_score if self.regression else accuracy_score)(y, self.predict(X)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if self.regression:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        else:
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags
