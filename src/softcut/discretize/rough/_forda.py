"""FORDA: forest optimization of the cuts of all columns together."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from softcut._progress import progress_bar
from softcut._types import Floats, Ints, Seed
from softcut.discretize.crisp._base import CrispDiscretizer
from softcut.discretize.crisp._columns import Problem
from softcut.discretize.rough._cut_moves import CutMoves
from softcut.discretize.rough._cut_sets import Candidates, CutSet
from softcut.discretize.rough._forest_search import Solution, seasons
from softcut.discretize.rough._grids import GridMoves, make_coder
from softcut.discretize.rough._regions import boundary_gaps
from softcut.inputs import (
    check_choice,
    check_integer,
    check_real,
    check_verbose,
    make_generator,
)

# The paper's forest fitness before the first round.
PRESET_FOREST_FITNESS = 2.0
_COUNTS = "n_grids", "n_trees", "area_limit", "life_time", "lsc", "gsc", "top_m", "patience"


@dataclass(eq=False, repr=False, kw_only=True)
class FORDADiscretizer(CrispDiscretizer):
    """Search for few cuts that, over several columns together, tell the classes apart.

    The default objective is ours. A grid of cuts must shorten the description of the classes by
    more than it takes to name the cuts, so memorising gains nothing. The search is repeated on the
    columns that are left, while it finds a grid that pays. docs/discretizers.md has the details.

    `objective="product"` is the paper's: the dependency λ, which is the share of rows in cells
    whose minority classes make up at most `beta`. It also rises when cells shrink to single rows.
    The paper's formula is lost and its moves cannot drop a cut, so both are reconstructions.

    Parameters
    ----------
    search : {"converged", "settled", "literal"}, default="converged"
        "converged" ends after `patience` rounds without a gain. "literal" follows the paper, and
        ends when the forest's fitness changes by at most `eta`, which takes about two rounds.
        "settled" ends when it has changed by at most `eta` over `patience` rounds.
    objective : {"mdl", "product", "sum"}, default="mdl"
        A tree's fitness: the share of the classes' description length that it saves; or λ times,
        or plus, the share of the candidate cuts that it drops.
    start : {"auto", "sparse", "half", "all"}, default="auto"
        A first tree has a random cut in each column, a random half of the candidates, or all.
        "auto" is "half" for the literal search, and otherwise "sparse". "mdl" does not use it.
    candidates : {"midpoints", "boundaries"}, default="midpoints"
        All midpoints between distinct values, or only those that are not inside a run of one
        class. "mdl" does not use it.
    nominal_cells : bool, default=False
        Whether nominal columns also divide the cells of λ. With "mdl" they always may.
    n_grids : int, default=10
        With "mdl", the most grids to keep. 1 gives the fewest cuts.
    beta : float, default=0.15
        From 0 up to, but not including, 0.5. "mdl" does not use it.
    n_trees : int, default=30
        The size of the first forest.
    area_limit : int, default=30
        How many trees survive a round's local seeding.
    life_time : int, default=6
    lsc : int, default=2
        The children of each new tree. Each adds, drops or shifts one cut.
    gsc : int, default=1
        The candidates that global seeding switches in a discarded tree.
    transfer_rate : float, default=0.1
        The share of the discarded trees that global seeding brings back.
    top_m : int, default=10
        The forest's fitness is the mean of this many best trees.
    eta : float, default=0.1
    patience : int, default=50
    max_rounds : int, default=1000
        A work budget for the search; with "mdl", for each grid. With the paper's objective, 0
        keeps the best of the first trees.
    encode : {"auto", "ordinal", "onehot", "memberships", "labels", "woe"}, default="auto"
        What `transform` returns; "auto" is ordinal codes.
    categorical_features : list of names or positions, or boolean mask, optional
        Columns to treat as nominal, besides those of text, boolean or category type.
    verbose : bool, default=False
        Show the rounds on standard error.
    random_state : int, RandomState or Generator, optional

    Attributes
    ----------
    partition_ : Partition
    cuts_ : list of ndarray
        The ascending cuts of each column.
    n_candidates_ : int
        The candidate cuts, over all numeric columns.
    start_fitness_ : float
        That of the best first tree; with "mdl", 0.
    history_ : DataFrame
        For each round: the best tree's fitness, the forest's, and the best tree's cuts; also its
        λ or, with "mdl", the number of the grid that is being sought.
    n_rounds_ : int
    converged_ : bool
        False if `max_rounds` ended the search before its own rule did.

    References
    ----------
    Xu, Wang, Meng & Zhang (2020), doi:10.1051/jnwpu/20203820434.

    Examples
    --------
    >>> X = [[a, b, a % 2] for a in range(10) for b in range(10)]
    >>> FORDADiscretizer(random_state=0).fit(X, [(a < 5) ^ (b < 5) for a, b, _ in X]).cuts_
    [array([4.5]), array([4.5]), array([], dtype=float64)]
    """

    search: str = "converged"
    objective: str = "mdl"
    start: str = "auto"
    candidates: str = "midpoints"
    nominal_cells: bool = False
    n_grids: int = 10
    beta: float = 0.15
    n_trees: int = 30
    area_limit: int = 30
    life_time: int = 6
    lsc: int = 2
    gsc: int = 1
    transfer_rate: float = 0.1
    top_m: int = 10
    eta: float = 0.1
    patience: int = 50
    max_rounds: int = 1000
    encode: str = "auto"
    categorical_features: Sequence[int | str] | None = None
    verbose: bool = False
    random_state: Seed = None

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("search", self.search, ("converged", "settled", "literal"))
        check_choice("objective", self.objective, ("mdl", "product", "sum"))
        check_choice("start", self.start, ("auto", "sparse", "half", "all"))
        check_choice("candidates", self.candidates, ("midpoints", "boundaries"))
        check_choice("nominal_cells", self.nominal_cells, (False, True))
        check_real("beta", self.beta, 0, 0.5)
        if self.beta == 0.5:
            raise ValueError("beta must be below 0.5, or every cell of two classes would count.")
        for name in _COUNTS:
            check_integer(name, getattr(self, name), 1)
        check_integer("max_rounds", self.max_rounds, 1 if self.objective == "mdl" else 0)
        check_real("transfer_rate", self.transfer_rate, 0, 1)
        check_real("eta", self.eta, 0)
        check_verbose(self.verbose)

    def _no_cut_reason(self, column: int) -> str:
        if self.objective != "mdl":
            return "the fittest set of cuts has none here"
        if self._ran_out_of_grids:
            return "the n_grids best grids did not need it"
        return "no cut paid for itself, alone or with other columns"

    def _find_cuts(self, problem: Problem) -> list[Floats]:
        self.n_candidates_ = int(np.maximum(np.diff(problem.starts) - 1, 0).sum())
        self.start_fitness_, self.converged_, self._ran_out_of_grids = 0.0, True, False
        history: list[tuple[float, ...]] = []
        with progress_bar(self, None, "round") as bar:

            def record(*row: float) -> None:
                history.append(row)
                bar.update()

            search = self._shortest_grids if self.objective == "mdl" else self._fittest_cuts
            positions = np.empty(0, np.int64)
            if self.n_candidates_:
                positions = search(problem, record, make_generator(self.random_state))
        self.n_rounds_ = len(history)
        third = "grid" if self.objective == "mdl" else "dependency"
        self.history_ = pd.DataFrame(
            history,
            index=pd.RangeIndex(1, len(history) + 1, name="round"),
            columns=["best_fitness", "forest_fitness", third, "n_cuts"],
        )
        return problem.cuts_above(positions)

    def _rounds(
        self,
        start: list[Solution],
        rank: Callable[[Solution], tuple[float, int]],
        moves: Any,
        rng: np.random.Generator,
    ) -> Iterator[tuple[Solution, float]]:
        """The best tree and the forest's fitness after each round, until the search ends."""
        forests = seasons(
            start,
            rank=rank,
            seed_locally=moves.seed_locally,
            seed_globally=moves.seed_globally,
            lsc=self.lsc,
            life_time=self.life_time,
            area_limit=self.area_limit,
            transfer_rate=self.transfer_rate,
            rng=rng,
            distinct=self.objective == "mdl",
        )
        means, record, stalled = [PRESET_FOREST_FITNESS], None, 0
        window = 1 if self.search == "literal" else self.patience
        for _, forest in zip(range(self.max_rounds), forests, strict=False):
            best = forest[0].solution
            mean = fmean(tree.rank[0] for tree in forest[: self.top_m])
            yield best, mean
            stalled = stalled + 1 if rank(best) == record else 0
            is_settled = len(means) >= window and abs(mean - means[-window]) <= self.eta
            if stalled >= self.patience if self.search == "converged" else is_settled:
                return
            means.append(mean)
            record = rank(best)
        self.converged_ = False

    def _fittest_cuts(
        self, problem: Problem, record: Callable[..., None], rng: np.random.Generator
    ) -> Ints:
        """The paper's search. Cuts are given by the position of the value below them."""
        labels, n_rows = problem.labels, len(problem.labels)
        allowed = [
            boundary_gaps(column, labels) if self.candidates == "boundaries" else column.gaps
            for column in problem.numeric
        ]
        # The search sees each column as cut at all its candidates.
        codes = np.array([c.codes(gaps) for c, gaps in zip(problem.numeric, allowed, strict=True)])
        nominal = problem.nominal if self.nominal_cells else []
        candidates = Candidates(
            Problem(np.where(codes < 0, np.nan, codes), nominal, labels), self.beta
        )
        moves = CutMoves(candidates, self.gsc, rng)
        self.n_candidates_ = total = candidates.count
        if total == 0:
            return np.empty(0, np.int64)

        def rank(tree: CutSet) -> tuple[float, int]:
            """The fitness. λ is flat over wide ranges of a cut, so ties go to the purer cells."""
            # Over one denominator, so that equal fitnesses are equal floats.
            dropped = total - len(tree.cuts)
            if self.objective == "product":
                return tree.positive * dropped / (n_rows * total), tree.majority
            return (tree.positive * total + dropped * n_rows) / (n_rows * total), tree.majority

        usual = "half" if self.search == "literal" else "sparse"
        kind = usual if self.start == "auto" else self.start
        start = [candidates.evaluate(moves.first_cuts(kind)) for _ in range(self.n_trees)]
        best = max(start, key=rank)
        self.start_fitness_ = rank(best)[0]
        for best, mean in self._rounds(start, rank, moves, rng):
            record(rank(best)[0], mean, best.positive / n_rows, len(best.cuts))
        kept = zip(allowed, candidates.gaps(best.cuts), strict=True)
        return problem.positions([gaps[chosen] for gaps, chosen in kept])

    def _shortest_grids(
        self, problem: Problem, record: Callable[..., None], rng: np.random.Generator
    ) -> Ints:
        """Our search. One grid holds few cuts, as each thins out its cells; so it takes several."""
        coder, n_kept, positions = make_coder(problem), 0, []
        is_free = np.diff(coder.starts) > 0
        for number in count(1):
            if not (is_free & ~coder.is_nominal).any():
                break
            if n_kept == self.n_grids:
                self._ran_out_of_grids = True
                break
            moves = GridMoves(coder, np.flatnonzero(is_free), self.gsc, rng)
            for best, mean in self._rounds(
                moves.first_forest(self.n_trees), moves.rank, moves, rng
            ):
                record(moves.rank(best)[0], mean, number, len(moves.positions(best, problem)))
            best = moves.polish(best)
            if best.length >= moves.empty.length:
                break
            is_free[[moves.column_of(cut) for cut in best.cuts]] = False
            if found := moves.positions(best, problem):
                positions += found
                n_kept += 1
            else:
                # Nominal columns need no cuts, and must not keep the search from the others.
                is_free &= ~coder.is_nominal
        return np.array(sorted(positions), dtype=np.int64)
