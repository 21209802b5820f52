"""An SVM that chooses its own C."""

from typing import Any, Self

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.svm import SVC, LinearSVC

from softcut._types import Data
from softcut.inputs import check_choice

# Of equally good values, the search takes the first.
_COSTS = {"rbf": [1, 10, 100], "linear": [0.1, 1, 10]}


class TunedSVM(ClassifierMixin, BaseEstimator):
    """C comes from three folds of the rows that it is fitted on, as they are already encoded."""

    def __init__(self, kernel: str = "rbf", random_state: int | None = None) -> None:
        self.kernel = kernel
        self.random_state = random_state

    def fit(self, X: Data, y: Data) -> Self:
        check_choice("kernel", self.kernel, tuple(_COSTS))
        model = SVC() if self.kernel == "rbf" else LinearSVC(dual=False)
        # Not stratified, since a class of Flags may have fewer rows than there are folds.
        folds = KFold(3, shuffle=True, random_state=self.random_state)
        search = GridSearchCV(model, {"C": _COSTS[self.kernel]}, cv=folds, scoring=_accuracy)
        self.model_ = search.fit(X, y).best_estimator_
        self.classes_ = self.model_.classes_
        return self

    def predict(self, X: Data) -> Any:
        return self.model_.predict(X)


def _accuracy(model: Any, X: Data, y: Data) -> float:
    """scikit-learn's own takes longer to check the labels than the model takes to fit."""
    return float((model.predict(X) == y).mean())
