"""Reads the target column, as classes or as numbers."""

from collections import Counter
from math import sqrt

import numpy as np
import pandas as pd

from softcut.tabular.errors import ContinuousTarget, FileProblem, counted, listed, quoted
from softcut.tabular.labels import read_labels
from softcut.tabular.quantities import Markers, NumberReader, Survey

_ANOTHER = "Check the `target` option, or add rows with another value."


def read_amounts(found: Survey, numbers: NumberReader, notes: list[str]) -> pd.Series:
    name = quoted(found.column.name)
    if found.words.sum() > found.numbers.sum():
        raise FileProblem(
            f"The target {name} holds words, such as {listed(found.cells(found.words)[:1])}, "
            "but regression needs numbers. Remove the `regression` option to treat them as classes."
        )
    y = pd.Series(numbers.values(found, target=True), name=found.column.name)
    if y.nunique() < 2:
        what = "no values" if y.isna().all() else f"the one value {y.max():g}"
        raise FileProblem(f"The target {name} has {what}. {_ANOTHER}")
    notes.append(f"The target {name} is a number, from {y.min():g} to {y.max():g}.")
    return y


def read_classes(found: Survey, markers: Markers, notes: list[str], *, forced: bool) -> pd.Series:
    column, name = found.column, quoted(found.column.name)
    literal = forced or column.declared == "nominal"
    labels = read_labels(column, markers, notes, literal=literal)
    counts = Counter(label for label in labels if label is not None)
    if len(counts) < 2:
        what = f"only one class, {listed(counts)}" if counts else "no values"
        raise FileProblem(f"The target {name} has {what}; two classes are needed. {_ANOTHER}")
    if not literal:
        _check_repeats(found, counts)
    sizes = [f"{quoted(label)} ({counted(counts[label], 'row')})" for label in sorted(counts)]
    notes.append(f"The target {name} has {len(counts):,} classes: {listed(sizes, quote=False)}.")
    return pd.Series(labels, name=column.name)


def _check_repeats(found: Survey, counts: Counter[str]) -> None:
    size, distinct = counts.total(), len(counts)
    scattered = 2 * distinct > size and distinct > 5
    finding = f"it has {distinct:,} different values in {size:,} rows, such as"
    finding += f" {listed(list(counts)[:3])}."
    name = quoted(found.column.name)
    if found.numbers.sum() > found.words.sum():
        values = np.fmin(found.point, found.comma)[found.numbers]
        if np.all(values == np.floor(values)):
            continuous = scattered or distinct > max(20, min(sqrt(size), 100))
        else:
            continuous = 2 * distinct > size or distinct > 10
        if continuous:
            raise ContinuousTarget(f"The target {name} looks continuous: {finding}")
    elif scattered:
        raise FileProblem(
            f"The target {name} looks like an identifier: {finding} Check the `target` option, or "
            "list it in the `nominal` option if these are classes."
        )
