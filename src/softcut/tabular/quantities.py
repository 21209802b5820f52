"""Reads a column as numbers: its missing values, unit and decimal mark."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress
from math import nan

import numpy as np
from numpy.typing import NDArray

from softcut.tabular.cells import MISSING_AMONG_NUMBERS, Cell, RawColumn, RawTable, as_text, clean
from softcut.tabular.errors import FileProblem, quoted
from softcut.tabular.numerals import COMMON_UNIT, amount, parse
from softcut.tabular.options import entries, mark_named

Numbers = NDArray[np.float64]
Mask = NDArray[np.bool_]

_MARKS = {"point": ".", "comma": ",", "dot": "."}
_CHOICES = re.compile(r"(?:[1-9]|1[0-2])(?:, ?(?:[1-9]|1[0-2]))*")
_GROUPED = re.compile(r"\D{0,4}\d{1,3}([.,])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+\D*")  # 1.234,5


class Markers:
    """The values that the `missing` option lists. -999 also stands for -999.0."""

    def __init__(self, values: Iterable[str | float]) -> None:
        self.words = set(map(self._key, map(clean, entries(values))))
        self._numbers = {(amount(word), parse(word)[2]) for word in self.words if "," not in word}

    def __contains__(self, cell: Cell) -> bool:
        if not self.words:
            return False
        value = amount(cell)
        same_number = value == value and (value, parse(cell)[2]) in self._numbers
        return same_number or self._key(as_text(cell)) in self.words

    @staticmethod
    def _key(word: str) -> str:
        return word.lower() if len(word) > 2 else word  # NA is not Na


class Survey:
    """A column's cells, read with a decimal point and with a decimal comma, or else NaN."""

    def __init__(self, column: RawColumn, table: RawTable, markers: Markers, numeric: bool) -> None:
        self.column, self.name, self._table = column, column.name, table
        self.unit = column.unit
        if str not in set(map(type, column.cells)) and not markers.words:
            self.point = self.comma = np.array(column.cells, float)
            self.missing: Mask = np.zeros(len(self.point), bool)
            self.measured: Mask = ~self.missing  # a number in any unit
        else:
            self._parse(markers, numeric)
        no_point, no_comma = np.isnan(self.point), np.isnan(self.comma)
        self.words: Mask = no_point & no_comma & ~self.missing
        # The decimal marks that the column shows beyond doubt, and the rows that do.
        marks = {".": no_comma > no_point, ",": no_point > no_comma}
        self.proofs = {mark: rows for mark, rows in marks.items() if rows.any()}

    def _parse(self, markers: Markers, numeric: bool) -> None:
        positions = {cell: k for k, cell in enumerate(dict.fromkeys(self.column.cells))}
        point, comma, units = zip(*map(parse, cells := list(positions)), strict=True)
        pairs = np.array([point, comma])
        measured = ~np.isnan(pairs).all(axis=0)
        missing = np.zeros(len(cells), bool)
        for k in np.flatnonzero(~measured).tolist():
            missing[k] = str(cells[k]).lower() in MISSING_AMONG_NUMBERS
        if markers.words:
            missing |= [cell in markers for cell in cells]
            measured &= ~missing
            pairs[:, missing] = nan
        if any(units):
            names = np.array([unit_key(unit) for unit in units])
            if not numeric and _are_labels(list(compress(units, measured))):
                measured &= names == ""
            usual = Counter(names[measured].tolist() or [""]).most_common(1)[0][0]
            self.unit = usual or self.unit
            # Beside 5%, a bare 0.05 or 5 could mean either. Only 0 needs no unit.
            pairs[:, (names != usual) & ((names != "") | (pairs != 0).all(axis=0))] = nan
        rows = np.fromiter(map(positions.__getitem__, self.column.cells), np.intp)
        self.point, self.comma = pairs[:, rows]
        self.missing, self.measured = missing[rows], measured[rows]

    def texts(self, rows: Mask) -> list[str]:
        """The different cells in these rows."""
        return list(map(as_text, dict.fromkeys(compress(self.column.cells, rows.tolist()))))

    def example(self, rows: Mask) -> str:
        row = int(rows.argmax())
        return f"{quoted(as_text(self.column.cells[row]))} on {self._table.place(row)}"

    def problem(self, rows: Mask, rest: str) -> FileProblem:
        return FileProblem(f"Column {quoted(self.name)} holds {self.example(rows)}{rest}")

    def where(self, texts: Iterable[str]) -> Mask:
        chosen = set(texts)
        return np.array([as_text(cell) in chosen for cell in self.column.cells])

    def unclear(self) -> Mask:
        """The rows like 1.234, whose value depends on the decimal mark."""
        return (self.point < self.comma) | (self.point > self.comma)

    def choices(self) -> list[list[int]]:
        """The cells like 1,3 if all may be the ticked answers to a question."""
        if not _CHOICES.fullmatch(str(self.column.cells[int(self.missing.argmin())])):
            return []
        if not all(map(_CHOICES.fullmatch, texts := self.texts(~self.missing))):
            return []
        lists = [list(map(int, text.split(","))) for text in texts if "," in text]
        return lists if all(len(set(each)) == len(each) for each in lists) else []


def unit_key(unit: str) -> str:
    """Equal for `year` and `years`, but not for `m` and `ms`."""
    return re.sub(r"(?<=[a-z]{3})s$|(?<=^lb)s$", "", unit.strip())


