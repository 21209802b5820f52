"""Tay and Shen's Modified Chi2."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from softcut._types import Ints
from softcut.discretize.crisp._columns import Problem
from softcut.discretize.crisp._merging import merge_intervals
from softcut.discretize.rough._base import RegionDiscretizer
from softcut.discretize.rough._regions import (
    boundary_gaps,
    each_with_the_rest,
    positive_size,
    refine,
    table_cells,
)

# The significance levels, in order. At 0 every pair merges.
LEVELS = (0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.01, 0.005, *(10.0**-e for e in range(3, 11)), 0.0)


@dataclass(eq=False, repr=False, kw_only=True)
class ModifiedChi2Discretizer(RegionDiscretizer):
    """Merge intervals by χ² at ever lower significance levels, while the table stays consistent.

    A reconstruction of Tay & Shen (2002), doi:10.1109/TKDE.2002.1000349. The level falls for all
    columns together, and then for each in turn. A step is undone if it shrinks the positive region:
    the rows whose class the columns, nominal ones included, decide without contradiction. So the
    result has the raw table's positive region, and a noisy table keeps many cuts.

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
    >>> X = [[x] for x in range(60)]
    >>> ModifiedChi2Discretizer().fit(X, [x >= 30 for x in range(60)]).cuts_
    [array([29.5])]
    """

    keep_strong_cuts: bool = True
    encode: str = "auto"
    categorical_features: Sequence[int | str] | None = None

    def _no_cut_reason(self, column: int) -> str:
        return "the table is as consistent with its intervals merged"

    def _needed_gaps(self, problem: Problem) -> list[Ints]:
        labels, columns = problem.labels, problem.numeric
        below = [column.counts_below(labels) for column in columns]
        # A pair has one degree of freedom fewer than its classes, and at least one.
        freedom = np.maximum(np.arange(problem.n_classes + 1) - 1, 1)
        critical = [chdtri(freedom, level) for level in LEVELS]
        gaps = [boundary_gaps(column, labels) for column in columns]
        consistent = positive_size(table_cells(problem, gaps), labels)

        def merged(position: int, step: int) -> Ints:
            kept = merge_intervals(below[position], gaps[position], critical[step], None)
            return gaps[position][kept]

        first_step = 0
        while first_step < len(LEVELS):
            trial = [merged(position, first_step) for position in range(len(columns))]
            if positive_size(table_cells(problem, trial), labels) < consistent:
                break
            gaps, first_step = trial, first_step + 1

        mergeable = list(range(len(columns)))
        for step in range(first_step, len(LEVELS)):
            turn, mergeable = [position for position in mergeable if len(gaps[position])], []
            for position, others in each_with_the_rest(problem, gaps, turn):
                fewer = merged(position, step)
                if (
                    positive_size(refine(others, columns[position].codes(fewer)), labels)
                    == consistent
                ):
                    gaps[position] = fewer
                    mergeable.append(position)
        return gaps
