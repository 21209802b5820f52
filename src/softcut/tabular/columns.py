"""Decides what a column is: numeric, nominal, left out, or a question for the user."""

import re
from collections import Counter
from itertools import compress
from math import sqrt
from operator import ne

import numpy as np
import pandas as pd

from softcut.tabular import dates, identifiers
from softcut.tabular.cells import RawTable
from softcut.tabular.errors import ContinuousTarget, FileProblem, counted, listed, quoted
from softcut.tabular.labels import read_labels
from softcut.tabular.quantities import Markers, NumberReader, Numbers, Survey

_ANOTHER = "Check the `target` option, or add rows with another value."


class LeftOut(Exception):
    """Carries the reason why a column is not learned from."""


class InDoubt(FileProblem):
    """A column that may or may not be one to learn from."""


class ColumnReader:
    """Types the columns of one table, and collects the notes and the units."""

    def __init__(
        self, table: RawTable, markers: Markers, numbers: NumberReader, listing: dict[str, str]
    ) -> None:
        self._table, self._markers, self._numbers = table, markers, numbers
        self._listing = listing  # the option that lists each column
        self._remarks: dict[str, list[str]] = {}
        self.notes: list[str] = []
        self.units: dict[str, str] = {}

    def remarks(self) -> list[str]:
        return self.notes + [f"{what} in {listed(names)}." for what, names in self._remarks.items()]

    def feature(self, found: Survey) -> Numbers | pd.Categorical:
        forced = self._listing.get(found.name)
        declared, is_first = found.column.declared, found.column is self._table.columns[0]
        if declared == "nested":
            raise LeftOut("it holds lists or records")
        if not forced and found.column.is_input is False:
            raise LeftOut("the file does not declare it as an input")
        if forced == "numeric" and not found.missing.all():
            return self.amounts(found)
        if not forced and declared != "nominal" and not found.missing.all():
            if declared == "unnamed":
                _screen(found, _is_index(found, is_first), "a column of row names, with no name")
            _screen(
                found, declared == "date" or dates.holds_dates(found), "a column of dates or times"
            )
            if declared == "numeric" or self._is_numeric(found):
                values = self.amounts(found)
                known = values[~found.missing]
                if not found.unit:
                    verdict = identifiers.numbers_identify(found.name, known, is_first)
                    _screen(found, verdict, "an identifier")
                return values
        as_spelt = bool(forced) or declared == "nominal"
        labels = read_labels(found, self._markers, self.notes, as_spelt=as_spelt)
        if not (present := [label for label in labels if label is not None]):
            raise LeftOut("it has no values")
        if not forced:
            verdict = identifiers.labels_identify(found.name, present, len(labels))
            _screen(found, verdict, "an identifier")
        return pd.Categorical(labels, categories=sorted(set(present)))

    def _is_numeric(self, found: Survey) -> bool:
        """Also true for numbers with a few words, so that the first word gets an error."""
        if self._numbers.are_choices(found):
            return False
        if not found.words.any():
            # Codes such as 01234 are not amounts.
            cells = () if found.proofs else compress(found.column.cells, ~found.missing)
            texts = {cell for cell in cells if isinstance(cell, str)}
            return not (all(map(str.isdecimal, texts)) and any(t[0] == "0" != t for t in texts))
        others = ~(found.measured | found.missing)
        more_kinds = len(found.texts(found.measured)) > len(found.texts(others))
        return bool(found.measured.sum() >= others.sum() or more_kinds)

    def amounts(self, found: Survey, *, is_feature: bool = True) -> Numbers:
        remarks: list[str] = []
        if converted := dates.as_numbers(found):
            values, self.units[found.name] = converted
            remarks.append(f"Read {self.units[found.name]} as numbers")
        else:
            values = self._numbers.values(found, remarks, is_feature=is_feature)
            self.units[found.name] = found.unit
            if found.name not in self._listing:
                _check_signs(found, values, is_feature=is_feature)
        for remark in remarks:
            self._remarks.setdefault(remark, []).append(found.name)
        return values

    def quantity(self, found: Survey) -> pd.Series:
        """The target of a regression."""
        name = quoted(found.name)
        if found.words.sum() > 2 * found.measured.sum():
            raise FileProblem(
                f"The target {name} holds words, such as {found.example(found.words)}, but "
                "regression needs numbers. Remove the `regression` option if they are classes."
            )
        y = pd.Series(self.amounts(found, is_feature=False), name=found.name)
        if y.nunique() < 2:
            raise FileProblem(f"The target {name} has fewer than two values. {_ANOTHER}")
        self.notes.append(f"The target {name} is a number, from {y.min():g} to {y.max():g}.")
        return y

    def classes(self, found: Survey) -> pd.Series:
        name = quoted(found.name)
        as_spelt = found.name in self._listing or found.column.declared == "nominal"
        if not as_spelt:
            _check_repeats(found)
        labels = read_labels(found, self._markers, self.notes, as_spelt=as_spelt, is_target=True)
        counts = Counter(label for label in labels if label is not None)
        if len(counts) < 2:
            what = f"only one class, {listed(counts)}" if counts else "no values"
            raise FileProblem(f"The target {name} has {what}; two classes are needed. {_ANOTHER}")
        heads = [label for label in labels if label is not None]
        is_outline = labels[0] and 2 * len(heads) < len(labels) and all(map(ne, heads, heads[1:]))
        if is_outline and "" in found.column.cells and "" not in self._markers:
            raise found.problem(
                found.where([""]),
                ", as if each class were written only in its first row. Write it in every row, or "
                "give the `missing` option the empty value '' if these rows have no class.",
            )
        sizes = (f"{quoted(label)} ({counted(counts[label], 'row')})" for label in sorted(counts))
        self.notes.append(
            f"The target {name} has {len(counts):,} classes: {listed(sizes, quote=False)}."
        )
        return pd.Series(labels, name=found.name)


