"""Classification by weighted fuzzy rules."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from softcut._types import Data, Floats, Seed
from softcut.fuzzify import FCMFuzzifier
from softcut.inputs import TableClassifier, check_choice, make_generator, read_classes
from softcut.models.rules._base import RuleModel
from softcut.models.rules._inference import Rules, class_strengths
from softcut.partition import Partition


class FuzzyRuleClassifier(TableClassifier, RuleModel):
    """A rule for each combination of sets that is some training row's strongest.

    A rule fires by the least of its memberships, and the strongest weighted rule decides. Where
    none fires, the nearest does. A missing value satisfies any condition. Bhatt and Gopal only cite
    their rule extraction, so this is a reconstruction. It suits a few columns: select them first.

    Parameters
    ----------
    partitioner : estimator or Partition, default=FCMFuzzifier()
        An estimator is cloned and fitted on the training rows. A `Partition` is used as it is.
    weighting : {"confidence", "lower"}, default="confidence"
        A rule's class and weight. "confidence" is the class's share of the rule's summed strength.
        "lower" is its fuzzy-rough lower approximation, which one odd row can decide; where that is
        0 for every class, the confidence stands in.
    tune : bool, default=False
        Move the corners of each rule's sets with a genetic algorithm, scored on the training rows.
    population_size : int, default=30
    n_generations : int, default=3000
    crossover_rate : float, default=0.5
    mutation_rate : float, default=0.5
        The chance that a child has one of its sets moved.
    categorical_features : list of names or positions, or boolean mask, optional
        Passed on to the partitioner.
    verbose : bool, default=False
        Show the progress of tuning.
    random_state : int, RandomState or Generator, optional

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    partition_ : Partition
    partitioner_ : estimator, or None if a `Partition` was given
    n_rules_ : int
    tuning_losses_ : ndarray
        The training errors before tuning and after each generation; empty without tuning.

    Examples
    --------
    >>> model = FuzzyRuleClassifier().fit([[0], [0], [4], [4]], ["low", "low", "high", "high"])
    >>> print(model.to_text())
    IF x0 is at most 0 (fading by 4) THEN low (weight 1.00)
    IF x0 is at least 4 (rising from 0) THEN high (weight 1.00)
    """

    def __init__(
        self,
        *,
        partitioner: BaseEstimator | Partition | None = None,
        weighting: str = "confidence",
        tune: bool = False,
        population_size: int = 30,
        n_generations: int = 3000,
        crossover_rate: float = 0.5,
        mutation_rate: float = 0.5,
        categorical_features: Sequence[int | str] | None = None,
        verbose: bool = False,
        random_state: Seed = None,
    ) -> None:
        self.partitioner = partitioner
        self.weighting = weighting
        self.tune = tune
        self.population_size = population_size
        self.n_generations = n_generations
        self.crossover_rate = crossover_rate
        self.mutation_rate = mutation_rate
        self.categorical_features = categorical_features
        self.verbose = verbose
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("weighting", self.weighting, ("confidence", "lower"))

    def fit(self, X: Data, y: Data) -> Self:
        """Learn the rules from X, of shape (n_rows, n_columns), and the classes y."""
        frame, rng = self._start_fit(X, y), make_generator(self.random_state)
        self.classes_, labels = read_classes(y, len(frame))
        table = self._fuzzify(self.partitioner or FCMFuzzifier(), frame, labels, rng)
        values, labels, premises, proposed = self._propose(table, labels)
        sums, peaks = class_strengths(premises, values, labels, len(self.classes_))
        # Rows in a gap between sets can propose a rule that no row fires.
        fired = sums.sum(axis=1) > 0
        np.add.at(sums, (proposed, labels), ~fired[proposed])
        support = sums / sums.sum(axis=1, keepdims=True)
        if self.weighting == "lower":
            lower = _lower_approximations(peaks).round(12)
            support = np.where((fired & lower.any(axis=1))[:, None], lower, support)
        # Or the order of summing would settle ties between classes.
        support = support.round(12)
        rules = Rules(premises, support.max(axis=1), support.argmax(axis=1), len(self.classes_))
        self._adopt(rules, values, labels.astype(float), rng)
        return self

    def predict_proba(self, X: Data) -> Floats:
        """Each class's strongest weighted rule, scaled to sum to 1. They are not calibrated."""
        values, votes = self._votes(X)
        silent = np.flatnonzero(votes.sum(axis=0) == 0)
        votes[self.rules_.labels[self._nearest(values[:, silent])], silent] = 1
        return (votes / votes.sum(axis=0)).T

    def to_text(self) -> str:
        """The rules, one on a line."""
        check_is_fitted(self, "rules_")
        outcomes = zip(self.classes_[self.rules_.labels], self.rules_.outputs, strict=True)
        return self._lines([f"{label} (weight {weight:.2f})" for label, weight in outcomes])


def _lower_approximations(peaks: Floats) -> Floats:
    """By rule and class, 1 less the rule's greatest strength on a row of any other class."""
    second, first = np.sort(peaks)[:, -2:].T[:, :, None]
    return 1 - np.where(peaks == first, second, first)
