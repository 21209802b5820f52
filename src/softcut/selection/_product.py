"""The dependency degree over the full Cartesian product of sets, and all rows."""

import numpy as np
from numba import njit

from softcut._types import Floats, Ints


# The flags let minima and maxima vectorise, and change no result.
@njit(cache=True, nogil=True, fastmath={"nnan", "nsz"})
def full_dependencies(
    degrees: Floats, offsets: Ints, chosen: Ints, columns: Ints, classes: Floats
) -> Floats:
    """γ once each of `columns` is added to those `chosen`.

    `degrees[offsets[j] + s]` is the membership in set s of column j, and `classes` has a row for
    each class. The chosen columns' terms are counted through like the digits of a number, share the
    minima of their leading columns, and serve all the candidates. So a term costs a pass over the
    rows for each class and one more, and no memory.
    """
    depth, n_rows = len(chosen), degrees.shape[1]
    minima, positive = np.ones((depth + 1, n_rows)), np.zeros((len(columns), n_rows))
    digits, changed = np.zeros(depth, np.int64), 0
    while changed >= 0:
        for level in range(changed, depth):
            s = offsets[chosen[level]] + digits[level]
            for row in range(n_rows):
                minima[level + 1, row] = min(minima[level, row], degrees[s, row])
        for k, column in enumerate(columns):
            for s in range(offsets[column], offsets[column + 1]):
                certainty = 0.0
                for label in range(len(classes)):
                    lower = 1.0
                    for row in range(n_rows):
                        outside = 1 - min(minima[depth, row], degrees[s, row])
                        lower = min(lower, max(outside, classes[label, row]))
                    certainty = max(certainty, lower)
                for row in range(n_rows):
                    degree = min(minima[depth, row], degrees[s, row])
                    positive[k, row] = max(positive[k, row], min(degree, certainty))
        changed = depth - 1
        while changed >= 0:
            digits[changed] += 1
            if digits[changed] < offsets[chosen[changed] + 1] - offsets[chosen[changed]]:
                break
            digits[changed] = 0
            changed -= 1
    result = np.zeros(len(columns))
    for k in range(len(columns)):
        for row in range(n_rows):
            result[k] += positive[k, row]
    return result / n_rows
