"""The fuzzy random forest."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import get_tags

from softcut._progress import progress_bar
from softcut._types import Bools, Data, Floats, Ints, Seed
from softcut.inputs import ClassWeight, check_choice, check_integer, check_verbose
from softcut.models.forest._base import FuzzyTreeModel
from softcut.models.forest._growers import Batch, Grower
from softcut.models.forest._threads import in_threads
from softcut.models.forest._voting import COMBINERS, SOFT, Jury, count_votes, tree_weights
from softcut.partition import Partition


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyForestClassifier(FuzzyTreeModel):
    """A random forest of fuzzy trees.

    The default is ours: each node draws soft thresholds on a few columns and on a weighted sum of
    them, and keeps the best. `splits="multiway"` is the forest of Bonissone et al., whose trees
    grow on bootstrap samples and branch into all the sets of one partition.

    Parameters
    ----------
    n_estimators : int, default=500
    splits : {"binary", "multiway"}, default="binary"
    max_features : {"sqrt", "sqrt_usable", "log2"}, int, float or None, default="sqrt"
    n_thresholds : int or None, default=2
    max_terms : int, default=8
    bootstrap : "auto" or bool, default="auto"
        Grow each tree on a bootstrap sample. "auto" does so if the splits are multiway, or if
        `oob_score` or the combiner needs rows that a tree has not seen.
    combiner : str, default="soft"
        How the leaves that a row reaches become a prediction. "soft" (ours) averages their class
        shares. The others are the votes of Bonissone et al.: "SM1", "SM2", "MWL1", "MWL2",
        "MWLT1", "MWLT2", "MWF1", "MWF2", "MWLF1" and "MWLF2" (see docs/methods.md). It may be
        changed on a fitted forest; those with a T or an F need one with bootstrap samples.
    oob_score : bool, default=False
        Also score each training row by the trees whose samples left it out. A supervised
        partition has seen that row's class, so its score is optimistic, and very much so on wide
        tables. Cross-validation has no such bias.
    n_jobs : int, optional
        Threads for growing and predicting; -1 uses all cores. Results do not depend on it.
    verbose : bool, default=False
        Show a progress bar of the trees.

    The other parameters, and those without a text here, are explained under `FuzzyTreeClassifier`.

    Attributes
    ----------
    classes_, partition_, partitioner_, feature_importances_, sharp_features_
        As for `FuzzyTreeClassifier`.
    tree_accuracies_ : ndarray of shape (n_estimators,)
        Each tree's accuracy on the rows that its sample left out. None without bootstrap samples.
    oob_score_ : float
    oob_decision_function_ : ndarray of shape (n_rows, n_classes)
        Both only if `oob_score`. A row that no tree left out is NaN, and is not scored. A row that
        stands for many is seldom left out.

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

    n_estimators: int = 500
    splits: str = "binary"
    partitioner: BaseEstimator | Partition | None = None
    max_features: int | float | str | None = "sqrt"
    n_thresholds: int | None = 2
    max_terms: int = 8
    softness: float = 0.75
    min_node_weight: float = 2.0
    max_depth: int | None = None
    class_weight: ClassWeight = None
    bootstrap: bool | str = "auto"
    combiner: str = "soft"
    oob_score: bool = False
    categorical_features: Sequence[int | str] | None = None
    n_jobs: int | None = None
    random_state: Seed = None
    verbose: bool = False

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("n_estimators", self.n_estimators, 1)
        check_choice("combiner", self.combiner, COMBINERS)
        check_choice("bootstrap", self.bootstrap, ("auto", True, False))
        check_choice("oob_score", self.oob_score, (False, True))
        if not isinstance(self.n_jobs, Integral | None) or self.n_jobs == 0:
            raise ValueError(f"n_jobs must be a whole number other than 0, got {self.n_jobs!r}.")
        check_verbose(self.verbose)
        if not self.bootstrap and (setting := self._needs_bootstrap()):
            raise ValueError(f"{setting} needs bootstrap samples: set bootstrap to True or 'auto'.")

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Learn the forest from X, of shape (n_rows, n_columns), and the classes y.

        `sample_weight` is explained under `FuzzyTreeClassifier.fit`.
        """
        grower, rng = self._prepare(X, y, sample_weight, alone=False)
        bootstrap = bool(self.bootstrap)
        if self.bootstrap == "auto":
            bootstrap = self.splits == "multiway" or bool(self._needs_bootstrap())

        def grow(start: int, stream: np.random.Generator) -> tuple[Batch, Floats]:
            n_trees = int(min(grower.batch_size, self.n_estimators - start))
            batch = grower.grow(n_trees, bootstrap, stream)
            return batch, _accuracies(batch, grower) if bootstrap else np.empty(0)

        # Each batch has its own random stream, so that the trees do not depend on n_jobs.
        starts = range(0, self.n_estimators, grower.batch_size)
        batches, left_out, scores, gains = [], [], [], np.zeros(len(self._reader.usable))
        with progress_bar(self, self.n_estimators, "tree") as bar:
            streams = rng.spawn(len(starts))
            for batch, accuracies in in_threads(self.n_jobs, grower.stop, grow, starts, streams):
                batches.append(batch.trees)
                left_out += [batch.left_out] if self.oob_score else []
                scores.append(accuracies)
                gains = sum(batch.gains, gains)
                bar.update(len(batch.left_out))
        self._batches = batches
        self.tree_accuracies_ = _fill_in(np.concatenate(scores)) if bootstrap else None
        self.feature_importances_ = self._importances(gains)
        for stale in "oob_score_", "oob_decision_function_":
            self.__dict__.pop(stale, None)
        if self.oob_score:
            self._score_out_of_bag(grower, left_out)
        return self

    def predict_proba(self, X: Data) -> Floats:
        """Each class's share of the combined votes, of shape (n_rows, n_classes)."""
        return self._probabilities(self._read_fitted(X), self._jury(), self.n_jobs)

    def predict(self, X: Data) -> NDArray[Any]:
        """The most probable class of each row. Trees that could not change it are not asked."""
        shares = self._probabilities(self._read_fitted(X), self._jury(), self.n_jobs, top_only=True)
        return self.classes_[shares.argmax(axis=1)]

    def _needs_bootstrap(self) -> str:
        """The setting that needs rows which a tree has not seen, or "" if none does."""
        if COMBINERS[self.combiner].tree_weight != "equal":
            return f"combiner={self.combiner!r}"
        return "oob_score=True" if self.oob_score else ""

    def _jury(self) -> Jury:
        check_choice("combiner", self.combiner, COMBINERS)
        combiner = COMBINERS[self.combiner]
        if combiner.tree_weight == "equal":
            n_trees = sum(len(trees.roots) for trees in self._batches)
            return Jury(self._batches, np.ones(n_trees), combiner.voting)
        if self.tree_accuracies_ is None:
            raise ValueError(
                f"combiner={self.combiner!r} weighs trees by their out-of-bag accuracy, and this "
                "forest has no bootstrap samples. Fit it again, with bootstrap=True."
            )
        return Jury(self._batches, tree_weights(combiner, self.tree_accuracies_), combiner.voting)

    def _score_out_of_bag(self, grower: Grower, masks: Sequence[Bools]) -> None:
        if self.partitioner_ is not None and get_tags(self.partitioner_).target_tags.required:
            warnings.warn(
                "oob_score_ is optimistic, because the partition was learned from the classes of "
                "all training rows. Use cross-validation to estimate accuracy.",
                stacklevel=3,
            )
        labels, votes = grower.labels, np.zeros((len(grower.labels), len(self.classes_)))
        for jury, left_out in zip(self._jury().by_batch(), masks, strict=True):
            _, rows, found = _left_out_votes(jury, left_out, grower)
            np.add.at(votes, rows, found)
        self.oob_decision_function_ = shares = self._shares(votes)
        row_weights = grower.weights * self._class_factors[labels] * votes.any(axis=1)
        hits, total = shares.argmax(axis=1) == labels, row_weights.sum()
        if not total:
            warnings.warn("oob_score_ is NaN, because every tree drew every row.", stacklevel=3)
        self.oob_score_ = float(row_weights[hits].sum() / total) if total else np.nan