def _screen(found: Survey, verdict: bool | None, what: str) -> None:
    if verdict:
        raise LeftOut(f"it is {what}")
    if verdict is None and not found.column.is_input:
        texts = found.texts(~found.missing)
        is_text = found.words.any() and not re.fullmatch(r"\d+(:\d\d)+", texts[0])
        raise InDoubt(
            f"Column {quoted(found.name)} may be {what}: it has "
            f"{counted(len(texts), 'different value')} in {counted(len(found.missing), 'row')}, "
            f"such as {found.example(~found.missing)}. If it is, list it in the `drop` option. To "
            f"learn from it, list it in the {'' if is_text else '`numeric` or '}`nominal` option."
        )


def _is_index(found: Survey, is_first: bool) -> bool | None:
    is_distinct = len(set(found.column.cells)) == len(found.missing)
    return True if is_first and is_distinct and not _has_fractions(found) else None


def _has_fractions(found: Survey) -> bool:
    values = np.fmin(np.abs(found.point), np.abs(found.comma))
    return bool((values > np.floor(values)).any())


def _check_signs(found: Survey, values: Numbers, *, is_feature: bool) -> None:
    """4- may be a grade, and (4) a code unless it is how the column writes its negative values."""
    negatives = compress(found.column.cells, (values < 0).tolist())
    texts = [cell for cell in negatives if isinstance(cell, str)]
    odd = [text for text in texts if text[-1] in "-−–" and text[:-1].isdecimal()]
    bracketed = [text for text in texts if "(" in text]
    if is_feature and (len(bracketed) < len(texts) or not (values >= 0).any()):
        odd += bracketed
    if odd:
        raise found.problem(
            found.where(odd),
            ", which may be a negative number or a label. List the column in the `numeric`"
            f"{' or `nominal`' if is_feature else ''} option.",
        )


def _check_repeats(found: Survey) -> None:
    texts = found.texts(~found.missing)
    size, distinct = int((~found.missing).sum()), len(texts)
    is_scattered = 2 * distinct > size and distinct > 5
    name = quoted(found.name)
    finding = f"it has {distinct:,} different values in {size:,} rows, such as {listed(texts[:3])}."
    if found.measured.sum() > found.words.sum():
        if _has_fractions(found):
            is_continuous = 2 * distinct > size or distinct > 10
        else:
            is_continuous = is_scattered or distinct > max(20, min(sqrt(size), 100))
        if is_continuous:
            raise ContinuousTarget(f"The target {name} looks continuous: {finding}")
    elif is_scattered:
        raise FileProblem(
            f"The target {name} looks like an identifier: {finding} Check the `target` option, or "
            "list it in the `nominal` option if these are classes."
        )
