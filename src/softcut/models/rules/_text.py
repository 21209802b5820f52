"""The conditions of a rule, in words."""

import numpy as np

from softcut._decimals import distinct_texts
from softcut._types import Floats
from softcut.inputs import Columns


def describe_premises(premises: Floats, columns: Columns) -> list[str]:
    conditions: list[list[str]] = [[] for _ in premises]
    for column, categories in enumerate(columns.categories):
        a, b, c, d = premises[:, column].T
        texts = distinct_numbers(premises[:, column].ravel(), np.append(a[a == b], d[c == d]))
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


def distinct_numbers(numbers: Floats, edges: Floats | None = None) -> dict[float, str]:
    """Each number's text; `edges` are exact. A set that starts just past a cut shows that cut."""
    ordered = np.unique(numbers)
    exact = set() if edges is None else set(edges.tolist())
    follows = np.append(False, ordered[1:] == np.nextafter(ordered[:-1], np.inf))
    shown = np.where(follows, np.roll(ordered, 1), ordered)
    texts = distinct_texts(shown, exact)
    return {number: texts[x] for number, x in zip(ordered.tolist(), shown.tolist(), strict=True)}
