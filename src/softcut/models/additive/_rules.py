"""Additive fuzzy rules for classes and for a quantity."""

from collections.abc import Sequence
from typing import ClassVar, Self

from sklearn.base import BaseEstimator, RegressorMixin

from softcut._types import Data, Floats, Seed
from softcut.inputs import ClassWeight, TableClassifier, check_class_weight, check_integer
from softcut.models.additive._estimator import AdditiveEstimator
from softcut.models.additive._rule_fitting import MOST_RULES, fit_rules
from softcut.partition import Partition


class AdditiveRules(AdditiveEstimator):
    _kinds: ClassVar[tuple[str, ...]] = ("rules",)
    max_rules: int

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("max_rules", self.max_rules, 1, MOST_RULES)

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Learn the rules from X, of shape (n_rows, n_columns), and y."""
        return self._keep(fit_rules(self._read_sample(X, y, sample_weight), self.max_rules))


class FuzzyRuleClassifier(TableClassifier, AdditiveRules):
    """A few fuzzy rules of up to three conditions, whose effects add up to the log-odds.

    A condition is a ramp on a number, a group of categories, or that a number is missing. A rule
    holds to the product of its conditions' degrees. `to_text()` is the whole model. The method is
    ours; Bhatt and Gopal's is `RuleBaseClassifier`.

    Parameters
    ----------
    max_rules : int, default=12
        There are fewer if more would not pay.
    partitioner : estimator or Partition, optional
        The conditions then are the crossovers between its sets. By default the search places its
        own ramps. An estimator is cloned and fitted on the training rows.
    class_weight : dict or "balanced", optional
    categorical_features : list of names or positions, or boolean mask, optional
        Columns to treat as nominal, besides those of text, boolean or category type.
    random_state : int, RandomState or Generator, optional
        Only a partitioner uses it.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    n_rules_ : int
    partition_, partitioner_
        The sets and the fitted estimator of `partitioner`, or None.

    Examples
    --------
    >>> X, y = [[0], [0], [4], [4]] * 10, ["low", "low", "high", "high"] * 10
    >>> print(FuzzyRuleClassifier().fit(X, y).to_text())
    The log-odds of low, against high, start at +2.99.
    Each rule adds its effect, times its conditions' degrees.
    IF x0 is at least 4 (rising from 0) THEN -5.99 (covers 50%)
    Missing numbers count as: x0 = 0.
    """

    # Users' files hold rule bases that this class saved, so it still loads them.
    _kinds = ("rules", "rule base")

    def __init__(
        self,
        *,
        max_rules: int = 12,
        partitioner: BaseEstimator | Partition | None = None,
        class_weight: ClassWeight = None,
        categorical_features: Sequence[int | str] | None = None,
        random_state: Seed = None,
    ) -> None:
        self.max_rules = max_rules
        self.partitioner = partitioner
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_class_weight(self.class_weight)

    def predict_proba(self, X: Data) -> Floats:
        """Class probabilities, of shape (n_rows, n_classes)."""
        return self._predict(X)


class FuzzyRuleRegressor(RegressorMixin, AdditiveRules):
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

    def predict(self, X: Data) -> Floats:
        """The predicted number for each row."""
        return self._predict(X)
