"""Greedy forward searches. Each yields its levels, and returns why it ended."""

from collections.abc import Generator
from typing import NamedTuple, TypeAlias

import numpy as np

from softcut._types import Bools, Floats, Ints
from softcut.selection._measures import AveragedLikelihood, CompactDependency, Node

# Scores are means of rounded numbers, so those this close are equal.
_TIE = 1e-11
_ALL_TRIED = "exhausted", "every column is selected or rejected"
_NO_GAIN = "no_gain", "no column raises the leave-one-out score"
_SHUFFLED = "shuffled", "the best column gains no more than a shuffled one does"


class Level(NamedTuple):
    # The column that was added, if any, and the best score that was seen.
    column: int | None
    score: float
    nodes: int
    rejected: Ints
    # Whether the column was added only to reach the least number of columns.
    forced: bool = False


Search: TypeAlias = Generator[Level, None, tuple[str, str]]


def dependency_search(measure: CompactDependency, algorithm: str, look_ahead: bool) -> Search:
    """Add the column with the best γ while γ rises."""
    node, remaining, previous = measure.root, np.arange(len(measure.cells.n_sets)), 0.0
    while True:
        scores = measure.scores(node, remaining)
        best, nodes = float(scores.max()), len(remaining)
        dropped = _rejections(algorithm, scores, previous)
        rejected, tied = remaining[dropped], remaining[scores >= best - _TIE]
        if best <= previous + _TIE:
            yield Level(None, best, nodes, rejected)
            return "no_gain", "no column raises the dependency degree"
        remaining, column = remaining[~dropped], int(tied[0])
        if look_ahead and len(tied) > 1:
            column = _best_one_level_on(measure, node, tied, remaining)
            nodes += len(tied) * (len(remaining) - 1)
        remaining, previous = remaining[remaining != column], best
        yield Level(column, best, nodes, rejected)
        if best >= 1 - _TIE:
            return "complete", "the dependency degree has reached 1"
        if len(remaining) == 0:
            return _ALL_TRIED
        node = measure.child(node, column)


def _rejections(algorithm: str, scores: Floats, previous: float) -> Bools:
    if algorithm == "frsar":
        return np.zeros(len(scores), dtype=bool)
    if algorithm == "bhatt_listing":
        return scores < np.maximum(previous, np.maximum.accumulate(scores)) - _TIE
    return scores < previous - _TIE


def _best_one_level_on(measure: CompactDependency, node: Node, tied: Ints, remaining: Ints) -> int:
    reach = np.array(
        [
            measure.scores(measure.child(node, column), remaining[remaining != column]).max()
            for column in tied.tolist()
        ]
    )
    return int(tied[np.argmax(reach >= reach.max() - _TIE)])


def shuffle_search(
    measure: AveragedLikelihood, n_shuffles: int, min_features: int, rng: np.random.Generator
) -> Search:
    """Add the best column while it raises the score, and beats all the shuffled candidates."""
    node, remaining = measure.root, np.arange(len(measure.cells.n_sets))
    previous = measure.empty_score()
    while True:
        scores, nodes = measure.scores(node, remaining), len(remaining)
        # A copy of a chosen column sharpens its sets, and so can gain without telling anything.
        repeated = measure.scores(node, np.array(node.columns[-1:], dtype=np.int64))
        # A constant column leaves the score as it was.
        useless = (np.abs(scores[:, None] - [*repeated, previous]) <= _TIE).any(axis=1)
        rejected, remaining, scores = remaining[useless], remaining[~useless], scores[~useless]
        if len(remaining) == 0:
            yield Level(None, previous, nodes, rejected)
            return _NO_GAIN
        best = float(scores.max())
        stop = _NO_GAIN if best <= previous + _TIE else None
        # A few shuffles first, which is enough to stop most columns of noise.
        for count in min(n_shuffles, 3), n_shuffles - 3:
            if stop is None and count > 0:
                orders = np.array([rng.permutation(measure.n_rows) for _ in range(count)])
                nodes += count * len(remaining)
                if measure.shuffled_scores(node, remaining, orders).max() >= best - _TIE:
                    stop = _SHUFFLED
        if stop and len(node.columns) >= min_features:
            yield Level(None, best, nodes, rejected)
            return stop
        column = int(remaining[np.argmax(scores >= best - _TIE)])
        remaining, previous = remaining[remaining != column], best
        yield Level(column, best, nodes, rejected, forced=stop is not None)
        if len(remaining) == 0:
            return _ALL_TRIED
        node = measure.child(node, column)
