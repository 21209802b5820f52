"""Our search: a first round finds a small set, and later rounds add other columns with signal."""

from collections.abc import Generator
from itertools import count

import numpy as np

from softcut._types import Floats, Ints
from softcut.select._measures import MOST_PAIRS, AveragedLikelihood, Node
from softcut.select._pool import Pool
from softcut.select._search import ALL_TRIED, NO_COLUMNS, TIE, Level, Search, Stop
from softcut.select._shuffles import beats_shuffles, with_signal
from softcut.select._singles import Singles

_NO_GAIN = "no_gain", "no column raises the leave-one-out score"
_SHUFFLED = "shuffled", "the best column gains no more than a shuffled one does"
_NO_SIGNAL = "shuffled", "no other column tells more by itself than shuffled ones do"
_REDUNDANT = "no_gain", "further rounds add nothing to the forecast of those before"
_LAST_ROUND = "max_rounds", "max_rounds is reached"
# On a large table the first round hands over to the later, cheaper ones after so much work.
_FIRST_ROUND_WORK = 2e9
# A later round takes so many columns, each from so many of the best that are left.
_DEPTH, _SHORTLIST = 4, 50
# Signal is enough to keep a column until there are so many, or half of all.
_MOST_ON_SIGNAL = 100
# Beyond that, a round must add to the pooled forecast. So many may fail in a row.
_PATIENCE = 8


class RoundSearch:
    """Each round builds a set from nothing, out of the columns that no round has taken."""

    def __init__(
        self, measure: AveragedLikelihood, n_shuffles: int, rng: np.random.Generator
    ) -> None:
        self._measure, self._n_shuffles, self._rng = measure, n_shuffles, rng

    def levels(self, min_features: int, max_rounds: int | None) -> Search:
        self._singles = Singles(self._measure)
        node, left, stop = yield from self._first_round(min_features > 0, max_rounds == 1)
        if max_rounds == 1 or len(left) == 0:
            return stop
        signals = with_signal(self._measure, self._singles, left, self._n_shuffles, self._rng)
        n_tried = len(left) * self._n_shuffles
        stop = yield from self._later_rounds(node, signals, n_tried, min_features, max_rounds)
        return ALL_TRIED if stop == _NO_SIGNAL and len(signals) == len(left) else stop

    def _first_round(
        self, needs_one: bool, is_only: bool
    ) -> Generator[Level, None, tuple[Node, Ints, Stop]]:
        """Add the best column while it raises the score, and beats all the shuffled candidates."""
        measure, singles = self._measure, self._singles
        node, previous, lap = measure.root, singles.empty_score, measure.budget.lap
        left, rejected = np.flatnonzero(~singles.is_constant), np.flatnonzero(singles.is_constant)
        if len(left) == 0:
            yield Level(None, previous, len(rejected), rejected, *lap())
            return node, left, _NO_GAIN
        while True:
            scores = self._scores(node, left)
            best, nodes = float(scores.max()), len(left) + len(rejected)
            stop = _NO_GAIN
            if gains := best > previous + TIE:
                gains, n_run = beats_shuffles(
                    measure, node, left, best, self._n_shuffles, self._rng
                )
                stop, nodes = _SHUFFLED, nodes + n_run * len(left)
            if not gains and (node.columns or not needs_one):
                yield Level(None, best, nodes, rejected, *lap())
                return node, left, stop
            column, copies, left = self._take_best(left, scores)
            yield Level(column, best, nodes, np.union1d(rejected, copies), *lap(), forced=not gains)
            if len(left) == 0:
                return node, left, ALL_TRIED
            node, previous, rejected = measure.child(node, column), best, NO_COLUMNS
            is_large = len(node.terms.rows) > MOST_PAIRS / 2
            if not is_only and (is_large or measure.budget.spent > _FIRST_ROUND_WORK):
                return node, left, stop

    def _later_rounds(
        self, first: Node, left: Ints, n_tried: int, min_features: int, max_rounds: int | None
    ) -> Search:
        """`left` has the columns with signal, the best first. Finding them took `n_tried` nodes."""
        measure, pool = self._measure, Pool(self._measure, first.terms)
        on_signal = min(len(self._singles.scores) // 2, _MOST_ON_SIGNAL)
        n_kept, n_failed, is_redundant = len(first.columns), 0, False
        if len(left) == 0:
            yield Level(None, np.nan, n_tried, NO_COLUMNS, *measure.budget.lap(), round=2)
        for number in count(2):
            if len(left) == 0 or n_failed == _PATIENCE:
                break
            if max_rounds is not None and number > max_rounds:
                return _LAST_ROUND
            levels, node, left = self._later_round(left, number)
            levels[0], n_tried = levels[0]._replace(nodes=levels[0].nodes + n_tried), 0
            adds = pool.add(node.terms)
            for level in levels:
                if level.column is None:
                    yield level
                elif (is_wanted := adds or n_kept < on_signal) or n_kept < min_features:
                    n_kept += 1
                    yield level._replace(forced=not is_wanted)
                else:
                    is_redundant = True
                    rejected = np.append(level.column, level.rejected)
                    yield level._replace(column=None, rejected=rejected)
            n_failed = 0 if adds or not is_redundant else n_failed + 1
        return _REDUNDANT if is_redundant else _NO_SIGNAL

    def _later_round(self, left: Ints, number: int) -> tuple[list[Level], Node, Ints]:
        """These columns are known to have signal, so any gain is enough."""
        measure, levels = self._measure, []
        node, previous, lap = measure.root, self._singles.empty_score, measure.budget.lap
        while len(left) and len(node.columns) < _DEPTH:
            scores = self._scores(node, left[:_SHORTLIST])
            best = float(scores.max())
            if best <= previous + TIE:
                levels.append(Level(None, best, len(scores), NO_COLUMNS, *lap(), round=number))
                break
            column, copies, left = self._take_best(left, scores)
            node, previous = measure.child(node, column), best
            levels.append(Level(column, best, len(scores), copies, *lap(), round=number))
        return levels, node, left

    def _scores(self, node: Node, columns: Ints) -> Floats:
        if node.columns:
            return self._measure.scores(node, columns)
        return self._singles.scores[columns]

    def _take_best(self, left: Ints, scores: Floats) -> tuple[int, Ints, Ints]:
        """The best of the first columns of `left`, its copies, and the columns that remain."""
        column = int(left[np.argmax(scores >= scores.max() - TIE)])
        left = left[left != column]
        is_copy = self._singles.are_copies(left, column)
        return column, left[is_copy], left[~is_copy]
