"""The conditions of a rule, in words."""

import numpy as np

from softcut._types import Floats
from softcut.inputs._table import Columns


def describe_premises(premises: Floats, columns: Columns) -> list[str]:
    conditions: list[list[str]] = [[] for _ in premises]
    for column, categories in enumerate(columns.categories):
        texts = distinct_numbers(premises[:, column].ravel())
        for rule, corners in enumerate(premises[:, column].tolist()):
            if corners[1:3] == [-np.inf, np.inf]:
                continue
            if categories is None:
                value = _describe_set(*(texts[corner] for corner in corners))
            else:
                value = str(categories[int(corners[1])])
            conditions[rule].append(f"{columns.name(column)} is {value}")
    return [" AND ".join(each) or "anything" for each in conditions]


def _describe_set(a: str, b: str, c: str, d: str) -> str:
    if b == "-inf":
        return f"at most {c}" + ("" if c == d else f" (fading by {d})")
    if c == "inf":
        return f"above {b}" if a == b else f"at least {b} (rising from {a})"
    core = f"about {b}" if b == c else f"from {b} to {c}"
    return core if (a, d) == (b, c) else f"{core} (within {a} to {d})"


def distinct_numbers(numbers: Floats) -> dict[float, str]:
    """Each number's text, with the fewest digits that keep different numbers apart.

    Those are at least 4, and one more than the whole part. A set that starts just past a crisp cut
    shows that cut.
    """
    ordered = np.unique(numbers)
    follows = np.append(False, ordered[1:] == np.nextafter(ordered[:-1], np.inf))
    shown = np.where(follows, np.roll(ordered, 1), ordered).tolist()
    largest = np.abs(ordered[np.isfinite(ordered)]).max(initial=1)
    for digits in range(int(np.clip(np.log10(largest) + 2, 4, 15)), 18):
        texts = [f"{number:.{digits}g}" for number in shown]
        if len(set(texts)) == len(set(shown)):
            break
    return dict(zip(ordered.tolist(), texts, strict=True))
