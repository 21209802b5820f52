"""The papers' greedy searches. Like ours, each yields its levels and returns why it ended."""

from collections.abc import Generator
from typing import NamedTuple, TypeAlias

import numpy as np

from softcut._types import Bools, Floats, Ints
from softcut.select._measures import CompactDependency, Node

# Scores are means of rounded numbers, so those this close are equal.
TIE = 1e-11
ALL_TRIED = "exhausted", "every column is selected or rejected"
NO_COLUMNS: Ints = np.empty(0, np.int64)


class Level(NamedTuple):
    # The column that was added, if any, and the best score that was seen.
    column: int | None
    score: float
    nodes: int
    rejected: Ints
    work: int
    seconds: float
    # Whether the column was added only to reach the least number of columns.
    forced: bool = False
    round: int = 1


# A status, and the reason in words.
Stop: TypeAlias = tuple[str, str]
Search: TypeAlias = Generator[Level, None, Stop]


def dependency_search(measure: CompactDependency, algorithm: str, look_ahead: bool) -> Search:
    """Add the column with the best γ while γ rises."""
    node, remaining, previous = measure.root, np.arange(len(measure.cells.n_sets)), 0.0
    while True:
        scores = measure.scores(node, remaining)
        best, nodes = float(scores.max()), len(remaining)
        dropped = _rejections(algorithm, scores, previous)
        rejected, tied = remaining[dropped], remaining[scores >= best - TIE]
        if best <= previous + TIE:
            yield Level(None, best, nodes, rejected, *measure.budget.lap())
            return "no_gain", "no column raises the dependency degree"
        remaining, column = remaining[~dropped], int(tied[0])
        if look_ahead and len(tied) > 1:
            column = _best_one_level_on(measure, node, tied, remaining)
            nodes += len(tied) * (len(remaining) - 1)
        remaining, previous = remaining[remaining != column], best
        yield Level(column, best, nodes, rejected, *measure.budget.lap())
        if best >= 1 - TIE:
            return "complete", "the dependency degree has reached 1"
        if len(remaining) == 0:
            return ALL_TRIED
        node = measure.child(node, column)


def _rejections(algorithm: str, scores: Floats, previous: float) -> Bools:
    if algorithm == "frsar":
        return np.zeros(len(scores), dtype=bool)
    if algorithm == "bhatt_listing":
        return scores < np.maximum(previous, np.maximum.accumulate(scores)) - TIE
    return scores < previous - TIE


def _best_one_level_on(measure: CompactDependency, node: Node, tied: Ints, remaining: Ints) -> int:
    reach = np.array(
        [
            measure.scores(measure.child(node, column), remaining[remaining != column]).max()
            for column in tied.tolist()
        ]
    )
    return int(tied[np.argmax(reach >= reach.max() - TIE)])
