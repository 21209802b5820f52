"""Supervised multivariate discretization."""

from collections.abc import Sequence
from dataclasses import dataclass

from softcut._types import Ints
from softcut.discretize.crisp._columns import Problem
from softcut.discretize.rough._base import RegionDiscretizer
from softcut.discretize.rough._regions import (
    boundary_gaps,
    drop_redundant,
    each_with_the_rest,
    positive_size,
)


@dataclass(eq=False, repr=False, kw_only=True)
class SMDDiscretizer(RegionDiscretizer):
    """Start from all class boundaries, and drop every cut that the table can do without.

    A reconstruction of Jiang, Zhao & Ge (2010), "A supervised and multivariate discretization
    algorithm for rough sets". The least significant column gives up its cuts first. The result has
    the raw table's positive region over all columns, nominal ones included.

    Parameters
    ----------
    keep_strong_cuts : bool, default=True
        Also keep the cuts that `MDLPDiscretizer` finds. This is ours. False is the paper's
        criterion alone, which can drop a column that is 98% right, as neither of its bins is pure.
    encode : {"auto", "ordinal", "onehot", "memberships", "labels", "woe"}, default="auto"
        What `transform` returns; "auto" is ordinal codes.
    categorical_features : list of names or positions, or boolean mask, optional
        Columns to treat as nominal, besides those of text, boolean or category type.

    Attributes
    ----------
    partition_ : Partition
    cuts_ : list of ndarray
        The ascending cuts of each column.

    Examples
    --------
    >>> X = [[0, 0, 5], [0, 1, 5], [1, 0, 5], [1, 1, 5]]
    >>> SMDDiscretizer().fit(X, [0, 1, 1, 0]).cuts_
    [array([0.5]), array([0.5]), array([], dtype=float64)]
    """

    keep_strong_cuts: bool = True
    encode: str = "auto"
    categorical_features: Sequence[int | str] | None = None

    def _no_cut_reason(self, column: int) -> str:
        return "the positive region needs no cut here"

    def _needed_gaps(self, problem: Problem) -> list[Ints]:
        gaps = [boundary_gaps(column, problem.labels) for column in problem.numeric]
        # A column is significant by how much of the positive region is lost without it. That is
        # often nothing; then the column with more class boundaries counts as the weaker.
        significance = {
            position: (-positive_size(others, problem.labels), -len(gaps[position]))
            for position, others in each_with_the_rest(problem, gaps, range(len(gaps)))
        }
        order = sorted(significance, key=significance.__getitem__)
        return drop_redundant(problem, gaps, order)
