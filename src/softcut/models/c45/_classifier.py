"""The C4.5 estimator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from softcut._types import Data, Floats, Seed
from softcut.inputs import (
    ClassWeight,
    Table,
    TableClassifier,
    check_choice,
    check_class_weight,
    check_real,
    learn_columns,
    make_generator,
    read_classes,
    read_table,
    read_weights,
    weigh_classes,
)
from softcut.models.c45._text import tree_text
from softcut.models.c45._tree import Builder, class_shares
from softcut.partition import Partition, check_partitioner, obtain_partition, set_codes


@dataclass(eq=False, repr=False, kw_only=True)
class C45Classifier(TableClassifier):
    """Quinlan's C4.5: gain ratio, a branch for each category, and error-based pruning.

    A row with a missing value is shared among the branches in proportion to their weight. An
    interval or fuzzy value counts as its centroid.

    Parameters
    ----------
    confidence : float, default=0.25
        Above 0 and up to 0.5. A lower value prunes more.
    min_leaf_weight : float, default=2.0
        A test needs two branches with at least this many rows.
    prune : bool, default=True
    subtree_raising : bool, default=True
        Pruning may also replace a node by its largest branch.
    informative_missing : bool, default=True
        A node may also test whether a value is missing. That is ours; False is Quinlan's tree.
    class_weight : dict or "balanced", optional
        Multiplies the weight of each class's rows. "balanced" gives the classes equal totals.
    partitioner : estimator or Partition, optional
        If given, numbers are first replaced by their ordinal codes in it. An estimator is cloned
        and fitted on the training rows.
    categorical_features : list of names or positions, or boolean mask, optional
        Columns to treat as nominal, besides those of text, boolean or category type.
    random_state : int, RandomState or Generator, optional
        Seeds a partitioner that has no `random_state` of its own. The tree draws nothing.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    partition_ : Partition or None
    n_nodes_, n_leaves_ : int
        A category that no training row brought to a node has no leaf, and is not counted.

    References
    ----------
    Quinlan (1993), "C4.5: Programs for Machine Learning", with the correction for numeric tests of
    its release 8.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> tree = C45Classifier().fit(X, y)
    >>> tree.n_leaves_, tree.score(X, y)
    (5, 0.98)
    """

    confidence: float = 0.25
    min_leaf_weight: float = 2.0
    prune: bool = True
    subtree_raising: bool = True
    informative_missing: bool = True
    class_weight: ClassWeight = None
    partitioner: BaseEstimator | Partition | None = None
    categorical_features: Sequence[int | str] | None = None
    random_state: Seed = None

    def check_parameters(self) -> None:
        super().check_parameters()
        check_real("confidence", self.confidence, 1e-9, 0.5)
        check_real("min_leaf_weight", self.min_leaf_weight, 1)
        for name in "prune", "subtree_raising", "informative_missing":
            check_choice(name, getattr(self, name), (False, True))
        check_class_weight(self.class_weight)
        check_partitioner(self.partitioner)

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Learn the tree from X, of shape (n_rows, n_columns), and the classes y.

        A whole-number `sample_weight` counts as that many rows. Other weights are relative.
        """
        frame, rng = self._start_fit(X, y), make_generator(self.random_state)
        self.classes_, labels = read_classes(y, len(frame))
        counts = read_weights(sample_weight, len(frame))
        weights = weigh_classes(counts, self.class_weight, self.classes_, labels)
        if not (counted := weights > 0).all():
            frame, labels, weights = frame.iloc[counted], labels[counted], weights[counted]
        present, labels = np.unique(labels, return_inverse=True)
        self.partition_: Partition | None = None
        if self.partitioner is None:
            self.columns_ = learn_columns(frame, self.categorical_features, counts[counted])
        else:
            given = self.partitioner, self.categorical_features
            _, self.partition_ = obtain_partition(
                *given, frame, labels, rng, counts[counted], self.classes_
            )
            self.columns_ = self.partition_.columns
        values = self._values(read_table(frame, self.columns_))
        sizes = [-1 if values is None else len(values) for values in self.columns_.categories]
        builder = Builder(values, np.array(sizes), labels, weights, float(self.min_leaf_weight))
        builder.grow(self.informative_missing)
        if self.prune:
            builder.prune(self.confidence, self.subtree_raising)
        self.tree_ = builder.tree()
        if len(present) < len(self.classes_):
            for node in self.tree_:
                node.counts = np.bincount(present, node.counts, len(self.classes_)).astype(float)
        self.n_nodes_ = len(self.tree_)
        self.n_leaves_ = sum(not node.children for node in self.tree_)
        return self

    def _values(self, table: Table) -> Floats:
        if self.partition_ is None:
            return table.values
        return np.ascontiguousarray(set_codes(self.partition_, table).T)

    def predict_proba(self, X: Data) -> Floats:
        """Class probabilities, of shape (n_rows, n_classes)."""
        values = self._values(self._read_fitted(X))
        return class_shares(self.tree_, values)

    def to_text(self) -> str:
        """A line for each branch. A leaf shows its class, then its training weight / errors.

        >>> print(C45Classifier().fit([[x] for x in range(9)], [*"aaaabbbbb"]).to_text())
        x0 <= 3: a (4)
        x0 > 3: b (5)
        """
        check_is_fitted(self, "tree_")
        return tree_text(self.tree_, self.columns_, self.classes_.tolist(), self.partition_)
