"""Kerber's bottom-up merging by χ²."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from softcut._types import Floats
from softcut.discretize.crisp._base import CrispDiscretizer
from softcut.discretize.crisp._columns import Problem
from softcut.discretize.crisp._merging import merge_columns
from softcut.inputs import check_real


@dataclass(eq=False, repr=False, kw_only=True)
class ChiMergeDiscretizer(CrispDiscretizer):
    """Merge the neighbouring intervals with the lowest χ², until all pairs differ significantly.

    Parameters
    ----------
    alpha : float or "auto", default="auto"
        The significance level, with one degree of freedom fewer than there are classes. The test
        is repeated for every pair, so at a fixed level the chance cuts multiply with the rows.
        "auto", which is ours, is 0.05 for up to 200 rows, and then falls as 10 / rows.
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

    alpha: float | str = "auto"
    encode: str = "auto"
    categorical_features: Sequence[int | str] | None = None

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.alpha != "auto":
            check_real("alpha, unless it is 'auto',", self.alpha, 0, 1)

    def _no_cut_reason(self, column: int) -> str:
        return "no neighbouring intervals differ at level alpha"

    def _find_cuts(self, problem: Problem) -> list[Floats]:
        alpha = min(0.05, 10 / len(problem.labels)) if self.alpha == "auto" else float(self.alpha)
        critical = np.full(problem.n_classes + 1, chdtri(problem.n_classes - 1, alpha))
        return problem.cuts_above(problem.cut_each(merge_columns, critical, None))
