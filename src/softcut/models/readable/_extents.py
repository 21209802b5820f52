"""Where the training rows lay in each numeric column, and which new values lie far from there."""

from typing import NamedTuple

import numpy as np

from softcut._types import Bools, Floats
from softcut.inputs import Columns


class Extent(NamedTuple):
    low: float
    high: float
    # Whether no row lay between them, as in a yes/no column.
    is_two_valued: bool

    @property
    def limits(self) -> tuple[float, float]:
        """A value is far beyond half the range again, or if it has a sign that no row had."""
        margin, largest = self.high / 2 - self.low / 2, np.finfo(float).max
        return (
            max(self.low - margin, 0.0 if self.low >= 0 else -largest),
            min(self.high + margin, 0.0 if self.high < 0 else largest),
        )


def find_extents(columns: Columns, values: Floats) -> dict[int, Extent]:
    """For each numeric column that has any value in `values[column, row]`."""
    low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    is_between = ((values > low[:, None]) & (values < high[:, None])).any(axis=1)
    found = list(map(Extent, low.tolist(), high.tolist(), ((low < high) & ~is_between).tolist()))
    return {j: found[j] for j in np.flatnonzero(columns.is_numeric & (low <= high)).tolist()}


def far_cells(extents: dict[int, Extent], values: Floats) -> Bools:
    """By column and row, whether the value is far."""
    result = np.zeros(values.shape, bool)
    for column, extent in extents.items():
        low, high = extent.limits
        result[column] = (values[column] < low) | (values[column] > high)
    return result
