"""A model whose scores are a base plus its terms. Its numbers are short, and printed exactly."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from softcut import _sql
from softcut._decimals import exact_text
from softcut._types import Floats
from softcut.models.additive._core import shares
from softcut.models.readable._model import Model
from softcut.models.readable._words import spelt

# Classes whose scores differ by less are tied, or the order of adding would choose between them.
_PLACES = 12


@dataclass(frozen=True, eq=False)
class Sum(Model):
    # One for a quantity or the log-odds of the second of two classes; otherwise one for each class.
    base: Floats

    @abstractmethod
    def scores(self, values: Floats) -> Floats:
        """By output and row."""

    @abstractmethod
    def sql_terms(self, output: int) -> list[str]: ...

    def rounded_scores(self, values: Floats) -> Floats:
        return self.scores(values).round(_PLACES)

    def predict(self, values: Floats) -> Floats:
        if not self.classes:
            return self.scores(values)[0]
        found = shares(self.rounded_scores(values))
        return (np.vstack([1 - found, found]) if len(found) == 1 else found).T

    def opening(self) -> list[str]:
        """The lines that say what is added up, and from where."""
        if not self.classes:
            return [f"The prediction starts at {exact_text(self.base[0])}."]
        if len(self.base) == 1:
            other, event = map(spelt, self.classes)
            return [
                f"The log-odds of {event}, against {other}, start at {self.changes(self.base)}."
            ]
        return [
            "Each class has a score, and a probability in proportion to exp(score).",
            f"The scores start at {self.changes(self.base)}.",
        ]

    def changes(self, amounts: Floats) -> str:
        if len(amounts) == 1:
            return signed(amounts[0])
        pairs = zip(self.classes, amounts, strict=True)
        return ", ".join(f"{spelt(name)}: {signed(amount)}" for name, amount in pairs)

    def query(self, table: str | Sequence[str]) -> str:
        totals = [_sql.total([_sql.number(b), *self.sql_terms(k)]) for k, b in enumerate(self.base)]
        if not self.classes:
            return _sql.select([("predicted", totals[0])], table)
        names = [f"score_{k}" for k in range(len(self.classes))]
        totals = [_sql.number(0)] * (len(names) - len(totals)) + totals
        inner = _sql.select(zip(names, totals, strict=True), table)
        if len(names) > 2:
            # Or SQLite would copy each score into every place that names it.
            inner += f"\nLIMIT {2**63 - 1} OFFSET 0"
        wins = [
            " AND ".join(f"{name} >= {later} - 1e-{_PLACES}" for later in names[k + 1 :])
            for k, name in enumerate(names[:-1])
        ]
        *labels, last = map(_sql.literal, self.classes)
        outputs = [f"{_sql.case(zip(wins, labels, strict=True), last)} AS predicted"]
        whole = _sql.total([f"EXP({name})" for name in names])
        for name, label in zip(names, self.classes, strict=True):
            outputs.append(f"EXP({name}) / {whole} AS {_sql.identifier(f'probability:{label}')}")
        return "SELECT\n  " + ",\n  ".join(outputs) + f"\nFROM (\n{inner}\n) AS scores"


def signed(amount: float) -> str:
    return ("+" if amount > 0 else "") + exact_text(amount)


def short(number: float, room: float) -> float:
    """`number` rounded to a decimal place that is at most a twentieth of `room`."""
    if not 0 < room < math.inf:
        return float(number)
    return round(float(number), -math.floor(math.log10(room) - math.log10(20) + 1e-6)) + 0.0


def all_short(numbers: Floats, room: float) -> Floats:
    return np.reshape([short(number, room) for number in numbers.flat], numbers.shape)
