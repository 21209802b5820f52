"""The fuzzy random forest."""

import warnings
from collections.abc import Sequence
from numbers import Integral
from typing import Self

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from sklearn.base import BaseEstimator
from sklearn.utils import get_tags

from softcut._types import Bools, Data, Floats, Ints, Seed
from softcut.forest._base import PartitionClassifier
from softcut.forest._growth import Tree, grow_bootstrap_trees
from softcut.forest._voting import COMBINERS, SOFT, Voting, tree_votes, tree_weights
from softcut.inputs._parameters import check_choice, check_integer
from softcut.partition._memberships import Memberships
from softcut.partition._partition import Partition

# Each batch has its own random stream, so that the trees do not depend on n_jobs.
_TREES_PER_BATCH = 10


class FuzzyForestClassifier(PartitionClassifier):
    """A fuzzy random forest: fuzzy trees on bootstrap samples, over one partition.

    Parameters
    ----------
    n_estimators : int, default=500
    max_features : {"sqrt", "sqrt_usable", "log2"}, int, float or None, default="sqrt"
    combiner : str, default="soft"
        How the leaves that a row reaches become a prediction. "soft" averages their class
        shares. The others are the votes of Bonissone et al.: "SM1", "SM2", "MWL1", "MWL2",
        "MWLT1", "MWLT2", "MWF1", "MWF2", "MWLF1" and "MWLF2" (see docs/methods.md). It may be
        changed on a fitted forest.
    oob_score : bool, default=False
        Also score each training row by the trees whose samples left it out. A supervised
        partition has seen that row's class, so the score is optimistic, and very much so on wide
        tables. Cross-validation has no such bias.
    n_jobs : int, optional
        Threads for growing and predicting; -1 uses all cores. Results do not depend on it.

    `max_features` and the other parameters are explained under `FuzzyTreeClassifier`.

    Attributes
    ----------
    classes_, partition_, partitioner_, feature_importances_
        As for `FuzzyTreeClassifier`.
    tree_accuracies_ : ndarray of shape (n_estimators,)
        Each tree's accuracy on the rows that its sample left out.
    oob_score_ : float
    oob_decision_function_ : ndarray of shape (n_rows, n_classes)
        Both only if `oob_score`. A row that no tree left out is NaN, and is not scored.

    References
    ----------
    Bonissone, Cadenas, Garrido & Díaz-Valladares (2010), "A fuzzy random forest", International
    Journal of Approximate Reasoning 51(7). docs/methods.md says what is reconstructed.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> forest = FuzzyForestClassifier(n_estimators=50, random_state=0).fit(X[::2], y[::2])
    >>> forest.score(X[1::2], y[1::2]) > 0.9
    True
    """

    # These may be changed on a fitted forest.
    prediction_params = ("combiner", "n_jobs")

    def __init__(
        self,
        *,
        n_estimators: int = 500,
        splits: str = "multiway",
        partitioner: BaseEstimator | Partition | None = None,
        max_features: int | float | str | None = "sqrt",
        min_node_weight: float = 2.0,
        max_depth: int | None = None,
        bootstrap: bool | str = "auto",
        combiner: str = "soft",
        oob_score: bool = False,
        categorical_features: Sequence[int | str] | None = None,
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.splits = splits
        self.partitioner = partitioner
        self.max_features = max_features
        self.min_node_weight = min_node_weight
        self.max_depth = max_depth
        self.bootstrap = bootstrap
        self.combiner = combiner
        self.oob_score = oob_score
        self.categorical_features = categorical_features
        self.n_jobs = n_jobs
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("n_estimators", self.n_estimators, 1)
        check_choice("combiner", self.combiner, COMBINERS)
        check_choice("bootstrap", self.bootstrap, ("auto", True))
        check_choice("oob_score", self.oob_score, (False, True))
        if not isinstance(self.n_jobs, Integral | None) or self.n_jobs == 0:
            raise ValueError(f"n_jobs must be a whole number other than 0, got {self.n_jobs!r}.")

    def fit(self, X: Data, y: Data) -> Self:
        """Learn the forest from X, of shape (n_rows, n_columns), and the classes y."""
        cells, labels, limits, rng = self._prepare(X, y)

        def grow(start: int, stream: np.random.Generator) -> list[tuple[Tree, Bools, float]]:
            n_trees = int(min(_TREES_PER_BATCH, self.n_estimators - start))
            batch = grow_bootstrap_trees(cells, labels, len(self.classes_), n_trees, limits, stream)
            return [
                (tree, mask, _accuracy(tree, cells, np.flatnonzero(mask), labels))
                for tree, mask in zip(*batch, strict=True)
            ]

        starts = range(0, self.n_estimators, _TREES_PER_BATCH)
        batches = Parallel(self.n_jobs, require="sharedmem")(
            map(delayed(grow), starts, rng.spawn(len(starts)))
        )
        trees, left_out, scores = zip(*(grown for batch in batches for grown in batch), strict=True)
        self.trees_ = list(trees)
        # A tree that left out no row is taken to be average.
        accuracies = np.array(scores)
        scored = ~np.isnan(accuracies)
        average = accuracies[scored].mean() if scored.any() else 1.0
        self.tree_accuracies_ = np.where(scored, accuracies, average)
        self.feature_importances_ = self._importances(self.trees_)
        for stale in "oob_score_", "oob_decision_function_":
            if hasattr(self, stale):
                delattr(self, stale)
        if self.oob_score:
            self._score_out_of_bag(cells, labels, left_out)
        return self

    def predict_proba(self, X: Data) -> Floats:
        """Each class's share of the combined votes, of shape (n_rows, n_classes)."""
        cells, rows = self._cells(X)
        voting, weights = self._combination()

        def combine(chunk: Ints) -> Floats:
            votes = np.zeros((len(chunk), len(self.classes_)))
            for tree, weight in zip(self.trees_, weights, strict=True):
                votes += weight * tree_votes(tree, cells, chunk, voting)
            return votes / votes.sum(axis=1, keepdims=True)

        # Threads share out the rows, not the trees, so each row's votes add up in one order.
        chunks = np.array_split(rows, min(effective_n_jobs(self.n_jobs), len(rows)))
        return np.vstack(Parallel(self.n_jobs, require="sharedmem")(map(delayed(combine), chunks)))

    def _combination(self) -> tuple[Voting, Floats]:
        check_choice("combiner", self.combiner, COMBINERS)
        combiner = COMBINERS[self.combiner]
        return combiner.voting, tree_weights(combiner, self.tree_accuracies_)

    def _score_out_of_bag(self, cells: Memberships, labels: Ints, masks: Sequence[Bools]) -> None:
        if self.partitioner_ is not None and get_tags(self.partitioner_).target_tags.required:
            warnings.warn(
                "oob_score_ is optimistic, because the partition was learned from the classes of "
                "all training rows. Use cross-validation to estimate accuracy.",
                stacklevel=3,
            )
        voting, weights = self._combination()
        votes = np.zeros((len(labels), len(self.classes_)))
        for tree, weight, mask in zip(self.trees_, weights, masks, strict=True):
            votes[mask] += weight * tree_votes(tree, cells, np.flatnonzero(mask), voting)
        totals = votes.sum(axis=1, keepdims=True)
        self.oob_decision_function_ = votes / np.where(totals > 0, totals, np.nan)
        hits = (votes.argmax(axis=1) == labels)[totals.ravel() > 0]
        self.oob_score_ = float(hits.mean()) if len(hits) else np.nan


def _accuracy(tree: Tree, cells: Memberships, rows: Ints, labels: Ints) -> float:
    hits = tree_votes(tree, cells, rows, SOFT).argmax(axis=1) == labels[rows]
    return np.count_nonzero(hits) / len(rows) if len(rows) else np.nan
