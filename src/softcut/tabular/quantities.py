"""Reads a column as numbers: its missing values, unit and decimal mark."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import nan

import numpy as np
from numpy.typing import NDArray

from softcut.tabular.cells import MISSING_AMONG_NUMBERS, Cell, RawColumn, RawTable, as_text, clean
from softcut.tabular.errors import FileProblem, counted, listed, quoted
from softcut.tabular.numerals import readings, split_unit

Numbers = NDArray[np.float64]
Mask = NDArray[np.bool_]

_MARKS = {".": ".", "point": ".", "dot": ".", ",": ",", "comma": ","}
_MARK_NAMES = {".": "point", ",": "comma"}


class Markers:
    """The values that the `missing` option lists. -999 also stands for -999.0."""

    def __init__(self, values: Iterable[object] | str) -> None:
        given = [values] if isinstance(values, str | int | float) else values
        self.words = {clean(str(value)).lower() for value in given}
        self.numbers = {readings(word)[0] for word in self.words if "," not in word}

    def __contains__(self, cell: Cell) -> bool:
        if not self.words:
            return False
        point, comma = readings(cell)
        number = comma if point != point else point
        return as_text(cell).lower() in self.words or (number == number and number in self.numbers)


@dataclass(frozen=True)
class Survey:
    """Each cell of a column read with a decimal point and with a decimal comma, or NaN."""

    column: RawColumn
    point: Numbers
    comma: Numbers
    missing: Mask
    unit: str

    @property
    def numbers(self) -> Mask:
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    @property
    def words(self) -> Mask:
        return ~(self.numbers | self.missing)

    def cells(self, rows: Mask) -> list[Cell]:
        return [self.column.cells[row] for row in np.flatnonzero(rows).tolist()]

    def proofs(self) -> dict[str, Mask]:
        """The decimal marks that the column shows beyond doubt, and the rows that do."""
        no_point, no_comma = np.isnan(self.point), np.isnan(self.comma)
        rows = {".": no_comma & ~no_point, ",": no_point & ~no_comma}
        return {mark: found for mark, found in rows.items() if found.any()}


def survey(column: RawColumn, markers: Markers) -> Survey:
    distinct = {cell: position for position, cell in enumerate(dict.fromkeys(column.cells))}
    cells = list(distinct)
    pairs = np.array(list(map(readings, cells)))
    missing = np.zeros(len(cells), dtype=bool)
    if markers.words:
        missing[:] = [cell in markers for cell in cells]
    others = np.flatnonzero(np.isnan(pairs).all(axis=1) & ~missing).tolist()
    missing[others] = [str(cells[k]).lower() in MISSING_AMONG_NUMBERS for k in others]
    split = {k: split_unit(cells[k]) for k in others if not missing[k]}
    if unit := _shared_unit([found for _, found in split.values()], int((~missing).sum())):
        # Beside 5%, a bare 0.05 or 5 could mean either.
        pairs[(pairs != 0).all(axis=1)] = nan
        for k, (number, found) in split.items():
            if found.strip() == unit:
                pairs[k] = readings(number)
    pairs[missing] = nan
    rows = np.fromiter(map(distinct.__getitem__, column.cells), np.intp, len(column.cells))
    return Survey(column, pairs[rows, 0], pairs[rows, 1], missing[rows], unit)


def _shared_unit(units: Collection[str], n_values: int) -> str:
    """The unit of most values. Letters that touch a few digits make a label, such as 4WD."""
    likely = (u.strip() for u in units if u and (n_values > 10 or not u[0].isalpha()))
    for unit, count in Counter(likely).most_common(1):
        if 2 * count > n_values:
            return unit
    return ""


class NumberReader:
    """Settles each column's decimal mark: from the option, the column, or the other columns."""

    def __init__(self, table: RawTable, surveys: Iterable[Survey], decimal: str | None) -> None:
        if decimal is not None and str(decimal).lower() not in _MARKS:
            raise FileProblem(
                f"The `decimal` option is {quoted(decimal)}. Set it to point or comma."
            )
        self._table = table
        self._given = None if decimal is None else _MARKS[decimal.lower()]
        self._shown = {
            mark for found in surveys if not found.words.any() for mark in found.proofs()
        }
        self._remarks: dict[str, list[str]] = {}

    def values(self, found: Survey, *, target: bool = False) -> Numbers:
        name = found.column.name
        if found.words.any():
            raise self._stray(found, target)
        mark = self._mark(found)
        values = found.point if mark == "." else found.comma
        if (wrong := np.isnan(values) & ~found.missing).any():
            raise FileProblem(
                f"{self._cell(found, wrong)}, which is no number with a decimal "
                f"{_MARK_NAMES[mark]}. Correct the value, or change the `decimal` option."
            )
        if (infinite := np.isinf(values)).any():
            raise FileProblem(
                f"{self._cell(found, infinite)}, which is infinite. Correct the value, or list "
                "it in the `missing` option."
            )
        if mark == "," and "," in found.proofs():
            self._remarks.setdefault("Read decimal commas", []).append(name)
        if found.unit:
            remark = f"Took the unit {quoted(found.unit)} off the numbers"
            self._remarks.setdefault(remark, []).append(name)
        return values + 0.0

    def notes(self) -> list[str]:
        return [f"{remark} in {listed(names)}." for remark, names in self._remarks.items()]

    def _mark(self, found: Survey) -> str:
        if self._given:
            return self._given
        proofs = found.proofs()
        if len(proofs) > 1:
            rare, usual = sorted(proofs.values(), key=np.sum)
            raise FileProblem(
                f"{self._cell(found, rare)}, but {self._value(found, usual)}. Write all its "
                "numbers with the same decimal mark, or list it in the `nominal` option."
            )
        unclear = (found.point < found.comma) | (found.point > found.comma)
        if not unclear.any():
            return next(iter(proofs), ".")
        row = int(unclear.argmax())
        example, shown = found.column.cells[row], set(proofs) or self._shown
        if len(shown) == 1:
            (mark,) = shown
        elif self._table.separator != ";" and "," not in "".join(map(str, found.cells(unclear))):
            mark = "."
        else:
            raise FileProblem(
                f"{self._cell(found, unclear)}, which is {found.point[row]:g} with a decimal "
                f"point and {found.comma[row]:g} with a decimal comma. Set the `decimal` option "
                "to point or comma."
            )
        if mark == "," or "," in str(example) or not (shown or self._table.separator == ","):
            sample = "1,234" if "," in str(example) else "1.234"
            meaning = "1.234" if mark in sample else "1234"
            remark = f"Read numbers like '{sample}' as {meaning} (see the `decimal` option)"
            self._remarks.setdefault(remark, []).append(found.column.name)
        return mark

    def _value(self, found: Survey, rows: Mask) -> str:
        row = int(rows.argmax())
        return f"{quoted(found.column.cells[row])} on {self._table.place(row)}"

    def _cell(self, found: Survey, rows: Mask) -> str:
        return f"Column {quoted(found.column.name)} holds {self._value(found, rows)}"

    def _stray(self, found: Survey, target: bool) -> FileProblem:
        more = int(found.words.sum()) - 1
        others = f" (as in {counted(more, 'more row')})" if more else ""
        wanted = f"a number in {quoted(found.unit)}" if found.unit else "a number"
        fix = "Correct the value, or list it in the `missing` option if it means that."
        if not target and found.column.declared != "numeric":
            fix += " If the column holds categories, list it in the `nominal` option."
        return FileProblem(
            f"{self._cell(found, found.words)} where {wanted} belongs{others}. {fix}"
        )
