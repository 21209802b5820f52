"""The dependency degree over the full Cartesian product of sets, and all rows."""

import numpy as np
from numba import njit

from softcut._types import Floats, Ints


# The flags let minima and maxima vectorise, and change no result.
@njit(cache=True, nogil=True, fastmath={"nnan", "nsz"})
def full_dependency(degrees: Floats, n_sets: Ints, classes: Floats) -> float:
    """γ of some columns. `degrees` has a row for each of their sets, and `classes` for each class.

    Terms are counted through like the digits of a number, and share the minima of their leading
    columns. So a term costs one pass over the rows for each class and two more, and no memory.
    """
    depth, n_rows = len(n_sets), degrees.shape[1]
    firsts, digits = np.zeros(depth, np.int64), np.zeros(depth, np.int64)
    for level in range(1, depth):
        firsts[level] = firsts[level - 1] + n_sets[level - 1]
    minima, positive = np.ones((depth + 1, n_rows)), np.zeros(n_rows)
    term, changed = minima[depth], 0
    while changed >= 0:
        for level in range(changed, depth):
            s = firsts[level] + digits[level]
            for row in range(n_rows):
                minima[level + 1, row] = min(minima[level, row], degrees[s, row])
        certainty = 0.0
        for label in range(len(classes)):
            lower = 1.0
            for row in range(n_rows):
                lower = min(lower, max(1 - term[row], classes[label, row]))
            certainty = max(certainty, lower)
        for row in range(n_rows):
            positive[row] = max(positive[row], min(term[row], certainty))
        changed = depth - 1
        while changed >= 0 and digits[changed] == n_sets[changed] - 1:
            digits[changed] = 0
            changed -= 1
        if changed >= 0:
            digits[changed] += 1
    total = 0.0
    for row in range(n_rows):
        total += positive[row]
    return total / n_rows
