"""Weight of evidence: how much a bin raises the log odds of the event, the second class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from softcut._types import Floats, Ints


class Woe(NamedTuple):
    """The weight of evidence of each set, and of each column's missing values."""

    event: str
    sets: Floats
    missing: Floats
    information_values: Floats

    def select(self, columns: Sequence[int], offsets: Ints) -> "Woe":
        sets = np.concatenate([self.sets[offsets[j] : offsets[j + 1]] for j in columns])
        return Woe(self.event, sets, self.missing[columns], self.information_values[columns])


def woe_and_iv(counts: Floats, totals: Floats) -> tuple[Floats, Floats]:
    """For bins with `counts[0]` others and `counts[1]` events, of `totals` in the table.

    A count is at least e / (1 + 2e), where e is the count that would give the bin the table's
    odds. That is under half a row, so it changes only a pure bin, and it keeps the sign.
    """
    (others, events), odds = counts, totals[1] / totals[0]
    above = np.maximum(events, others / (1 / odds + 2 * others))
    below = np.maximum(others, events / (odds + 2 * events))
    woe = np.log(np.divide(above, below, out=np.full(above.shape, odds), where=below > 0) / odds)
    return woe, woe * (events / totals[1] - others / totals[0])


def check_two_classes(n_classes: int) -> None:
    """A quantity has no classes."""
    if n_classes != 2:
        found = f"has {n_classes}" if n_classes else "is a quantity"
        raise ValueError(
            f"Weight of evidence needs two classes, and y {found}. Choose another encode, or "
            "make y say whether one event happened."
        )
