"""Regression by Wang and Mendel's fuzzy rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from softcut._types import Bools, Data, Floats, Ints, Seed
from softcut.fuzzify import FCMFuzzifier, partition_target
from softcut.inputs import make_generator, read_numbers
from softcut.models.readable._estimator import ReadableRegressor
from softcut.models.rules._base import RuleBase, propose
from softcut.models.rules._estimator import RuleBaseEstimator
from softcut.models.rules._inference import Rules, class_strengths, own_strengths
from softcut.models.rules._sizing import best_sets
from softcut.partition import Partition, check_partitioner

# Degrees this close are equal, or rounding would choose between two rows that mirror each other.
_TIE = 1e-6


@dataclass(eq=False, repr=False, kw_only=True)
class WangMendelRegressor(ReadableRegressor, RuleBaseEstimator):
    """A rule for each combination of sets that is some training row's strongest.

    A rule fires by the product of its memberships, and the prediction is the weighted mean of the
    rules' outputs. Where none fires, the nearest rule decides. A missing value satisfies any
    condition. Both defaults below are ours; with both partitioners given it is Wang and Mendel's
    method. `FuzzyRuleRegressor` is shorter, and usually more accurate.

    Parameters
    ----------
    partitioner : estimator or Partition, optional
        An estimator, which must not need classes, is cloned and fitted on the training rows.
        A `Partition` is used as it is. By default, held-out training rows choose up to 12 columns,
        and 2, 3, 5 or 9 c-means sets for each.
    target_partitioner : estimator or Partition, optional
        The sets of the target. A rule's output then is the peak of the set of its best row. By
        default it is the mean of the rows, weighted by the rule's strength.
    tune : bool, default=False
        Move the corners of each rule's sets, and its output, with a genetic algorithm.

    The other parameters are explained under `RuleBaseClassifier`.

    Attributes
    ----------
    partition_, partitioner_, n_rules_
        As for `RuleBaseClassifier`.
    target_partition_ : Partition
    tuning_losses_ : ndarray
        The sum of squared errors on the rows that propose a rule, before tuning and after each
        generation.

    References
    ----------
    Wang & Mendel (1992), "Generating fuzzy rules by learning from examples".

    Examples
    --------
    >>> model = WangMendelRegressor().fit([[0], [2], [4]] * 3, [10, 30, 20] * 3)
    >>> print(model.to_text())
    IF x0 is at most 0 (fading by 2) THEN about 10
    IF x0 is about 2 (within 0 to 4) THEN about 30
    IF x0 is at least 4 (rising from 2) THEN about 20
    >>> model.predict([[1]])
    array([20.])
    """

    _kinds = ("rule base",)

    partitioner: BaseEstimator | Partition | None = None
    target_partitioner: BaseEstimator | Partition | None = None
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
        check_partitioner(self.target_partitioner, "target_partitioner")

    def fit(self, X: Data, y: Data) -> Self:
        """Learn the rules from X, of shape (n_rows, n_columns), and the numbers y."""
        frame, rng = self._start_fit(X, y), make_generator(self.random_state)
        y = read_numbers(y, len(frame))
        target_partitioner = self.target_partitioner or FCMFuzzifier(n_sets=9)
        sets = self.target_partition_ = partition_target(target_partitioner, y)
        given = self.partitioner or FCMFuzzifier(n_sets=5)
        _, table, spans = self._fuzzify(given, frame, y, rng)

        def learn(partition: Partition, is_heard: Bools) -> tuple[RuleBase, Floats, Floats]:
            rows, values, premises, proposed = propose(partition, table, is_heard)
            if self.target_partitioner is None:
                outputs = _means(premises, proposed, values, y[rows])
            else:
                outputs = _best_peaks(premises, proposed, values, y[rows], sets)
            rules = Rules(premises, outputs, np.zeros(len(outputs), np.int64), 0)
            return RuleBase(table.columns, (), rules, premises, spans), values, y[rows]

        if self.partitioner is None:
            self.partitioner_, self.partition_ = best_sets(
                self.partitioner_, frame, table, y, lambda *given: learn(*given)[0]
            )
        model, values, heard = learn(self.partition_, np.ones(len(y), bool))
        return self._adopt(model, values, heard, np.ones(len(heard)), rng)


def _means(premises: Floats, proposed: Ints, values: Floats, y: Floats) -> Floats:
    """For each rule, the mean of y by its strength; if no row fires it, over its proposers."""
    alike, middle = np.zeros(len(y), np.int64), np.median(y)
    moments, totals = (
        class_strengths(premises, values, alike, amounts, 1, True)[0][:, 0]
        for amounts in (y - middle, np.ones(len(y)))
    )
    silent = totals[proposed] == 0
    moments += np.bincount(proposed, (y - middle) * silent)
    return middle + moments / (totals + np.bincount(proposed, silent))


def _best_peaks(
    premises: Floats, proposed: Ints, values: Floats, y: Floats, sets: Partition
) -> Floats:
    output_sets = sets.codes(y[:, None]).ravel().astype(np.int64)
    degrees = sets.memberships(y[:, None])[np.arange(len(y)), output_sets]
    degrees *= own_strengths(premises, values, proposed)
    return _peaks(sets.sets(0), y)[_winners(proposed, degrees, output_sets)]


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
