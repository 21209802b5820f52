"""Kerber's bottom-up merging by χ²."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtri

from softcut._types import Floats
from softcut.discretize.crisp._base import CrispDiscretizer
from softcut.discretize.crisp._columns import Problem
from softcut.discretize.crisp._merging import merge_columns
from softcut.inputs import check_real


class ChiMergeDiscretizer(CrispDiscretizer):
    """Merge the neighbouring intervals with the lowest χ², until all pairs differ significantly.

    Parameters
    ----------
    alpha : float, default=0.05
        The significance level, with one degree of freedom fewer than there are classes. The test
        is repeated for every pair, so a long column keeps many cuts by chance; lower it for fewer.
    encode : {"auto", "ordinal", "onehot", "memberships", "labels", "woe"}, default="auto"
        What `transform` returns; "auto" is ordinal codes.
    categorical_features : list of names or positions, or boolean mask, optional
        Columns to treat as nominal, besides those of text, boolean or category type.

    Attributes
    ----------
    partition_ : Partition
    cuts_ : list of ndarray
        The ascending cuts of each column.

    References
    ----------
    Kerber (1992), "ChiMerge: discretization of numeric attributes".

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> ChiMergeDiscretizer().fit(*load_iris(return_X_y=True)).cuts_[2]
    array([2.45, 4.75, 5.15])
    """

    def __init__(
        self,
        *,
        alpha: float = 0.05,
        encode: str = "auto",
        categorical_features: Sequence[int | str] | None = None,
    ) -> None:
        self.alpha = alpha
        self.encode = encode
        self.categorical_features = categorical_features

    def check_parameters(self) -> None:
        super().check_parameters()
        check_real("alpha", self.alpha, 0, 1)

    def _no_cut_reason(self, column: int) -> str:
        return "no neighbouring intervals differ at level alpha"

    def _find_cuts(self, problem: Problem) -> list[Floats]:
        critical = np.full(problem.n_classes + 1, chdtri(problem.n_classes - 1, float(self.alpha)))
        return problem.cuts_above(problem.cut_each(merge_columns, critical))
