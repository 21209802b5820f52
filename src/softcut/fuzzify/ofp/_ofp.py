"""OFP_CLASS: both phases, on the training rows as they are."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from softcut._decimals import shortened
from softcut._progress import progress_bar
from softcut._types import Data, Floats, Ints, Seed
from softcut.fuzzify.ofp._candidates import CandidateTree, best_few
from softcut.fuzzify.ofp._fitness import Fitness, check_room
from softcut.fuzzify.ofp._genetic import OFF, Genes, breed, random_population
from softcut.inputs import (
    Table,
    check_choice,
    check_integer,
    check_real,
    check_verbose,
    learn_columns,
    make_generator,
    read_classes,
    read_table,
)
from softcut.partition import (
    WHOLE_LINE,
    Memberships,
    Partition,
    Partitioner,
    around_cuts,
    branch_shares,
)


@dataclass(eq=False, repr=False, kw_only=True)
class OFPDiscretizer(Partitioner):
    """Fuzzy partitions by OFP_CLASS: a tree proposes cuts, a genetic algorithm softens them.

    Each numeric column gets trapezoids whose memberships sum to 1. A column without a useful cut
    keeps a single set. Nominal columns keep their categories. Cells may be missing, or hold a
    `pandas.Interval` or a `FuzzyNumber`.

    Parameters
    ----------
    population_size : int, default=100
    n_generations : int, default=250
    crossover_rate : float, default=0.8
        The chance that a pair of individuals is crossed, at one point.
    mutation_rate : float, default=0.1
        The chance of a mutation, which switches a gene on or off, or gives it a new width.
    mutation_per : {"gene", "individual"}, default="gene"
        Whose chance that is; the paper does not say. With "individual", one random gene of a
        mutated individual changes. With "gene", mutation keeps switching candidates back on, so
        a search among many of them keeps more cuts.
    min_node_weight : float, default=2.0
        The tree splits a node that holds at least this many rows, and leaves at least half as
        many on each side of a threshold. Raise it for fewer candidate cuts.
    max_sets : int, "auto" or None, default="auto"
        The most sets in a column, which is our addition. Only its most telling thresholds become
        candidates, and those between the same two values are one. "auto" is 7, and more only where
        the rows clearly need them. None keeps every threshold, as the paper does.
    crisp : bool, default=False
        Stop after the first phase, and use every candidate as a crisp cut.
    fixed_partition : Partition, optional
        A partition of the same columns. Those to which it gives sets keep them, and take part in
        both phases as they are. Its categories say which columns are nominal.
    encode : {"auto", "memberships", "ordinal", "onehot", "labels", "woe"}, default="auto"
        What `transform` returns. "auto" is memberships, or ordinal codes if `crisp`.
    categorical_features : list of names or positions, or boolean mask, optional
        Columns to treat as nominal, besides those of text, boolean or category type.
    verbose : bool, default=False
        Show the trees and the generations on standard error.
    random_state : int, RandomState or Generator, optional

    Attributes
    ----------
    partition_ : Partition
    cuts_ : list of ndarray
        For each column, the points at which neighbouring sets cross.
    candidates_ : Partition
        The crisp result of the first phase.
    fitness_history_ : ndarray of shape (n_generations + 1,)
        The best fitness in each generation. Empty if `crisp`, or if there was no candidate.

    References
    ----------
    Cadenas, Garrido & Martínez (2013), "Improving a fuzzy discretization process by bagging",
    doi:10.5220/0004553402010212. docs/methods.md says which details are our own.

    Examples
    --------
    >>> X = [[x] for x in range(60)]
    >>> OFPDiscretizer(random_state=0).fit(X, [x >= 30 for x in range(60)]).cuts_
    [array([29.5])]
    """

    population_size: int = 100
    n_generations: int = 250
    crossover_rate: float = 0.8
    mutation_rate: float = 0.1
    mutation_per: str = "gene"
    min_node_weight: float = 2.0
    max_sets: int | str | None = "auto"
    crisp: bool = False
    fixed_partition: Partition | None = None
    encode: str = "auto"
    categorical_features: Sequence[int | str] | None = None
    verbose: bool = False
    random_state: Seed = None

    _is_supervised = True

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("population_size", self.population_size, 2)
        check_integer("n_generations", self.n_generations, 0)
        check_real("crossover_rate", self.crossover_rate, 0, 1)
        check_real("mutation_rate", self.mutation_rate, 0, 1)
        check_choice("mutation_per", self.mutation_per, ("gene", "individual"))
        check_real("min_node_weight", self.min_node_weight, 1)
        if self.max_sets not in ("auto", None):
            check_integer("max_sets, unless it is 'auto' or None,", self.max_sets, 2)
        check_choice("crisp", self.crisp, (False, True))
        check_verbose(self.verbose)
        if not isinstance(self.fixed_partition, Partition | None):
            raise ValueError(f"fixed_partition must be a Partition, got {self.fixed_partition!r}.")
        if self.fixed_partition is not None and self.categorical_features is not None:
            raise ValueError("fixed_partition sets the column types; omit categorical_features.")

    def fit(self, X: Data, y: Data) -> Self:
        """Learn the partition from X, of shape (n_rows, n_columns), and the classes y."""
        frame = self._start_fit(X, y)
        given = self._given_partition(frame)
        self.columns_ = given.columns
        table = read_table(frame, self.columns_)
        self._note_training(table)
        classes, labels = read_classes(y, table.n_rows)
        tree_rng, sample_rng, search_rng = make_generator(self.random_state).spawn(3)

        is_free = given.n_sets == 1
        is_free[is_free] = (given.corners[given.offsets[:-1][is_free]] == WHOLE_LINE).all(axis=1)
        free, others = np.flatnonzero(is_free), np.flatnonzero(~is_free)
        if not self.crisp:
            most_cuts = self._n_trees() * table.n_rows
            check_room(table.values[free], labels, most_cuts, self._n_samples())
        cells = branch_shares(given, table, others)
        tree = CandidateTree(table, labels, free, cells, float(self.min_node_weight))
        found: dict[int, list[tuple[float, float]]] = {}
        with progress_bar(self, self._n_trees(), "tree") as bar:
            for weights in self._tree_samples(table.n_rows, tree_rng):
                for column, cut, gain in tree.cuts(weights, tree_rng):
                    found.setdefault(column, []).append((cut, gain))
                bar.update()
        candidates = {j: self._candidates(found[j], table.values[j], labels) for j in sorted(found)}

        plain = enumerate(given.columns.categories)
        categories = [None if each is None else given.groups(j) for j, each in plain]

        def with_sets(sets: dict[int, Floats | None]) -> Partition:
            names, bins = given.columns.names, given.missing_bins
            kept = {j: given.sets(j) for j in others.tolist() if categories[j] is None}
            merged = kept | sets
            columns = [merged.get(column) for column in range(len(categories))]
            return Partition(columns, names=names, categories=categories, missing_bins=bins)

        self.candidates_ = with_sets(
            {j: _crisp_sets(cuts, table.values[j]) for j, cuts in candidates.items()}
        )
        self.partition_, self.fitness_history_ = self.candidates_, np.empty(0)
        if candidates and not self.crisp:
            genes, fitness = _search_problem(table, labels, candidates, free, cells)
            score = self._scorer(fitness, table.n_rows, sample_rng)
            best, self.fitness_history_ = self._evolve(genes, score, search_rng)
            by_column = zip(candidates.items(), np.split(best, genes.starts[1:-1]), strict=True)
            self.partition_ = with_sets(
                {j: around_cuts(cuts[d != OFF], d[d != OFF]) for (j, cuts), d in by_column}
            )
        self._learn_from_classes(frame, table, classes, labels)
        return self

    def _given_partition(self, frame: pd.DataFrame) -> Partition:
        if self.fixed_partition is not None:
            return self.fixed_partition
        columns = learn_columns(frame, self.categorical_features)
        return Partition([None] * len(columns), names=columns.names, categories=columns.categories)

    def _candidates(self, splits: list[tuple[float, float]], x: Floats, labels: Ints) -> Floats:
        if self.max_sets is None:
            return np.unique([threshold for threshold, _ in splits])
        return best_few(
            splits, x, labels, None if self.max_sets == "auto" else int(self.max_sets) - 1
        )

    def _evolve(
        self, genes: Genes, score: Callable[[Floats], Floats], rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """The best individual of the last generation, and the best fitness in each generation."""
        rates = float(self.crossover_rate), float(self.mutation_rate)
        population = random_population(int(self.population_size), genes, rng)
        fitness = score(population)
        history, per_gene = [fitness.max()], self.mutation_per == "gene"
        with progress_bar(self, self.n_generations, "generation") as bar:
            for _ in range(self.n_generations):
                population = breed(population, fitness, genes, *rates, per_gene, rng)
                fitness = score(population)
                history.append(fitness.max())
                bar.update()
        return population[fitness.argmax()], np.array(history)

    def _n_trees(self) -> int:
        return 1

    def _n_samples(self) -> int:
        return 1

    def _tree_samples(self, n_rows: int, rng: np.random.Generator) -> Iterable[Floats]:
        return [np.ones(n_rows)]

    def _scorer(
        self, fitness: Fitness, n_rows: int, rng: np.random.Generator
    ) -> Callable[[Floats], Floats]:
        fitness.use_samples(np.ones((n_rows, 1)))
        return fitness

    def _no_cut_reason(self, column: int) -> str:
        if len(self.candidates_.sets(column)) > 1:
            return "the genetic algorithm kept none of its candidate cuts"
        if self.fixed_partition is not None and np.isfinite(self.partition_.sets(column)).any():
            return "fixed_partition gives it one set"
        return "no tree split on it"

    def _is_fuzzy(self) -> bool:
        return not self.crisp


def _crisp_sets(thresholds: Floats, cells: Floats) -> Floats | None:
    values = np.unique(cells[~np.isnan(cells)])
    above = values.searchsorted(thresholds, side="right")
    room = values[above] / 2 - values[above - 1] / 2
    return around_cuts(np.unique(shortened(thresholds, room)), 0.0)


def _search_problem(
    table: Table, labels: Ints, candidates: dict[int, Floats], free: Ints, cells: Memberships
) -> tuple[Genes, Fitness]:
    searched = table.values[list(candidates)]
    genes = Genes(
        cuts=np.concatenate(list(candidates.values())),
        starts=np.cumsum([0, *map(len, candidates.values())]),
        ranges=np.column_stack([np.nanmin(searched, axis=1), np.nanmax(searched, axis=1)]),
    )
    whole = table.values[np.setdiff1d(free, list(candidates))]
    return genes, Fitness(genes, searched, whole, cells, labels)
