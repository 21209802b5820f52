"""The conditions of a rule, in words."""

import numpy as np

from softcut._types import Floats
from softcut.inputs._table import Columns


def describe_premise(premise: Floats, columns: Columns) -> str:
    conditions = []
    for column, corners in enumerate(premise):
        if np.isinf(corners).all():
            continue
        categories = columns.categories[column]
        value = _describe_set(corners) if categories is None else categories[int(corners[1])]
        conditions.append(f"{columns.name(column)} is {value}")
    return " AND ".join(conditions) or "anything"


def _describe_set(corners: Floats) -> str:
    a, b, c, d = _apart(corners)
    if corners[1] == -np.inf:
        return f"at most {c}" + ("" if c == d else f" (fading by {d})")
    if corners[2] == np.inf:
        return f"above {b}" + ("" if a == b else f" (rising from {a})")
    core = f"about {b}" if b == c else f"from {b} to {c}"
    return core if (a, d) == (b, c) else f"{core} (within {a} to {d})"


def _apart(numbers: Floats) -> list[str]:
    """With the fewest digits, from 4, that keep different numbers apart and whole ones whole."""
    largest = np.abs(numbers[np.isfinite(numbers)]).max(initial=1)
    for digits in range(int(np.clip(np.log10(largest) + 1, 4, 15)), 18):
        texts = [f"{number:.{digits}g}" for number in numbers]
        if len(set(texts)) == len(set(numbers.tolist())):
            break
    return texts
