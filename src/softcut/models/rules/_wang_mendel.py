"""Regression by Wang and Mendel's fuzzy rules."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from softcut._types import Data, Floats, Ints, Seed
from softcut.fuzzify import FCMFuzzifier, check_target_partitioner, far_values, partition_target
from softcut.inputs import make_generator, read_numbers
from softcut.models.rules._base import RuleModel
from softcut.models.rules._inference import Rules, own_strengths
from softcut.models.rules._text import distinct_numbers
from softcut.models.rules._wild import wild_targets
from softcut.partition import Partition

# Degrees this close are equal, or rounding would choose between two rows that mirror each other.
_TIE = 1e-6


class WangMendelRegressor(RegressorMixin, RuleModel):
    """Each training row proposes a rule from its strongest sets; the best of each premise stays.

    A rule fires by the product of its memberships, and the prediction is the weighted mean of the
    peaks of the rules' output sets. Where none fires, the nearest rule decides. A missing value
    satisfies any condition. It suits a few columns: select them first.

    Parameters
    ----------
    partitioner : estimator or Partition, default=FCMFuzzifier(n_sets=5)
        An estimator, which must not need classes, is cloned and fitted on the training rows.
        A `Partition` is used as it is.
    target_partitioner : estimator or Partition, default=FCMFuzzifier(n_sets=9)
        The same, for the target. With robust c-means, rows with a far target propose no rule,
        unless the inputs tell them from the other rows.
    tune : bool, default=False
        Move the corners of each rule's sets, and its output, with a genetic algorithm.

    The other parameters are explained under `FuzzyRuleClassifier`.

    Attributes
    ----------
    partition_, partitioner_, n_rules_
        As for `FuzzyRuleClassifier`.
    target_partition_ : Partition
    tuning_losses_ : ndarray
        The sum of squared errors on the rows that propose a rule, before tuning and after each
        generation.

    References
    ----------
    Wang & Mendel (1992), "Generating fuzzy rules by learning from examples".

    Examples
    --------
    >>> model = WangMendelRegressor().fit([[0], [2], [4]], [10, 30, 20])
    >>> print(model.to_text())
    IF x0 is at most 0 (fading by 2) THEN about 10
    IF x0 is about 2 (within 0 to 4) THEN about 30
    IF x0 is at least 4 (rising from 2) THEN about 20
    >>> model.predict([[1]])
    array([20.])
    """

    def __init__(
        self,
        *,
        partitioner: BaseEstimator | Partition | None = None,
        target_partitioner: BaseEstimator | Partition | None = None,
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
        self.target_partitioner = target_partitioner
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
        check_target_partitioner(self.target_partitioner)

    def fit(self, X: Data, y: Data) -> Self:
        """Learn the rules from X, of shape (n_rows, n_columns), and the numbers y."""
        frame, rng = self._start_fit(X, y), make_generator(self.random_state)
        y = read_numbers(y, len(frame))
        target_partitioner = self.target_partitioner or FCMFuzzifier(n_sets=9)
        sets = self.target_partition_ = partition_target(target_partitioner, y)
        table = self._fuzzify(self.partitioner or FCMFuzzifier(n_sets=5), frame, y, rng)
        is_wild = wild_targets(far_values(target_partitioner, y), y, sets, table, self.partition_)
        values, y, premises, proposed = self._propose(table, y, ~is_wild)

        output_sets = sets.codes(y[:, None]).ravel().astype(np.int64)
        degrees = sets.memberships(y[:, None])[np.arange(len(y)), output_sets]
        degrees *= own_strengths(premises, values, proposed)
        outputs = _peaks(sets.sets(0), y)[_winners(proposed, degrees, output_sets)]
        self._adopt(Rules(premises, outputs, np.zeros(len(outputs), np.int64), 0), values, y, rng)
        return self

    def predict(self, X: Data) -> Floats:
        """The predicted number for each row."""
        values, (moments, strengths) = self._votes(X)
        silent = strengths == 0
        moments[silent] = self.rules_.outputs[self._nearest(values[:, silent])]
        return moments / np.where(silent, 1, strengths)

    def to_text(self) -> str:
        """The rules, one on a line."""
        check_is_fitted(self, "rules_")
        outputs = self.rules_.outputs.tolist()
        texts = distinct_numbers(np.array(outputs))
        return self._lines([f"about {texts[output]}" for output in outputs])


def _winners(proposed: Ints, degrees: Floats, output_sets: Ints) -> Ints:
    """For each rule, the output set of its row of the highest degree.

    Equal degrees are common on nominal columns. Their median does not depend on the rows' order.
    """
    highest = np.zeros(proposed.max() + 1)
    np.maximum.at(highest, proposed, degrees)
    tied = np.flatnonzero(degrees >= highest[proposed] * (1 - _TIE))
    tied, sizes = tied[np.lexsort((output_sets[tied], proposed[tied]))], np.bincount(proposed[tied])
    return output_sets[tied[sizes.cumsum() - sizes + sizes // 2]]


def _peaks(sets: Floats, y: Floats) -> Floats:
    """Where an open set's slope starts, or else the middle of a core within the range of y."""
    a, b, c, d = sets.T
    low = np.where(np.isinf(b), np.where(c < d, c, np.minimum(y.min(), c)), b)
    high = np.where(np.isinf(c), np.where(a < b, b, np.maximum(y.max(), b)), c)
    return low / 2 + high / 2
