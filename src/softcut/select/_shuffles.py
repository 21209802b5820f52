"""Tests of columns against the same columns with their rows shuffled."""

import numpy as np
from scipy.stats import rankdata

from softcut._types import Ints
from softcut.select._measures import AveragedLikelihood, Node
from softcut.select._search import TIE
from softcut.select._singles import Singles

# So many shuffles are tried first, which is enough to stop most columns of noise.
_FIRST_FEW = 3
# A lead over those few that no other shuffle would make up: this much log likelihood, and this
# many times the spread of their best scores.
_SAFE_LEAD, _SAFE_SPREADS = 20.0, 3.0
# The share of the columns that pass `with_signal` that may be noise.
_FALSE_SHARE = 0.1


def beats_shuffles(
    measure: AveragedLikelihood,
    node: Node,
    columns: Ints,
    best: float,
    n_shuffles: int,
    rng: np.random.Generator,
) -> tuple[bool, int]:
    """Whether no shuffled candidate scores `best`, and how many shuffles it took to know."""
    n_run, is_safe = 0, False
    for count in min(n_shuffles, _FIRST_FEW), n_shuffles - _FIRST_FEW:
        # Drawn even if unused, so that the shortcut changes no later shuffle.
        orders = [measure.shuffled_order(rng) for _ in range(count)]
        if orders and not is_safe:
            tops = measure.shuffled_scores(node, columns, np.array(orders)).max(axis=1)
            n_run += count
            if tops.max() >= best - TIE:
                return False, n_run
            safe_lead = _SAFE_LEAD / measure.n_independent + _SAFE_SPREADS * np.ptp(tops)
            is_safe = best - tops.max() > safe_lead
    return True, n_run


def with_signal(
    measure: AveragedLikelihood,
    singles: Singles,
    columns: Ints,
    n_shuffles: int,
    rng: np.random.Generator,
) -> tuple[Ints, bool]:
    """The columns that tell something alone, the best first; and whether the rest do together.

    They are the best k, for the largest k at which a shuffle brings few columns as high. Each of
    the rest is ranked among its own shuffles, and the sum of those ranks must stand out.
    """
    ranked = singles.best_first(columns)
    ranked = ranked[singles.scores[ranked] > singles.empty_score + TIE]
    if n_shuffles == 0 or len(ranked) == 0:
        return ranked, False
    orders = np.array([measure.shuffled_order(rng) for _ in range(n_shuffles)])
    shuffled = measure.shuffled_scores(measure.root, columns, orders)
    as_high = shuffled.size - np.sort(shuffled, axis=None).searchsorted(
        singles.scores[ranked] - TIE
    )
    passing = np.flatnonzero(as_high <= _FALSE_SHARE * n_shuffles * np.arange(len(ranked)))
    ranked = ranked[: passing.max(initial=-1) + 1]
    rest = np.vstack([singles.scores[columns], shuffled])[:, ~np.isin(columns, ranked)]
    sums = rankdata(rest.round(10), axis=0).sum(axis=1)
    # So few shuffles may differ less than the sums of independent ranks do.
    spread = max(sums[1:].std(), np.sqrt(rest.shape[1] * (len(rest) ** 2 - 1) / 12))
    return ranked, sums[0] > sums[1:].mean() + 3 * spread