def _are_labels(units: Sequence[str]) -> bool:
    """Whether the letters are part of labels, as in 4WD, 3rd or '1 low', and so not units."""
    different = set(map(unit_key, units))
    if all(COMMON_UNIT.fullmatch(unit) for unit in different - {""}):
        return False
    if any(unit[:1].isalpha() and not COMMON_UNIT.fullmatch(unit.strip()) for unit in units):
        return len(different) > 1 or len(units) <= 10
    return len(different) == len(units) > 1


class NumberReader:
    """Settles each column's decimal mark: from the option, the column, or the other columns."""

    def __init__(self, table: RawTable, surveys: Iterable[Survey], decimal: str | None) -> None:
        self._table = table
        self._given = None if decimal is None else mark_named("decimal", decimal, _MARKS)
        witnesses = [found for found in surveys if not found.words.any() and not found.choices()]
        self._shown = {mark for found in witnesses for mark in found.proofs}
        self._has_points = "." in self._shown or any(found.unclear().any() for found in witnesses)
        # A few values like 0,1 and 2,2 may still be answers.
        commas = (found.texts(found.proofs[","]) for found in witnesses if "," in found.proofs)
        self._is_sure = "." in self._shown or any(
            len(texts) > 9 or max(map(len, texts)) > 3 for texts in commas
        )

    @cached_property
    def _shows_thousands(self) -> bool:
        cells = (cell for column in self._table.columns for cell in column.cells)
        return any(_GROUPED.fullmatch(cell) for cell in cells if isinstance(cell, str))

    def are_choices(self, found: Survey) -> bool:
        """Whether cells like 1,3 are lists of answers, and not numbers with a decimal comma."""
        lists, separator = found.choices(), self._table.separator
        if lists and (found.words.any() or self._given or "," in self._shown):
            return bool(found.words.any()) or self._given == "."
        if lists and ("." in self._shown or (self._has_points and separator != ";")):
            return True
        is_alien = list(found.proofs) == [","] and "." in self._shown and not found.words.any()
        if separator == ";" or self._given or not (lists or is_alien):
            return False
        pairs = [re.fullmatch(r"([1-9]\d?),([1-9]\d?)", t) for t in found.texts(found.proofs[","])]
        ascending = [pair[2] for pair in pairs if pair and int(pair[1]) < int(pair[2])]
        if len(ascending) == len(pairs) and len(set(ascending)) > 1:
            raise found.problem(
                found.proofs[","],
                ", which may be a number or a list of answers. List the column in the `numeric` or "
                "`nominal` option.",
            )
        return False

    def values(self, found: Survey, notes: list[str], *, is_feature: bool = True) -> Numbers:
        mark = self._mark(found) if not found.words.any() else "."
        values = found.point if mark == "." else found.comma
        wrong = found.words if found.words.any() else ~np.isfinite(values) & ~found.missing
        if wrong.any():
            wanted = f"a number in {quoted(found.unit)}" if found.unit else "a number"
            if not found.words.any():
                is_infinite = np.isinf(values[wrong.argmax()])
                wanted = (
                    "a number that is not infinite"
                    if is_infinite
                    else "a number that fits the `decimal` option"
                )
            fix = "Correct the value, or list it in the `missing` option if it means that."
            if is_feature:
                fix += " If the column holds categories, list it in the `nominal` option."
            if found.column.declared is None and wrong.sum() == 1:
                fix += f" If the {self._table.line_word} is not data, list it in the `skip` option."
            raise found.problem(wrong, f" where {wanted} belongs. {fix}")
        if mark == ",":
            notes.append("Read decimal commas")
        elif (found.point > found.comma).any():
            notes.append("Read commas between thousands")
        if found.unit:
            notes.append(f"Read numbers with the unit {quoted(found.unit)}")
        return values + 0.0

    def _mark(self, found: Survey) -> str:
        if self._given:
            return self._given
        proofs, unclear, separator = found.proofs, found.unclear(), self._table.separator
        if len(proofs) > 1:
            rare, usual = sorted(proofs.values(), key=np.sum)
            raise found.problem(
                rare,
                f", but {found.example(usual)}. Write all its numbers with the same decimal "
                "mark, or list it in the `nominal` option.",
            )
        if not unclear.any():
            return next(iter(proofs), ".")
        sizes = np.abs(found.point[unclear]) - np.abs(found.comma[unclear])
        written = {mark for mark, rows in [(".", sizes < 0), (",", sizes > 0)] if rows.any()}
        shown = set(proofs) or self._shown
        if written == shown and len(shown) == 1:
            return written.pop()
        if written == {"."} and not proofs and separator != ";" and "," not in shown:
            return "."
        if len(shown) == len(written) == 1:
            # Thousands change a value a thousandfold, so one odd cell is not enough to show them.
            (mark,), own = shown, sum(proofs.values(), np.zeros(len(unclear), bool))
            foreign = separator == ";" if mark == "." else separator in (",", None)
            is_odd = 4 * own.sum() < unclear.sum() if proofs else not self._is_sure
            if not (foreign or is_odd) or self._shows_thousands:
                return mark
        row = int(unclear.argmax())
        raise found.problem(
            unclear,
            f", which is {found.point[row]:g} with a decimal point and {found.comma[row]:g} with "
            "a decimal comma. Set the `decimal` option to point or comma.",
        )
