"""Sorts a table a few columns at a time, since NumPy hears Ctrl-C only between calls."""

from typing import Literal

import numpy as np

from softcut._types import Floats, Ints

_BLOCK = 2**20


def column_orders(cells: Floats | Ints, kind: Literal["stable"] | None = None) -> Ints:
    """For each `cells[column]`, the rows in ascending order, with NaN last."""
    order, width = np.empty(cells.shape, np.int64), 1 + _BLOCK // max(cells.shape[1], 1)
    for first in range(0, len(cells), width):
        order[first : first + width] = np.argsort(cells[first : first + width], axis=1, kind=kind)
    return order
