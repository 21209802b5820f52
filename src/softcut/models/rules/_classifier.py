"""Classification by the rule base of Bhatt and Gopal's study."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from softcut._types import Bools, Data, Floats, Ints, Seed
from softcut.fuzzify import FCMFuzzifier
from softcut.inputs import (
    ClassWeight,
    check_choice,
    check_class_weight,
    make_generator,
    read_classes,
    read_weights,
    weigh_classes,
)
from softcut.models.additive._core import Target, fit_effects
from softcut.models.readable._estimator import ReadableClassifier
from softcut.models.rules._base import N_SIGNS, RuleBase, Trust, held_out_weights, propose
from softcut.models.rules._estimator import RuleBaseEstimator
from softcut.models.rules._inference import Rules, class_strengths
from softcut.partition import Partition


@dataclass(eq=False, repr=False, kw_only=True)
class RuleBaseClassifier(ReadableClassifier, RuleBaseEstimator):
    """A rule for each combination of fuzzy sets that is some training row's strongest.

    A rule fires by the least of its memberships. The strongest weighted rule decides, or the
    nearest if none fires. Bhatt and Gopal only cite their rule extraction, so this is a
    reconstruction. It suits a few columns; `FuzzyRuleClassifier` is shorter, and usually more
    accurate. The winner's probability is the chance that such a win had on held-out training rows.

    Parameters
    ----------
    partitioner : estimator or Partition, default=FCMFuzzifier()
        An estimator is cloned and fitted on the training rows.
    class_weight : dict or "balanced", optional
    weighting : {"confidence", "lower"}, default="confidence"
        Sets each rule's class and weight. "confidence" is the class's share of the rule's summed
        strength. "lower" is its fuzzy-rough lower approximation, which one odd row can decide;
        where that is 0 for every class, the confidence stands in.
    tune : bool, default=False
        Move the corners of each rule's sets with a genetic algorithm, which lowers the number of
        errors on the training rows.
    population_size : int, default=30
    n_generations : int, default=3000
    crossover_rate : float, default=0.5
    mutation_rate : float, default=0.5
        The chance that a child has one of its sets moved.
    categorical_features : list of names or positions, or boolean mask, optional
        Columns to treat as nominal, besides those of text, boolean or category type.
    verbose : bool, default=False
        Show the progress of tuning.
    random_state : int, RandomState or Generator, optional
        Only tuning and a partitioner use it.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    n_rules_ : int
    partition_ : Partition
    partitioner_ : estimator, or None if none was fitted
    tuning_losses_ : ndarray
        The training errors before tuning and after each generation; empty without tuning.

    Examples
    --------
    >>> X, y = [[0], [0], [4], [4]] * 10, ["low", "low", "high", "high"] * 10
    >>> print(RuleBaseClassifier().fit(X, y).to_text())
    IF x0 is 0 THEN low (weight 1.00)
    IF x0 is 4 THEN high (weight 1.00)
    """

    _kinds = ("rule base",)

    partitioner: BaseEstimator | Partition | None = None
    class_weight: ClassWeight = None
    weighting: str = "confidence"
    tune: bool = False
    population_size: int = 30
    n_generations: int = 3000
    crossover_rate: float = 0.5
    mutation_rate: float = 0.5
    categorical_features: Sequence[int | str] | None = None
    verbose: bool = False
    random_state: Seed = None

    def check_parameters(self) -> None:
        super().check_parameters()
        check_class_weight(self.class_weight)
        check_choice("weighting", self.weighting, ("confidence", "lower"))

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Learn the rules from X, of shape (n_rows, n_columns), and the classes y."""
        frame, rng = self._start_fit(X, y), make_generator(self.random_state)
        self.classes_, labels = read_classes(y, len(frame))
        counts = read_weights(sample_weight, len(frame))
        weights = weigh_classes(counts, self.class_weight, self.classes_, labels)
        if not (counted := weights > 0).all():
            frame, labels = frame.iloc[counted], labels[counted]
            counts, weights = counts[counted], weights[counted]
        given = self.partitioner or FCMFuzzifier()
        classes = tuple(self.classes_.tolist())
        partition, table, spans = self._fuzzify(given, frame, labels, rng, counts, classes)

        def learn(weights: Floats) -> tuple[RuleBase, Floats, Floats, Bools]:
            rows, values, premises, proposed = propose(partition, table, weights > 0)
            rules, confidences = self._weigh(
                premises, proposed, values, labels[rows], weights[rows]
            )
            model = RuleBase(table.columns, classes, rules, premises, spans)
            return model, confidences, values, rows

        trials = []
        for held in held_out_weights(table, labels, weights):
            (model, confidences, *_), rows = learn(weights - held), held > 0
            _, winners, signs = model.contest(table.values[:, rows].copy(order="C"), confidences)
            trials.append(np.vstack([signs, winners == labels[rows], held[rows]]))
        model, confidences, values, rows = learn(weights)
        priors = np.bincount(labels, weights, len(classes)) / weights.sum()
        model = replace(model, trust=Trust(confidences, priors, _effects_of_signs(trials)))
        return self._adopt(model, values, labels[rows].astype(float), weights[rows], rng)

    def _weigh(
        self, premises: Floats, proposed: Ints, values: Floats, labels: Ints, weights: Floats
    ) -> tuple[Rules, Floats]:
        """The rules with their classes and weights, and the confidence of each in its class."""
        n_classes = len(self.classes_)
        sums, peaks = class_strengths(premises, values, labels, weights, n_classes, False)
        # Rows in a gap between sets can propose a rule that no row fires.
        fired = sums.sum(axis=1) > 0
        np.add.at(sums, (proposed, labels), weights * ~fired[proposed])
        support = sums / sums.sum(axis=1, keepdims=True)
        if self.weighting == "lower":
            lower = _lower_approximations(peaks).round(12)
            support = np.where((fired & lower.any(axis=1))[:, None], lower, support)
        # Or the order of summing would settle ties between classes.
        support = support.round(12)
        rules = Rules(premises, support.max(axis=1), support.argmax(axis=1), n_classes)
        # Half a row for the class and half against, so that one row is no certainty.
        right = sums[np.arange(len(sums)), rules.labels]
        return rules, (right + 0.5) / (sums.sum(axis=1) + 1)


def _effects_of_signs(trials: list[Floats]) -> Floats:
    """A logistic fit. A trial has, by row, the signs, whether the winner is right, and a weight."""
    *signs, is_right, weights = np.hstack([np.empty((N_SIGNS + 2, 0)), *trials])
    target, start = Target(is_right[None], weights, None), np.zeros((1, N_SIGNS))
    return fit_effects(np.array(signs), target, np.full(N_SIGNS, 0.5), start).effects[0]


def _lower_approximations(peaks: Floats) -> Floats:
    """By rule and class, 1 less the rule's greatest strength on a row of any other class."""
    second, first = np.sort(peaks)[:, -2:].T[:, :, None]
    return 1 - np.where(peaks == first, second, first)
