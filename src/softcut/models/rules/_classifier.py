"""Classification by fuzzy rules: a few additive ones, or Bhatt and Gopal's rule base."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from softcut._types import Bools, Data, Floats, Ints, Seed
from softcut.fuzzify import FCMFuzzifier
from softcut.inputs import (
    ClassWeight,
    TableClassifier,
    check_choice,
    check_class_weight,
    check_integer,
    make_generator,
    read_classes,
    read_weights,
    weigh_classes,
)
from softcut.models.additive._core import Target, fit_effects
from softcut.models.additive._estimator import AdditiveEstimator
from softcut.models.additive._rule_fitting import MOST_RULES, fit_rules
from softcut.models.rules._base import N_SIGNS, RuleBase, Trust, held_out_rows, propose
from softcut.models.rules._estimator import RuleBaseEstimator
from softcut.models.rules._inference import Rules, class_strengths
from softcut.partition import Partition


class FuzzyRuleClassifier(TableClassifier, AdditiveEstimator, RuleBaseEstimator):
    """A few fuzzy rules of up to three conditions, whose effects add up to the log-odds.

    A condition is a ramp on a number, a group of categories, or that a number is missing. A rule
    holds to the product of its conditions' degrees. `to_text()` is the whole model. The method is
    ours.

    `weighting` or `tune=True` gives the rule base of Bhatt and Gopal's study instead: a rule for
    each combination of sets that is some training row's strongest. There a rule fires by the least
    of its memberships, and the strongest weighted rule decides, or the nearest if none fires. They
    only cite their rule extraction, so it is a reconstruction. It suits a few columns.

    Parameters
    ----------
    max_rules : int, default=12
        There are fewer if more would not pay. It does not limit a rule base.
    partitioner : estimator or Partition, optional
        The conditions then are the crossovers between its sets. By default the search places its
        own ramps, and a rule base takes `FCMFuzzifier()`. An estimator is cloned and fitted on the
        training rows.
    class_weight : dict or "balanced", optional
    weighting : {"confidence", "lower"}, optional
        Makes a rule base, and sets each rule's class and weight. "confidence" is the class's share
        of the rule's summed strength. "lower" is its fuzzy-rough lower approximation, which one
        odd row can decide; where that is 0 for every class, the confidence stands in.
    tune : bool, default=False
        Makes a rule base, and moves the corners of each rule's sets with a genetic algorithm. That
        counts errors on the training rows, whatever they weigh.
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
    partition_ : Partition, or None if the search placed the ramps
    partitioner_ : estimator, or None if none was fitted
    tuning_losses_ : ndarray
        The training errors before tuning and after each generation; empty without tuning.

    Examples
    --------
    >>> X, y = [[0], [0], [4], [4]] * 10, ["low", "low", "high", "high"] * 10
    >>> print(FuzzyRuleClassifier().fit(X, y).to_text())
    The log-odds of low, against high, start at +2.99.
    Each rule adds its effect, times its conditions' degrees.
    IF x0 is at least 4 (rising from 0) THEN -5.99 (covers 50%)
    Missing numbers count as: x0 = 0.
    >>> print(FuzzyRuleClassifier(weighting="confidence").fit(X, y).to_text())
    IF x0 is at most 0 (fading by 4) THEN low (weight 1.00)
    IF x0 is at least 4 (rising from 0) THEN high (weight 1.00)
    """

    _kinds = ("rules", "rule base")

    def __init__(
        self,
        *,
        max_rules: int = 12,
        partitioner: BaseEstimator | Partition | None = None,
        class_weight: ClassWeight = None,
        weighting: str | None = None,
        tune: bool = False,
        population_size: int = 30,
        n_generations: int = 3000,
        crossover_rate: float = 0.5,
        mutation_rate: float = 0.5,
        categorical_features: Sequence[int | str] | None = None,
        verbose: bool = False,
        random_state: Seed = None,
    ) -> None:
        self.max_rules = max_rules
        self.partitioner = partitioner
        self.class_weight = class_weight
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
        check_integer("max_rules", self.max_rules, 1, MOST_RULES)
        check_class_weight(self.class_weight)
        check_choice("weighting", self.weighting, (None, "confidence", "lower"))

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Learn the rules from X, of shape (n_rows, n_columns), and the classes y."""
        if self.weighting is not None or self.tune:
            return self._fit_rule_base(X, y, sample_weight)
        self.tuning_losses_ = np.empty(0)
        return self._keep(fit_rules(self._read_sample(X, y, sample_weight), self.max_rules))

    def predict_proba(self, X: Data) -> Floats:
        """Class probabilities, of shape (n_rows, n_classes).

        In a rule base, the winner gets the chance that such a win had on held-out training rows.
        """
        return self._predict(X)

    def _fit_rule_base(self, X: Data, y: Data, sample_weight: Data) -> Self:
        frame, rng = self._start_fit(X, y), make_generator(self.random_state)
        self.classes_, labels = read_classes(y, len(frame))
        weights = read_weights(sample_weight, len(frame))
        weights = weigh_classes(weights / weights.max(), self.class_weight, self.classes_, labels)
        if not (counted := weights > 0).all():
            frame, labels, weights = frame.iloc[counted], labels[counted], weights[counted]
        weights /= weights.mean()
        given = self.partitioner or FCMFuzzifier()
        partition, table, spans = self._fuzzify(given, frame, labels, rng)
        classes = tuple(self.classes_.tolist())

        def learn(is_heard: Bools) -> tuple[RuleBase, Floats, Floats, Ints]:
            rows, values, premises, proposed = propose(partition, table, is_heard)
            rules, confidences = self._weigh(
                premises, proposed, values, labels[rows], weights[rows]
            )
            model = RuleBase(table.columns, classes, rules, premises, spans)
            return model, confidences, values, labels[rows]

        trials = []
        for held in held_out_rows(table, labels):
            model, confidences, *_ = learn(~held)
            _, winners, signs = model.contest(table.values[:, held].copy(order="C"), confidences)
            trials.append(np.vstack([signs, winners == labels[held], weights[held]]))
        model, confidences, values, heard = learn(np.ones(len(labels), bool))
        priors = np.bincount(labels, weights, len(classes)) / len(labels)
        trust = Trust(confidences, priors, _effects_of_signs(trials))
        return self._adopt(replace(model, trust=trust), values, heard.astype(float), rng)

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
