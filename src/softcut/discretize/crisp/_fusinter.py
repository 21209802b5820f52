"""Zighed, Rabaséda and Rakotomalala's bottom-up merging by quadratic entropy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from softcut._types import Floats
from softcut.discretize.crisp._base import CrispDiscretizer
from softcut.discretize.crisp._columns import Problem
from softcut.discretize.crisp._merging import merge_columns
from softcut.inputs import check_real


@dataclass(eq=False, repr=False, kw_only=True)
class FUSINTERDiscretizer(CrispDiscretizer):
    """Merge neighbouring intervals for as long as that lowers a penalised quadratic entropy.

    It starts from the runs of one class, and always makes the merge that lowers the criterion most.
    With m classes and n rows, of which n_j are in interval j and n_ij of those in class i, the
    criterion is Σ_j [α (n_j / n) Σ_i q_ij (1 − q_ij) + (1 − α) mλ / n_j], where
    q_ij = (n_ij + λ) / (n_j + mλ).

    Parameters
    ----------
    alpha : float, default=0.975
        α, the weight of impurity against that of small intervals. A lower one gives fewer cuts.
    smoothing : float, default=1.0
        λ, the number of rows that is added to each class in each interval.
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
    Zighed, Rabaséda & Rakotomalala (1998), "FUSINTER: a method for discretization of continuous
    attributes".

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> FUSINTERDiscretizer().fit(*load_iris(return_X_y=True)).cuts_[3]
    array([0.8 , 1.75])
    """

    alpha: float = 0.975
    smoothing: float = 1.0
    encode: str = "auto"
    categorical_features: Sequence[int | str] | None = None

    def check_parameters(self) -> None:
        super().check_parameters()
        check_real("alpha", self.alpha, 0, 1)
        check_real("smoothing", self.smoothing, 0, 1e6)

    def _no_cut_reason(self, column: int) -> str:
        return "merging lowered the criterion until one interval was left"

    def _find_cuts(self, problem: Problem) -> list[Floats]:
        settings = float(self.alpha), float(self.smoothing)
        return problem.cuts_above(problem.cut_each(merge_columns, np.empty(0), settings))