def _left_out_votes(jury: Jury, left_out: Bools, grower: Grower) -> tuple[Ints, Ints, Floats]:
    """Each pair of a tree and a row that it has not seen, and that tree's votes on that row."""
    voters, rows = np.divmod(np.flatnonzero(left_out), left_out.shape[1])
    spans = voters.searchsorted(np.arange(len(left_out))[:, None] + [0, 1])
    return voters, rows, count_votes(jury, grower.cells, rows, spans, grower.n_classes, grower.stop)


def _accuracies(batch: Batch, grower: Grower) -> Floats:
    """NaN for a tree that left out no row."""
    n_trees = len(batch.left_out)
    jury = Jury([batch.trees], np.ones(n_trees), SOFT)
    voters, rows, votes = _left_out_votes(jury, batch.left_out, grower)
    hits, weights = votes.argmax(axis=1) == grower.labels[rows], grower.weights[rows]
    totals = np.bincount(voters, weights, n_trees)
    return np.bincount(voters, weights * hits, n_trees) / np.where(totals > 0, totals, np.nan)


def _fill_in(accuracies: Floats) -> Floats:
    """A tree that left out no row is taken to be average."""
    scored = ~np.isnan(accuracies)
    return np.where(scored, accuracies, accuracies[scored].mean() if scored.any() else 1.0)
