"""The outputs that stand for one column: a line and ramps, or indicators of categories."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from softcut._decimals import distinct_texts
from softcut._types import Floats
from softcut.inputs import Category, is_wild
from softcut.models import Sample, quantile_knots

# The columns share so many ramps and indicators, by their weights.
ROOM = 400
# A nominal column may have so many indicators, whatever its weight.
_FEW_CATEGORIES = 10
# The ramps' joint standard deviation, and the height of the flag for missing, where the line has 1.
_RAMP_SIZE, _MISSING_SIZE = 0.6, 2.0
# The knots are quantiles of a mixture: this share of the trees' credit, and the rest of the rows.
_CREDIT_SHARE = 0.7


@dataclass(frozen=True, eq=False)
class Block:
    column: int
    # A ramp rises from 0 at its low to 1 at its high, and the first is the line. A nominal column
    # has the codes of its indicated categories in `lows`, and no `highs`.
    lows: Floats
    highs: Floats | None
    has_flag: bool = False
    centres: Floats | float = 0.0
    scales: Floats | float = 1.0

    def encode(self, cells: Floats) -> Floats:
        """By row and output. A missing value is average in all but the flag, which comes last."""
        x, lows, highs = cells[:, None], self.lows, self.highs
        if highs is None:
            degrees = (x == lows).astype(float)
        else:
            # Halved, since the range of finite numbers can overflow.
            degrees = (x.clip(lows, highs) / 2 - lows / 2) / (highs / 2 - lows / 2)
        degrees[np.isnan(cells)] = np.nan
        if self.has_flag:
            degrees = np.column_stack([degrees, np.isnan(cells)])
        return np.nan_to_num((degrees - self.centres) * self.scales, copy=False)

    @property
    def knots(self) -> Floats:
        """The ends of a numeric column's ramps, or of its line if it has no other."""
        first = int(len(self.lows) > 1)
        return np.empty(0) if self.highs is None else np.append(self.lows[first:], self.highs[-1:])

    def names(self, name: str, categories: tuple[Category, ...] | None) -> list[str]:
        if categories is not None:
            names = [f"{name}_{categories[int(code)]}" for code in self.lows]
        else:
            ends = pairwise(distinct_texts(self.knots).values())
            names = [name, *(f"{name}_rising_{a}_to_{b}" for a, b in ends)][: len(self.lows)]
        return names + [f"{name}_missing"] * self.has_flag


def fit_block(
    sample: Sample, column: int, weight: float, n_ramps: int, cuts: Floats, credit: Floats
) -> Block:
    """A block whose variances sum to `weight`. The trees gave `credit` to each of the `cuts`."""
    cells, room = sample.values[column], int(ROOM * weight + 1e-9)
    is_known = ~np.isnan(cells)
    values, places = np.unique(cells[is_known], return_inverse=True)
    masses = np.bincount(places, sample.weights[is_known]).astype(float)
    if len(values) < 2:
        block = Block(column, values[:0], None)
    elif sample.columns.categories[column] is not None:
        commonest = np.argsort(-masses.round(9), kind="stable")[: max(room, _FEW_CATEGORIES)]
        block = Block(column, values[np.sort(commonest)], None)
    else:
        tame = values[~is_wild(values, masses)]
        low, high = (tame if len(tame) > 1 else values)[[0, -1]]
        knots = _knots(values, masses, min(n_ramps, room), cuts, credit)
        block = Block(column, np.append(low, knots[:-1]), np.append(high, knots[1:]))

    shares, known = masses / sample.weights.sum(), masses.sum() / sample.weights.sum()
    if block.highs is None:
        held = shares[np.isin(values, block.lows)]
        centres, variances = held / known, held * (1 - held / known)
        # Categories without an indicator count too, or a few rare ones would be blown up.
        size = shares @ (1 - shares / known)
        scales = np.ones(len(held))
    else:
        degrees = block.encode(values)
        centres = shares @ degrees / known
        variances = shares @ (degrees - centres) ** 2
        scales = np.full(len(centres), _RAMP_SIZE / np.sqrt(variances[1:].sum() or 1))
        scales[0] = 1 / np.sqrt(variances[0])
        size = variances @ scales**2
    if has_flag := not is_known.all():
        missing = sample.weights[~is_known].sum() / sample.weights.sum()
        # Among categories, missing is one more.
        height = 1.0 if block.highs is None else _MISSING_SIZE
        centres, scales = np.append(centres, missing), np.append(scales, height)
        size += height**2 * missing * known
    return replace(
        block, has_flag=has_flag, centres=centres, scales=scales * np.sqrt(weight / size)
    )


def _knots(values: Floats, masses: Floats, n_ramps: int, cuts: Floats, credit: Floats) -> Floats:
    """They crowd where the trees cut. A single ramp would repeat the line, so it has none."""
    if n_ramps < 2:
        return values[:0]
    # Missing values are sorted after the last, and are left out.
    earned = np.bincount(values.searchsorted(cuts), credit, len(values))[: len(values)]
    earned = _CREDIT_SHARE * earned / (earned.sum() or 1)
    mixture = earned + (1 - _CREDIT_SHARE) * masses / masses.sum()
    knots = quantile_knots(values, mixture, n_ramps + 1)
    return knots if len(knots) > 2 else values[:0]
