"""Regression by a few additive fuzzy rules."""

from collections.abc import Sequence
from typing import Self

from sklearn.base import BaseEstimator, RegressorMixin

from softcut._types import Data, Floats, Seed
from softcut.inputs import check_integer
from softcut.models.additive._estimator import AdditiveEstimator
from softcut.models.additive._rule_fitting import MOST_RULES, fit_rules
from softcut.partition import Partition


class FuzzyRuleRegressor(RegressorMixin, AdditiveEstimator):
    """A few fuzzy rules of up to three conditions, whose effects add up to the prediction.

    The effects are in the target's units, and fitted by least squares. `to_text()` is the whole
    model. The method is ours. The parameters and attributes are explained under
    `FuzzyRuleClassifier`.

    Examples
    --------
    >>> model = FuzzyRuleRegressor().fit([[0], [1], [2]] * 20, [9, 9, 29, 11, 11, 31] * 10)
    >>> print(model.to_text())
    The prediction starts at 10.01.
    Each rule adds its effect, times its conditions' degrees.
    IF x0 is at least 2 (rising from 1) THEN +19.98 (covers 33%)
    Missing numbers count as: x0 = 1.
    """

    _kinds = ("rules",)

    def __init__(
        self,
        *,
        max_rules: int = 12,
        partitioner: BaseEstimator | Partition | None = None,
        categorical_features: Sequence[int | str] | None = None,
        random_state: Seed = None,
    ) -> None:
        self.max_rules = max_rules
        self.partitioner = partitioner
        self.categorical_features = categorical_features
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("max_rules", self.max_rules, 1, MOST_RULES)

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Learn the rules from X, of shape (n_rows, n_columns), and the numbers y."""
        return self._keep(fit_rules(self._read_sample(X, y, sample_weight), self.max_rules))

    def predict(self, X: Data) -> Floats:
        """The predicted number for each row."""
        return self._predict(X)
