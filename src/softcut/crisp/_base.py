"""What the crisp discretizers share: sorted columns in, chosen gaps out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.utils import Tags, get_tags

from softcut._types import Data, Floats, Ints
from softcut.inputs._estimator import read_classes
from softcut.inputs._table import learn_columns, read_table
from softcut.partition._partition import Partition
from softcut.partition._partitioner import Partitioner


@dataclass(frozen=True)
class SortedColumn:
    """A numeric column's distinct values. Gap g lies between `values[g]` and `values[g + 1]`."""

    values: Floats
    # Each row's position in `values`, or -1 if it is missing.
    ranks: Ints

    @classmethod
    def of(cls, cells: Floats) -> Self:
        known, ranks = ~np.isnan(cells), np.full(len(cells), -1)
        values, ranks[known] = np.unique(cells[known], return_inverse=True)
        return cls(values, ranks)

    @property
    def gaps(self) -> Ints:
        return np.arange(max(len(self.values) - 1, 0))

    def class_counts(self, labels: Ints) -> Ints:
        """The rows of each distinct value and class."""
        shape, known = (len(self.values), int(labels.max()) + 1), self.ranks >= 0
        cells = self.ranks[known] * shape[1] + labels[known]
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)

    def counts_below(self, labels: Ints) -> Ints:
        """The rows of each class before each distinct value, and then in all."""
        counts = self.class_counts(labels)
        return np.vstack([np.zeros(counts.shape[1], np.int64), counts.cumsum(axis=0)])

    def codes(self, gaps: Ints) -> Ints:
        """Each row's bin when the column is cut at these gaps, or -1 if it is missing."""
        # A missing value's rank picks the last entry.
        return np.append(np.searchsorted(gaps, np.arange(len(self.values))), -1)[self.ranks]

    def midpoints(self, gaps: Ints) -> Floats:
        low, high = self.values[gaps], self.values[gaps + 1]
        middle = low / 2 + high / 2
        return np.where(middle < high, middle, low)  # adjacent floats have nothing between them


@dataclass(frozen=True)
class Problem:
    numeric: list[SortedColumn]
    # For each nominal column, each row's category, or -1 if it is missing.
    nominal: list[Ints]
    labels: Ints

    @property
    def n_classes(self) -> int:
        return int(self.labels.max()) + 1

    def midpoints(self, gaps: Sequence[Ints]) -> list[Floats]:
        return [column.midpoints(each) for column, each in zip(self.numeric, gaps, strict=True)]


class CrispDiscretizer(Partitioner):
    """A partitioner that cuts each numeric column into intervals. Subclasses find the cuts."""

    categorical_features: Sequence[int | str] | None

    def _find_cuts(self, problem: Problem) -> list[Floats]:
        """The ascending cuts of each numeric column."""
        raise NotImplementedError

    def fit(self, X: Data, y: Data = None) -> Self:
        """Learn the cuts from X, of shape (n_rows, n_columns), and the classes y."""
        frame = self._start_fit(X, y)
        self.columns_ = learn_columns(frame, self.categorical_features)
        table = read_table(frame, self.columns_)
        labels = np.zeros(table.n_rows, np.int64)
        if get_tags(self).target_tags.required:
            _, labels = read_classes(y, table.n_rows)
        numeric = np.array([categories is None for categories in self.columns_.categories])
        problem = Problem(
            [SortedColumn.of(cells) for cells in table.values[numeric]],
            list(np.nan_to_num(table.values[~numeric], nan=-1).astype(np.int64)),
            labels,
        )
        self.partition_ = self._as_partition(self._find_cuts(problem))
        return self

    def _as_partition(self, numeric_cuts: Sequence[Floats]) -> Partition:
        remaining, names, categories = (
            iter(numeric_cuts),
            self.columns_.names,
            self.columns_.categories,
        )
        cuts = [next(remaining) if values is None else np.empty(0) for values in categories]
        return Partition.from_cuts(cuts, names=names, categories=categories)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
