"""FORDA: forest optimization of cuts, scored by variable-precision rough sets."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
import pandas as pd

from softcut._types import Floats, Ints, Seed
from softcut.crisp._base import CrispDiscretizer, Problem
from softcut.inputs._parameters import check_choice, check_integer, check_real, make_generator
from softcut.rough._cut_sets import Candidates, CutSet
from softcut.rough._forest_search import seasons

# The paper's forest fitness before the first round.
PRESET_FOREST_FITNESS = 2.0
HISTORY = ["best_fitness", "forest_fitness", "dependency", "n_cuts"]


class FORDADiscretizer(CrispDiscretizer):
    """Search for few cuts that, over all numeric columns together, nearly decide the class.

    The dependency λ is the share of rows in cells whose minority classes make up at most `beta`.
    It also rises when cells shrink to single rows, so a better optimum need not generalise better.
    The paper's fitness formula is lost and its moves cannot drop a cut, so both are our own;
    docs/methods.md has the details.

    Parameters
    ----------
    search : {"converged", "literal"}, default="converged"
        "literal" follows the paper: trees start with a random half of the candidates, and it
        ends when the forest's fitness changes by at most `eta`, which takes about two rounds.
        "converged" starts with one cut a column, and ends after `patience` rounds without a gain.
    objective : {"product", "sum"}, default="product"
        A tree's fitness: λ times, or plus, the share of the candidate cuts that it drops.
    beta : float, default=0.15
        From 0 up to, but not including, 0.5.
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
        A work budget for either search.
    encode : {"auto", "ordinal", "onehot", "memberships"}, default="auto"
        What `transform` returns; "auto" is ordinal codes.
    categorical_features : list of names or positions, or boolean mask, optional
        Columns to treat as nominal, besides those of text, boolean or category type.
    random_state : int, RandomState or Generator, optional

    Attributes
    ----------
    partition_ : Partition
    cuts_ : list of ndarray
        The ascending cuts of each column.
    n_candidates_ : int
        The midpoints between distinct values, over all numeric columns.
    history_ : DataFrame
        For each round: the best tree's fitness, the forest's, and the best tree's λ and cuts.
    n_rounds_ : int
    converged_ : bool
        False if `max_rounds` ended the search before its own rule did.

    References
    ----------
    Xu, Wang, Meng & Zhang (2020), doi:10.1051/jnwpu/20203820434.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> forda = FORDADiscretizer(random_state=0).fit(*load_iris(return_X_y=True))
    >>> sum(map(len, forda.cuts_)), float(forda.history_["dependency"].iloc[-1])
    (2, 1.0)
    """

    def __init__(
        self,
        *,
        search: str = "converged",
        objective: str = "product",
        beta: float = 0.15,
        n_trees: int = 30,
        area_limit: int = 30,
        life_time: int = 6,
        lsc: int = 2,
        gsc: int = 1,
        transfer_rate: float = 0.1,
        top_m: int = 10,
        eta: float = 0.1,
        patience: int = 50,
        max_rounds: int = 1000,
        encode: str = "auto",
        categorical_features: Sequence[int | str] | None = None,
        random_state: Seed = None,
    ) -> None:
        self.search = search
        self.objective = objective
        self.beta = beta
        self.n_trees = n_trees
        self.area_limit = area_limit
        self.life_time = life_time
        self.lsc = lsc
        self.gsc = gsc
        self.transfer_rate = transfer_rate
        self.top_m = top_m
        self.eta = eta
        self.patience = patience
        self.max_rounds = max_rounds
        self.encode = encode
        self.categorical_features = categorical_features
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("search", self.search, ("converged", "literal"))
        check_choice("objective", self.objective, ("product", "sum"))
        check_real("beta", self.beta, 0, 0.5)
        if self.beta == 0.5:
            raise ValueError("beta must be below 0.5, or every cell of two classes would count.")
        for name in (
            "n_trees",
            "area_limit",
            "life_time",
            "lsc",
            "gsc",
            "top_m",
            "patience",
            "max_rounds",
        ):
            check_integer(name, getattr(self, name), 1)
        check_real("transfer_rate", self.transfer_rate, 0, 1)
        check_real("eta", self.eta, 0)

    def _find_cuts(self, problem: Problem) -> list[Floats]:
        rng, candidates = make_generator(self.random_state), Candidates(problem, self.beta)
        self.n_candidates_, self.converged_ = candidates.count, True
        history: list[tuple[float, float, float, int]] = []
        cuts = self._search(candidates, history, rng) if candidates.count else np.empty(0, np.int64)
        self.n_rounds_ = len(history)
        rounds = pd.RangeIndex(1, len(history) + 1, name="round")
        self.history_ = pd.DataFrame(history, index=rounds, columns=HISTORY)
        return problem.midpoints(candidates.gaps(cuts))

    def _search(
        self,
        candidates: Candidates,
        history: list[tuple[float, float, float, int]],
        rng: np.random.Generator,
    ) -> Ints:
        n_rows, moves = len(candidates.problem.labels), _Moves(candidates, self.gsc, rng)

        def rank(tree: CutSet) -> tuple[float, int]:
            """The fitness. λ is flat over wide ranges of a cut, so ties go to the purer cells."""
            # Over one denominator, so that equal fitnesses are equal floats.
            count = candidates.count
            dropped = count - len(tree.cuts)
            if self.objective == "product":
                return tree.positive * dropped / (n_rows * count), tree.majority
            return (tree.positive * count + dropped * n_rows) / (n_rows * count), tree.majority

        first = moves.random_half if self.search == "literal" else moves.one_cut_a_column
        forests = seasons(
            [candidates.evaluate(first()) for _ in range(self.n_trees)],
            rank=rank,
            seed_locally=moves.seed_locally,
            seed_globally=moves.seed_globally,
            lsc=self.lsc,
            life_time=self.life_time,
            area_limit=self.area_limit,
            transfer_rate=self.transfer_rate,
            rng=rng,
        )
        previous, record, stalled = PRESET_FOREST_FITNESS, None, 0
        self.converged_ = False
        while not self.converged_ and len(history) < self.max_rounds:
            forest = next(forests)
            best = forest[0].solution
            mean = fmean(rank(tree.solution)[0] for tree in forest[: self.top_m])
            history.append((rank(best)[0], mean, best.positive / n_rows, len(best.cuts)))
            stalled = stalled + 1 if rank(best) == record else 0
            if self.search == "literal":
                self.converged_ = bool(abs(mean - previous) <= self.eta)
            else:
                self.converged_ = bool(stalled >= self.patience)
            previous, record = mean, rank(best)
        return best.cuts


class _Moves:
    """The random starts and changes of a tree."""

    def __init__(self, candidates: Candidates, gsc: int, rng: np.random.Generator) -> None:
        self.candidates, self.gsc, self.rng = candidates, gsc, rng
        sizes = np.diff(candidates.starts)
        self.firsts, self.sizes = candidates.starts[:-1][sizes > 0], sizes[sizes > 0]

    def random_half(self) -> Ints:
        return np.flatnonzero(self.rng.random(self.candidates.count) < 0.5)

    def one_cut_a_column(self) -> Ints:
        return self.firsts + self.rng.integers(self.sizes)

    def _any_candidate(self) -> int:
        """Columns are equally likely, so that one with many values does not take all the tries."""
        column = int(self.rng.random() * len(self.sizes))
        return int(self.firsts[column] + self.rng.random() * self.sizes[column])

    def seed_locally(self, tree: CutSet) -> CutSet:
        """With equal chance: switch any candidate, drop a cut, or shift a cut."""
        move = int(self.rng.random() * 3)
        if move == 0 or len(tree.cuts) == 0:
            return self.candidates.toggle(tree, self._any_candidate())
        cut = int(tree.cuts[int(self.rng.random() * len(tree.cuts))])
        without = self.candidates.toggle(tree, cut)
        if move == 1:
            return without
        column = self.candidates.column_of(cut)
        first, end = self.candidates.starts[column : column + 2].tolist()
        # Log-uniform, so that short and long steps are both tried in a column of any length.
        step = int((end - first) ** self.rng.random()) * (1 if self.rng.random() < 0.5 else -1)
        target = min(max(cut + step, first), end - 1)
        return without if target in without.cuts else self.candidates.toggle(without, target)

    def seed_globally(self, tree: CutSet) -> CutSet:
        for _ in range(self.gsc):
            tree = self.candidates.toggle(tree, self._any_candidate())
        return tree
