"""Discretization and selection by mutual information.

2 × rows × mutual information is the G statistic, which follows χ² if there is no dependence.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from softcut._decimals import cuts_between
from softcut._kernels import kernel
from softcut._types import Floats, Ints
from softcut.discretize.crisp._base import CrispDiscretizer
from softcut.discretize.crisp._columns import Problem, SortedColumn
from softcut.discretize.crisp._equal_frequency import quantile_gaps
from softcut.discretize.crisp._equal_width import equal_widths
from softcut.inputs import check_choice, check_integer, check_real


@kernel()
def _g_test(counts: Ints) -> tuple[float, int]:
    """G and its degrees of freedom, for a table of bins × classes. Empty lines do not count."""
    bins, classes, g = counts.sum(axis=1), counts.sum(axis=0), 0.0
    n_rows = bins.sum()
    for b in range(len(bins)):
        for k in range(len(classes)):
            if counts[b, k]:
                g += 2 * counts[b, k] * np.log(counts[b, k] * n_rows / (bins[b] * classes[k]))
    return g, int((np.count_nonzero(bins) - 1) * (np.count_nonzero(classes) - 1)) if n_rows else 0


@kernel(nogil=True)
def _conditional_g_test(codes: Ints, given: Ints, labels: Ints) -> tuple[float, int]:
    """G of `codes` and the class within each bin of `given`, summed. Its missing rows are a bin."""
    counts = np.zeros((given.max() + 2, codes.max() + 1, labels.max() + 1), np.int64)
    for row in range(len(labels)):
        if codes[row] >= 0:
            counts[given[row] + 1, codes[row], labels[row]] += 1
    total, freedom = 0.0, 0
    for stratum in range(len(counts)):
        g, degrees = _g_test(counts[stratum])
        total += g
        freedom += degrees
    return total, freedom


class _Binning(NamedTuple):
    g: float
    cuts: Floats
    codes: Ints


def _g(binning: _Binning | None) -> float:
    return binning.g if binning else 0.0


def _equal_frequencies(column: SortedColumn, n_bins: int) -> Floats:
    gaps = quantile_gaps(column, n_bins)
    return cuts_between(column.values[gaps], column.values[gaps + 1])


class DSMDiscretizer(CrispDiscretizer):
    """Equal-width bins, as few as carry significant information, for the columns that add any.

    A reconstruction of Sharmin et al. (2017), "Feature selection and discretization based on mutual
    information". Each column gets the fewest bins whose mutual information with the class passes a
    χ² test. From the most informative down, a column is then kept if its information given each
    kept column passes too, on average. A column that fails either test gets no cut.

    Parameters
    ----------
    alpha : float, default=0.01
        The significance level of both tests.
    max_bins : int, default=20
    robust : bool, default=True
        Also try the range without a few far values, such as -999. Where bins of equal frequency
        carry over twice the information, as on a skewed column, take those. This is ours.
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
    >>> from sklearn.datasets import load_iris
    >>> DSMDiscretizer().fit(*load_iris(return_X_y=True)).cuts_[2]
    array([3.95])
    """

    def __init__(
        self,
        *,
        alpha: float = 0.01,
        max_bins: int = 20,
        robust: bool = True,
        encode: str = "auto",
        categorical_features: Sequence[int | str] | None = None,
    ) -> None:
        self.alpha = alpha
        self.max_bins = max_bins
        self.robust = robust
        self.encode = encode
        self.categorical_features = categorical_features

    def check_parameters(self) -> None:
        super().check_parameters()
        check_real("alpha", self.alpha, 0, 1)
        check_integer("max_bins", self.max_bins, 2)
        check_choice("robust", self.robust, (False, True))

    def _passes(self, g: float, freedom: float) -> bool:
        return freedom > 0 and g > chdtri(freedom, float(self.alpha))

    def _binning(self, column: SortedColumn, labels: Ints) -> _Binning | None:
        if len(column.values) < 2:
            return None
        below, sizes = column.counts_below(labels), range(2, self.max_bins + 1)

        def fewest(cuts_for: Callable[[int], Floats]) -> _Binning | None:
            for cuts in map(cuts_for, sizes):
                ends = column.values.searchsorted(cuts, side="right")
                g, freedom = _g_test(np.diff(below[np.r_[0, ends, len(below) - 1]], axis=0))
                if self._passes(g, freedom):
                    return _Binning(g, cuts, column.codes(ends - 1))
            return None

        best = fewest(partial(equal_widths, column.values, column.values))
        if not self.robust:
            return best
        if (tame := column.without_wild_values()) is not column:
            best = max(best, fewest(partial(equal_widths, column.values, tame.values)), key=_g)
        by_rank = fewest(partial(_equal_frequencies, column))
        return by_rank if _g(by_rank) > 2 * _g(best) else best

    def _no_cut_reason(self, column: int) -> str:
        if self.columns_.categories[:column].count(None) in self._relevant:
            return "it adds no significant information to the kept columns"
        return "no equal-width bins carry significant information"

    def _find_cuts(self, problem: Problem) -> list[Floats]:
        found = (self._binning(column, problem.labels) for column in problem.numeric)
        relevant = {position: binning for position, binning in enumerate(found) if binning}
        self._relevant = set(relevant)
        cuts = [np.empty(0)] * len(problem.numeric)
        kept: list[Ints] = []
        for position, binning in sorted(relevant.items(), key=lambda item: -round(item[1].g, 9)):
            tests = [_conditional_g_test(binning.codes, given, problem.labels) for given in kept]
            if not kept or self._passes(*np.mean(tests, axis=0)):
                cuts[position] = binning.cuts
                kept.append(binning.codes)
        return cuts
