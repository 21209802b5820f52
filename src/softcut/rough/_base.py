"""What the discretizers that keep a table's positive region share."""

import copy

import numpy as np

from softcut._types import Floats, Ints
from softcut.crisp._base import CrispDiscretizer
from softcut.crisp._columns import Problem
from softcut.crisp._mdlp import mdlp_positions
from softcut.inputs._parameters import check_choice


class RegionDiscretizer(CrispDiscretizer):
    """Subclasses find the cuts that the positive region needs.

    That region counts only cells without any contradiction, so a column that is 98% right adds
    nothing to it. `keep_strong_cuts` is our remedy.
    """

    keep_strong_cuts: bool

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("keep_strong_cuts", self.keep_strong_cuts, (False, True))

    def _needed_gaps(self, problem: Problem) -> list[Ints]:
        """For each numeric column, the gaps to cut beside what the nominal columns tell."""
        raise NotImplementedError

    def _find_cuts(self, problem: Problem) -> list[Floats]:
        if not self.keep_strong_cuts:
            return problem.midpoints(self._needed_gaps(problem))
        strong, rest = problem.gaps(mdlp_positions(problem)), copy.copy(problem)
        # As nominal columns, the strong bins count in every cell and cannot be merged.
        bins = (c.codes(gaps) for c, gaps in zip(problem.numeric, strong, strict=True) if len(gaps))
        rest.nominal = [*problem.nominal, *bins]
        return problem.midpoints(list(map(np.union1d, strong, self._needed_gaps(rest))))
