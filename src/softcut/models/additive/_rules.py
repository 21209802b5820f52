"""Additive fuzzy rules for classes and for a quantity."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import pandas as pd
from sklearn.base import BaseEstimator

from softcut._types import Seed
from softcut.inputs import Category, ClassWeight, check_integer
from softcut.models.additive._estimator import AdditiveEstimator, Special
from softcut.models.additive._rule_fitting import MOST_RULES, fit_rules
from softcut.models.additive._rule_list import RuleList
from softcut.models.additive._sample import Sample
from softcut.models.readable._estimator import ReadableClassifier, ReadableRegressor
from softcut.partition import Partition


class AdditiveRules(AdditiveEstimator):
    _kinds: ClassVar[tuple[str, ...]] = ("rules",)
    max_rules: int

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("max_rules", self.max_rules, 1, MOST_RULES)

    def _learn(self, sample: Sample, frame: pd.DataFrame) -> RuleList:
        return fit_rules(sample, self.max_rules)


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyRuleClassifier(ReadableClassifier, AdditiveRules):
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
    event : optional
        Of two classes, the one whose log-odds the model gives. By default it is the partitioner's,
        or else the second in sorted order.
    special : list of numbers, or a dict of lists by column, optional
        Codes such as -7 that are no amounts. A rule can ask for one, and a ramp takes it for
        a missing value.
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
    IF x0 is 4 THEN -5.99 (covers 50%)
    Missing numbers count as: x0 = 0.
    """

    # Users' files hold rule bases that this class saved, so it still loads them.
    _kinds = ("rules", "rule base")

    max_rules: int = 12
    partitioner: BaseEstimator | Partition | None = None
    event: Category | None = None
    class_weight: ClassWeight = None
    special: Special = None
    categorical_features: Sequence[int | str] | None = None
    random_state: Seed = None


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyRuleRegressor(ReadableRegressor, AdditiveRules):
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

    max_rules: int = 12
    partitioner: BaseEstimator | Partition | None = None
    special: Special = None
    categorical_features: Sequence[int | str] | None = None
    random_state: Seed = None
