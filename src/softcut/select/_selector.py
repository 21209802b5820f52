"""Feature selection by fuzzy-rough sets."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning

from softcut._progress import progress_bar
from softcut._types import Data, Seed
from softcut.fuzzify import FCMFuzzifier, partition_target
from softcut.inputs import (
    TASKS,
    Table,
    check_choice,
    check_integer,
    check_real,
    check_verbose,
    is_regression,
    make_generator,
    read_classes,
    read_numbers,
    read_table,
)
from softcut.partition import Memberships, Partition, check_partitioner, obtain_partition
from softcut.select._base import TableSelector
from softcut.select._groups import Groups, read_groups
from softcut.select._measures import (
    AveragedLikelihood,
    Budget,
    CompactDependency,
    FullDependency,
    OverBudget,
)
from softcut.select._memberships import (
    class_memberships,
    column_memberships,
    quantity_memberships,
)
from softcut.select._narrow import narrow_where_needed
from softcut.select._rounds import RoundSearch
from softcut.select._search import NO_COLUMNS, Level, Search, dependency_search
from softcut.select._singles import Singles

ALGORITHMS = ("averaged", "bhatt", "bhatt_listing", "frsar")
TRACE = ["round", "column", "score", "nodes", "rejected", "work", "seconds"]


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyRoughSelector(TableSelector):
    """Keep the columns whose fuzzy sets tell the target, adding them one at a time.

    By default a first round finds a small set that decides the target, and later rounds add other
    columns that carry signal. For a few columns only, set `max_features`.

    The default search also finds two columns that tell nothing until they are taken together, as
    in an exclusive or. A missing value is a set of its own.

    Parameters
    ----------
    algorithm : {"averaged", "bhatt", "bhatt_listing", "frsar"}, default="averaged"
        "averaged" is ours: a leave-one-out measure, and columns must do better than shuffled ones.
        The others maximise the dependency degree γ in a single round, and γ also rises with
        noise. "frsar" is Jensen and Shen's search. "bhatt" is Bhatt and Gopal's, which drops for
        good a column that lowers γ. "bhatt_listing" follows their pseudocode instead of their
        prose, and also drops a column that scores below an earlier one of its level.
    partitioner : estimator or Partition, default=FCMFuzzifier()
        An estimator is cloned and fitted on the training rows. A `Partition` is used as it is.
        With the default, "averaged" gives narrow sets to a column whose signal needs them.
    target_partitioner : estimator or Partition, default=FCMFuzzifier()
        The fuzzy classes of a regression target.
    task : {"auto", "classification", "regression"}, default="auto"
        "auto" takes floats as a quantity if they have fractions or over 20 distinct values. It
        refuses integers with over 20 distinct values, which could be either.
    domain : {"compact", "full"}, default="compact"
        For γ: only the terms that hold a row, or the full Cartesian product. γ is the same.
    ties : {"first", "lookahead"}, default="first"
        For γ: of equal columns take the first, or the one that does best a level later.
    n_shuffles : int, default=19
        For "averaged". Among columns of noise, a test passes one with chance 1 / (n_shuffles + 1).
    min_features : int, default=1
        If the search ends with fewer, add the columns that tell most by themselves. Constant
        columns and copies are added only if `max_features` is equal, which gives exactly so many.
    max_features : int, optional
        Stop at so many columns. They are the first of those that would be chosen without it.
    max_rounds : int, optional
        For "averaged". 1 gives only the small set of the first round.
    max_work : float, default=1e10
        A budget, in pairs of a term and a row. The search warns and keeps what it has when the
        next level would pass it. The default lasts from ten seconds to a few minutes.
    categorical_features : list of names or positions, or boolean mask, optional
        Passed on to the partitioner.
    verbose : bool, default=False
        Show progress.
    random_state : int, RandomState, Generator or None, default=0
        Seeds the shuffles, and a partitioner that has no `random_state` of its own.

    Attributes
    ----------
    selected_ : ndarray of int
        The positions of the chosen columns, in the order of choice.
    trace_ : DataFrame
        For each level: its round; the column added, if any; the best score of the round's columns
        with one more; the nodes (sets of columns) evaluated; the columns rejected; the work; and
        the CPU seconds.
    status_ : str
        "no_gain", "shuffled", "complete", "exhausted", "max_features", "max_rounds" or "budget".
    stop_reason_ : str
        The status in words, and any columns that were kept only for `min_features`.
    partition_ : Partition
        The sets that the search used.
    partitioner_ : estimator, or None if a `Partition` was given
    target_partition_ : Partition, or None for classes

    References
    ----------
    Bhatt & Gopal (2005), "On fuzzy-rough sets approach to feature selection".

    Examples
    --------
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> selector = FuzzyRoughSelector(max_features=2).fit(X, X[:, 1] > X[:, 4])
    >>> selector.get_support(indices=True)
    array([1, 4])
    >>> selector.stop_reason_
    'Stopped because max_features is reached.'
    """

    algorithm: str = "averaged"
    partitioner: BaseEstimator | Partition | None = None
    target_partitioner: BaseEstimator | Partition | None = None
    task: str = "auto"
    domain: str = "compact"
    ties: str = "first"
    n_shuffles: int = 19
    min_features: int = 1
    max_features: int | None = None
    max_rounds: int | None = None
    max_work: float = 1e10
    categorical_features: Sequence[int | str] | None = None
    verbose: bool = False
    random_state: Seed = 0

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        check_partitioner(self.partitioner)
        check_partitioner(self.target_partitioner, "target_partitioner")
        check_choice("task", self.task, TASKS)
        check_choice("domain", self.domain, ("compact", "full"))
        check_choice("ties", self.ties, ("first", "lookahead"))
        if self.algorithm == "averaged" and (self.domain, self.ties) != ("compact", "first"):
            raise ValueError("domain and ties apply to γ: set algorithm to 'bhatt' or 'frsar'.")
        check_integer("n_shuffles", self.n_shuffles, 0)
        check_integer("min_features", self.min_features, 0)
        if self.max_features is not None:
            check_integer("max_features", self.max_features, max(self.min_features, 1))
        if self.max_rounds is not None:
            check_integer("max_rounds", self.max_rounds, 1)
        check_real("max_work", self.max_work, 1)
        check_verbose(self.verbose)

    def fit(self, X: Data, y: Data, groups: Data = None, times: Data = None) -> Self:
        """Choose among the columns of X, of shape (n_rows, n_columns), for the target y.

        `groups` has a label for each row, such as its patient. "averaged" then leaves out and
        shuffles whole groups, so a column must tell the target of groups that it has not seen.
        `times` has a number or date for each row of a series, whose periods are then left out.

        γ leaves no row out, so neither changes it. Nor do they reach the partitioner: one that
        learns from y can fit the groups' classes, and make noise look like signal.
        """
        frame, rng = self._start_fit(X, y), make_generator(self.random_state)
        groups = read_groups(groups, times, len(frame))
        shares, self.target_partition_ = self.algorithm == "averaged", None
        if is_regression(y, self.task):
            target: Any = read_numbers(y, len(frame))
            labels = np.empty(0)
            self.target_partition_ = partition_target(
                self.target_partitioner or FCMFuzzifier(), target
            )
        else:
            labels, target = read_classes(y, len(frame))
        classes = self._classes(target, shares=shares)
        given = self.partitioner or FCMFuzzifier()
        self.partitioner_, self.partition_ = obtain_partition(
            given, self.categorical_features, frame, target, rng, classes=labels
        )
        self.columns_ = self.partition_.columns
        table = read_table(frame, self.columns_)
        if shares and self.partitioner is None:
            self.partition_ = narrow_where_needed(self.partition_, table, classes, groups)
        cells = column_memberships(self.partition_, table, shares=shares)
        levels, reason = self._follow(self._search(cells, classes, groups, rng))
        self._record([*levels, *self._fill_up(levels, table, target, groups)], reason)
        return self

    def _search(
        self,
        cells: Memberships,
        classes: Memberships,
        groups: Groups | None,
        rng: np.random.Generator,
    ) -> Search:
        budget = Budget(self.max_work)
        if self.algorithm == "averaged":
            averaged = AveragedLikelihood(cells, classes, budget, groups)
            rounds = RoundSearch(averaged, self.n_shuffles, rng)
            search = rounds.levels(self.min_features, self.max_rounds == 1)
        else:
            kind = FullDependency if self.domain == "full" else CompactDependency
            measure = kind(cells, classes, budget)
            search = dependency_search(measure, self.algorithm, self.ties == "lookahead")
        budget.lap()
        return search

    def _follow(self, search: Search) -> tuple[list[Level], str]:
        """The levels of the search, and why it ended."""
        levels: list[Level] = []
        with progress_bar(self, None, "level") as bar:
            n_chosen = 0
            while n_chosen != self.max_features:
                try:
                    level = next(search)
                except StopIteration as end:
                    self.status_, reason = end.value
                    return levels, reason
                except OverBudget as error:
                    self.status_ = "budget"
                    warnings.warn(f"Stopped early: {error}.", ConvergenceWarning, stacklevel=3)
                    return levels, str(error)
                if level.round > (self.max_rounds or math.inf):
                    self.status_ = "max_rounds"
                    return levels, "max_rounds is reached"
                levels.append(level)
                n_chosen += level.column is not None
                bar.update()
        self.status_ = "max_features"
        return levels, "max_features is reached"

    def _fill_up(
        self, levels: list[Level], table: Table, target: Any, groups: Groups | None
    ) -> list[Level]:
        """What `min_features` lacks, by the averaged measure, since γ is often 0 for all."""
        chosen = [level.column for level in levels if level.column is not None]
        if len(chosen) >= self.min_features:
            return []
        cells = column_memberships(self.partition_, table, shares=True)
        classes = self._classes(target, shares=True)
        others = Singles(AveragedLikelihood(cells, classes, Budget(math.inf), groups)).best_others(
            chosen,
            self.min_features - len(chosen),
            at_any_price=self.min_features == self.max_features,
        )
        number = levels[-1].round + 1 if levels else 1
        return [Level(column, np.nan, 0, NO_COLUMNS, 0, 0.0, True, number) for column in others]

    def _classes(self, target: Any, *, shares: bool) -> Memberships:
        if self.target_partition_ is None:
            return class_memberships(target)
        return quantity_memberships(self.target_partition_, target, shares=shares)

    def _record(self, levels: list[Level], reason: str) -> None:
        name, chosen, forced, rows = self.columns_.name, [], [], []
        for column, score, nodes, rejected, work, seconds, is_forced, number in levels:
            chosen += [] if column is None else [column]
            added = None if column is None else name(column)
            forced += [added] if is_forced else []
            rows.append(
                (number, added, score, nodes, [*map(name, rejected.tolist())], work, seconds)
            )
        self.selected_ = np.array(chosen, dtype=np.int64)
        self.stop_reason_ = f"Stopped because {reason}."
        if forced:
            listed = ", ".join(map(repr, forced))
            self.stop_reason_ += f" Kept only to reach min_features, with no sure gain: {listed}."
        self.trace_ = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="level"), TRACE)
