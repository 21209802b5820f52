"""A single fuzzy decision tree."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from softcut._types import Data, Floats, Seed
from softcut.forest._base import PartitionClassifier
from softcut.forest._growth import grow_tree
from softcut.forest._voting import SOFT, tree_votes
from softcut.partition._partition import Partition


class FuzzyTreeClassifier(PartitionClassifier):
    """An unpruned decision tree with one branch for each fuzzy set or category.

    A row goes down every branch in which it has a membership, and its class probabilities are the
    weighted mean of the leaves that it reaches. Cells may be missing, or hold a `pandas.Interval`
    or a `FuzzyNumber`.

    Parameters
    ----------
    partitioner : estimator or Partition, default=BagOFPDiscretizer()
        An estimator is cloned and fitted on the training rows. A `Partition` is used as it is.
    max_features : {"sqrt", "sqrt_usable", "log2"}, int, float or None, default=None
        How many columns a node draws from those that have two or more sets and are still unused
        on its path. "sqrt", "log2" and a share refer to all the columns of X; "sqrt_usable"
        refers to those with two or more sets. None draws them all.
    min_node_weight : float, default=2.0
        A node whose rows weigh less than this is a leaf.
    max_depth : int, optional
    categorical_features : list of names or positions, or boolean mask, optional
        Passed on to the partitioner. A ready `Partition` has its own column types.
    random_state : int, RandomState or Generator, optional
        Also seeds a partitioner that has no `random_state` of its own.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    partition_ : Partition
    partitioner_ : estimator, or None if a `Partition` was given
    feature_importances_ : ndarray of shape (n_columns,)
        Each column's share of the information gained.

    Examples
    --------
    >>> from softcut import Partition
    >>> partition = Partition.from_cuts([[5.0]], half_widths=[[1.0]])
    >>> tree = FuzzyTreeClassifier(partitioner=partition).fit([[2], [8]], ["small", "tall"])
    >>> tree.predict_proba([[5.5]])
    array([[0.25, 0.75]])
    """

    def __init__(
        self,
        *,
        splits: str = "multiway",
        partitioner: BaseEstimator | Partition | None = None,
        max_features: int | float | str | None = None,
        min_node_weight: float = 2.0,
        max_depth: int | None = None,
        categorical_features: Sequence[int | str] | None = None,
        random_state: Seed = None,
    ) -> None:
        self.splits = splits
        self.partitioner = partitioner
        self.max_features = max_features
        self.min_node_weight = min_node_weight
        self.max_depth = max_depth
        self.categorical_features = categorical_features
        self.random_state = random_state

    def fit(self, X: Data, y: Data) -> Self:
        """Learn the tree from X, of shape (n_rows, n_columns), and the classes y."""
        cells, labels, limits, rng = self._prepare(X, y)
        self.tree_ = grow_tree(cells, labels, len(self.classes_), np.ones(len(labels)), limits, rng)
        self.feature_importances_ = self._importances([self.tree_])
        return self

    def predict_proba(self, X: Data) -> Floats:
        """Class probabilities, of shape (n_rows, n_classes)."""
        cells, rows = self._cells(X)
        votes = tree_votes(self.tree_, cells, rows, SOFT)
        return votes / votes.sum(axis=1, keepdims=True)
