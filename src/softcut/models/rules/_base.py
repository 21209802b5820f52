"""What the rule models share: premises from the rows, tuning, and text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from softcut._progress import progress_bar
from softcut._sorting import distinct_rows
from softcut._types import Bools, Data, Floats, Ints
from softcut.fuzzify import far_values
from softcut.inputs import (
    Table,
    TableEstimator,
    check_choice,
    check_integer,
    check_real,
    check_verbose,
    read_table,
)
from softcut.models.rules._evolution import Problem
from softcut.models.rules._inference import Rules, nearest_rules, rule_votes
from softcut.models.rules._text import describe_premises
from softcut.models.rules._tuning import Settings, check_room, tune
from softcut.partition import WHOLE_LINE, Partition, check_partitioner, obtain_partition, set_codes


class RuleModel(TableEstimator):
    """A model with a rule for each term that is some training row's strongest."""

    partitioner: BaseEstimator | Partition | None
    tune: bool
    population_size: int
    n_generations: int
    crossover_rate: float
    mutation_rate: float
    categorical_features: Sequence[int | str] | None
    verbose: bool

    def check_parameters(self) -> None:
        super().check_parameters()
        check_partitioner(self.partitioner)
        check_choice("tune", self.tune, (False, True))
        check_integer("population_size", self.population_size, 2)
        check_integer("n_generations", self.n_generations, 1)
        check_real("crossover_rate", self.crossover_rate, 0, 1)
        check_real("mutation_rate", self.mutation_rate, 0, 1)
        check_verbose(self.verbose)

    def _fuzzify(self, given: Any, frame: pd.DataFrame, y: Any, rng: np.random.Generator) -> Table:
        self.partitioner_, self.partition_ = obtain_partition(
            given, self.categorical_features, frame, y, rng
        )
        self.columns_ = self.partition_.columns
        table = read_table(frame, self.columns_)
        bulks = (values[~far_values(self.partitioner_, values)] for values in table.values)
        spans = np.array([np.fmax.reduce(bulk) - np.fmin.reduce(bulk) for bulk in bulks])
        self._spans = np.where(spans > 0, spans, 1.0) * self.columns_.is_numeric
        return table

    def _propose(
        self, table: Table, y: Any, is_heard: Bools | bool = True
    ) -> tuple[Floats, Any, Floats, Ints]:
        """The values and y of the rows that propose a rule; the distinct premises; each row's."""
        partition = self.partition_
        # A missing value sets no condition, which the last entry of `sets` stands for.
        codes = set_codes(partition, table) + partition.offsets[:-1]
        places = np.where(partition.n_sets > 1, np.nan_to_num(codes, nan=-1), -1).astype(np.int64)
        sets = np.vstack([_apart_at_cuts(partition), WHOLE_LINE])
        # A rule without any condition would outvote the others everywhere.
        speaks = (places >= 0).any(axis=1) & is_heard
        speaks = speaks if speaks.any() else ~speaks & is_heard
        distinct, proposed = distinct_rows(places[speaks])
        self._untuned_premises = sets[distinct]
        values = np.ascontiguousarray(table.values[:, speaks])
        return values, y[speaks], self._untuned_premises, proposed

    def _adopt(self, rules: Rules, values: Floats, y: Floats, rng: np.random.Generator) -> None:
        """Keep the rules, after tuning them if that is asked for."""
        losses = np.empty(0)
        if self.tune:
            rules, losses = self._tuned(rules, values, y, rng)
        self.rules_, self.n_rules_, self.tuning_losses_ = rules, len(rules.premises), losses

    def _tuned(
        self, rules: Rules, values: Floats, y: Floats, rng: np.random.Generator
    ) -> tuple[Rules, Floats]:
        is_movable = self.columns_.is_numeric & (self.partition_.n_sets > 1)
        movable = np.flatnonzero(np.append(is_movable, rules.n_classes == 0))
        labels = rules.labels.astype(float) if rules.n_classes else np.empty(0)
        check_room(rules, len(y), self.population_size)
        spans = np.append(self._spans, np.ptp(y))
        problem = Problem(values, y, labels, self._nearest(values), movable, spans)
        settings = Settings(
            self.population_size, self.n_generations, self.crossover_rate, self.mutation_rate
        )
        with progress_bar(self, self.n_generations, "generation") as bar:
            return tune(rules, problem, settings, rng, bar.update)

    def _nearest(self, values: Floats) -> Ints:
        """Judged by the untuned sets, so that tuning cannot move a row between rules unseen."""
        return nearest_rules(self._untuned_premises, np.ascontiguousarray(values), self._spans)

    def _votes(self, X: Data) -> tuple[Floats, Floats]:
        values = self._read_fitted(X).values
        return values, rule_votes(self.rules_, values)

    def _lines(self, outcomes: Sequence[str]) -> str:
        premises = describe_premises(self.rules_.premises, self.columns_)
        return "\n".join(f"IF {a} THEN {b}" for a, b in zip(premises, outcomes, strict=True))


def _apart_at_cuts(partition: Partition) -> Floats:
    """The sets, with each that starts at a crisp cut moved just past it."""
    sets = partition.corners.copy()
    at_cut = np.append(False, (sets[1:, 0] == sets[:-1, 2]) & (sets[1:, 0] == sets[:-1, 3]))
    at_cut[partition.offsets[:-1][partition.n_sets > 0]] = False
    at_cut &= (sets[:, 0] == sets[:, 1]) & (sets[:, 1] < sets[:, 2])
    sets[at_cut, :2] = np.nextafter(sets[at_cut, :2], np.inf)
    return sets
