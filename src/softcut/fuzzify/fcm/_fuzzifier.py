"""Triangular fuzzy sets from fuzzy c-means."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from softcut._types import Data, Floats, Ints
from softcut.fuzzify.fcm._cmeans import Settings, triangles
from softcut.inputs import check_choice, check_integer, check_real, learn_columns, read_table
from softcut.partition import Partition, Partitioner

# Columns are sorted and clustered in blocks of so many cells, so that Ctrl-C is heard between them.
_BLOCK_CELLS = 100_000


@dataclass(eq=False, repr=False, kw_only=True)
class FCMFuzzifier(Partitioner):
    """Cluster each numeric column by fuzzy c-means, and put a triangle on each centre.

    It ignores y and draws no random numbers: the centres start at evenly spaced quantiles of the
    distinct values. The two outer sets are open. To fuzzify a regression target, fit it on that
    one column, or pass it as a `target_partitioner`.

    Parameters
    ----------
    n_sets : int, default=3
        A column with fewer distinct values gets a set for each. With `robust`, a far group of
        rows may get a set besides these.
    robust : bool, default=True
        Keep wild values and long tails from taking over the sets, which is our addition. A few
        far values are left out. A far group of three or more rows, such as a code for "unknown"
        or a small cluster, gets a set of its own. A column with a long tail is clustered by the
        normal scores of its ranks. False is plain c-means on all the values.
    shape : {"neighbours", "hull"}, default="neighbours"
        Where a triangle's feet lie. "neighbours" puts them at the neighbouring centres, so
        memberships sum to 1. "hull" puts them at the cluster's extreme rows, which is our reading
        of Bhatt and Gopal; it may leave gaps.
    hull_level : float, default=0.2
        For "hull", the c-means membership from which a row is in a cluster.
    m : float, default=2.0
        The fuzziness of c-means: above 1, and up to 10.
    tol : float, default=1e-6
        It ends when no centre moves by more than this share of the column's range.
    max_iter : int, default=1000
    encode : {"auto", "memberships", "ordinal", "onehot", "labels"}, default="auto"
        What `transform` returns; "auto" is memberships.
    categorical_features : list of names or positions, or boolean mask, optional
        Columns to treat as nominal, besides those of text, boolean or category type.

    Attributes
    ----------
    partition_ : Partition
    cuts_ : list of ndarray
        Where each column's sets cross.
    centres_ : list of ndarray
        The ascending centres of each column; none for a nominal one.
    n_iter_ : int
        The most rounds that a column took.

    References
    ----------
    Bezdek (1981), "Pattern recognition with fuzzy objective function algorithms".

    Examples
    --------
    >>> fuzzifier = FCMFuzzifier(n_sets=2).fit([[0.0], [0.0], [4.0]])
    >>> fuzzifier.transform([[1.0]]).round(2)
    array([[0.75, 0.25]])
    """

    n_sets: int = 3
    robust: bool = True
    shape: str = "neighbours"
    hull_level: float = 0.2
    m: float = 2.0
    tol: float = 1e-6
    max_iter: int = 1000
    encode: str = "auto"
    categorical_features: Sequence[int | str] | None = None

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("n_sets", self.n_sets, 2, 1000)
        check_choice("robust", self.robust, (False, True))
        check_choice("shape", self.shape, ("neighbours", "hull"))
        check_real("hull_level", self.hull_level, 0, 1)
        check_real("m", self.m, 1, 10)
        if self.m == 1:
            raise ValueError("m must be above 1; KMeansDiscretizer is the crisp method.")
        check_real("tol", self.tol, 0)
        check_integer("max_iter", self.max_iter, 1)

    def _is_fuzzy(self) -> bool:
        return True

    def fit(self, X: Data, y: Data = None) -> Self:
        """Learn the sets from X, of shape (n_rows, n_columns)."""
        frame = self._start_fit(X, y)
        self.columns_ = learn_columns(frame, self.categorical_features)
        names, categories = self.columns_.names, self.columns_.categories
        self._note_training(table := read_table(frame, self.columns_))
        sets, sizes, self.n_iter_ = self._triangles(table.values)
        centres = sets[:, :, 1].copy()
        self.centres_ = [centres[column, :size] for column, size in enumerate(sizes.tolist())]
        sets[:, 0, :2], sets[np.arange(len(sets)), sizes - 1, 2:] = -np.inf, np.inf
        self.partition_ = Partition(
            [sets[j, :size] if size > 1 else None for j, size in enumerate(sizes.tolist())],
            names=names,
            categories=categories,
        )
        return self

    def _triangles(self, values: Floats) -> tuple[Floats, Ints, int]:
        level = float(self.hull_level if self.shape == "hull" else -1)
        limits = float(self.tol), int(self.max_iter)
        settings = Settings(int(self.n_sets), float(self.m), *limits, level, bool(self.robust))
        width, blocks = max(1, _BLOCK_CELLS // values.shape[1]), []
        for first in range(0, len(values), width):
            ascending = np.sort(np.ascontiguousarray(values[first : first + width]))
            ascending[~self.columns_.is_numeric[first : first + width]] = np.nan
            blocks.append(triangles(ascending, settings))
        sets, sizes, rounds = zip(*blocks, strict=True)
        return np.concatenate(sets), np.concatenate(sizes), max(rounds)
