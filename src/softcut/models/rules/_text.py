"""The conditions of a rule, in words."""

import numpy as np

from softcut._decimals import distinct_texts
from softcut._types import Floats
from softcut.models.readable._model import Model
from softcut.models.readable._words import describe_set, one_of, spelt


def describe_premises(premises: Floats, model: Model) -> list[str]:
    columns = model.columns
    conditions: list[list[str]] = [[] for _ in premises]
    for column, categories in enumerate(columns.categories):
        a, b, c, d = premises[:, column].T
        texts = distinct_numbers(premises[:, column].ravel(), np.append(a[a == b], d[c == d]))
        for rule, corners in enumerate(premises[:, column].tolist()):
            if corners[1:3] == [-np.inf, np.inf]:
                continue
            if categories is None:
                start, top, end, foot = (texts[corner] for corner in corners)
                value = describe_set(start, top, end, foot, model.two_values(column))
            else:
                value = one_of(categories[int(corners[1]) : int(corners[2]) + 1])
            conditions[rule].append(f"{spelt(columns.name(column))} is {value}")
    return [" AND ".join(each) or "anything" for each in conditions]


def distinct_numbers(numbers: Floats, edges: Floats | None = None) -> dict[float, str]:
    """Each number's text; `edges` are exact. A set that starts just past a cut shows that cut."""
    ordered = np.unique(numbers)
    exact = set() if edges is None else set(edges.tolist())
    follows = np.append(False, ordered[1:] == np.nextafter(ordered[:-1], np.inf))
    shown = np.where(follows, np.roll(ordered, 1), ordered)
    texts = distinct_texts(shown, exact)
    return {number: texts[x] for number, x in zip(ordered.tolist(), shown.tolist(), strict=True)}
