"""A fitted scorecard: a curve of points for each column."""

from dataclasses import dataclass

import numpy as np

from softcut import _sql
from softcut._decimals import exact_text
from softcut._types import Floats, Ints
from softcut.inputs import Category
from softcut.models.additive._conditions import rise
from softcut.models.additive._sum import Sum
from softcut.models.readable._words import one_of, spelt


@dataclass(frozen=True, eq=False)
class Curve:
    """A column's sets, each with its points. A last entry is that of missing or unseen values.

    A numeric set has its points over its core, and they change in a straight line up to the next
    core. A value at which two cores touch is in the lower. A nominal core is a range of codes.
    """

    column: int
    # By set, the least and the greatest value.
    cores: Floats
    # By output and entry.
    points: Floats
    # By entry, the share of the training rows.
    coverages: Floats

    def place(self, cells: Floats) -> tuple[Ints, Ints, Floats]:
        """For each value, the entries that it lies between, and how far toward the second."""
        is_missing = np.isnan(cells)
        upper = np.searchsorted(self.cores[:-1, 1], cells)
        is_between = (upper > 0) & (cells < self.cores[upper, 0])
        along, reached = np.zeros(len(cells)), upper[is_between]
        ends = self.cores[reached - 1, 1], self.cores[reached, 0]
        along[is_between] = rise(cells[is_between], *ends)
        upper[is_missing] = len(self.cores)
        return upper - is_between, upper, along

    def at(self, cells: Floats) -> Floats:
        lower, upper, along = self.place(cells)
        start, end = self.points[:, lower], self.points[:, upper]
        # Clipped, or rounding could take a monotone curve past its next point.
        return (start + (end - start) * along).clip(np.minimum(start, end), np.maximum(start, end))


@dataclass(frozen=True, eq=False)
class Card(Sum):
    # From the strongest down. A column without one has no effect.
    curves: tuple[Curve, ...]

    def scores(self, values: Floats) -> Floats:
        result = np.repeat(self.base[:, None], values.shape[1], axis=1)
        for curve in self.curves:
            result += curve.at(values[curve.column])
        return result

    def groups(self, curve: Curve) -> list[tuple[Category, ...]] | None:
        """The categories in each set, or None for a numeric column."""
        if (categories := self.columns.categories[curve.column]) is None:
            return None
        return [categories[first : last + 1] for first, last in curve.cores.astype(int).tolist()]

    def labels(self, curve: Curve) -> list[str]:
        """One for each entry."""
        if (groups := self.groups(curve)) is not None:
            return [*map(one_of, groups), "missing or other"]
        texts = [list(map(exact_text, core)) for core in curve.cores]
        befores = [None, *(high for _, high in texts)]
        return [*map(_label, befores, *zip(*texts, strict=True)), "missing"]

    def lines(self) -> list[str]:
        if not self.curves:
            return [*self.opening(), "No column has an effect."]
        numeric = [each.cores for each in self.curves if self.groups(each) is None]
        has_slopes = any((cores[:-1, 1] < cores[1:, 0]).any() for cores in numeric)
        how = ", which change in a straight line between listed numbers" * has_slopes
        lines = [*self.opening(), f"Each column adds its points{how}."]
        for curve in self.curves:
            labels = self.labels(curve)
            points = [self.changes(each) for each in curve.points.T]
            if len(self.base) == 1:
                points = _aligned(points)
            width = max(len(label) for label in labels if len(label) < 40)
            lines += ["", spelt(self.columns.name(curve.column))]
            lines += [f"  {a:{width}}  {b}" for a, b in zip(labels, points, strict=True)]
        return lines

    def sql_terms(self, output: int) -> list[str]:
        return [self._sql_curve(curve, curve.points[output].tolist()) for curve in self.curves]

    def _sql_curve(self, curve: Curve, points: list[float]) -> str:
        x, number = _sql.column(self.columns.name(curve.column)), _sql.number
        if (groups := self.groups(curve)) is not None:
            pairs = zip(groups, points, strict=False)
            return _sql.case(
                [(_sql.is_among(x, g), number(p)) for g, p in pairs], number(points[-1])
            )
        branches = [(f"{x} IS NULL", number(points[-1]))]
        for k, (end, start) in enumerate(zip(curve.cores[:-1, 1], curve.cores[1:, 0], strict=True)):
            branches.append((f"{x} <= {number(end)}", number(points[k])))
            if end < start:
                along = f"({x} - {number(end)}) / {number(start - end)}"
                line = f"{number(points[k])} + {number(points[k + 1] - points[k])} * ({along})"
                branches.append((f"{x} < {number(start)}", line))
        return _sql.case(branches, number(points[-2]))


def _aligned(numbers: list[str]) -> list[str]:
    """With equally many decimals, and to the right."""
    parts = [each.partition(".") for each in numbers]
    if (n_decimals := max(len(tail) for *_, tail in parts)) and "e" not in "".join(numbers):
        numbers = [f"{whole}.{tail.ljust(n_decimals, '0')}" for whole, _, tail in parts]
    return [each.rjust(max(map(len, numbers))) for each in numbers]


def _label(before: str | None, low: str, high: str) -> str:
    """The core from `low` to `high`, after one that ends at `before`."""
    if low == "-inf":
        return "any number" if high == "inf" else f"at most {high}"
    if low == before:
        return f"above {low}" + ("" if high == "inf" else f" to {high}")
    if high == "inf":
        return f"at least {low}"
    return low if low == high else f"{low} to {high}"
