"""Ranges around a regressor's predictions, from the errors that it makes on new rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from softcut import _sql
from softcut._types import Floats
from softcut.inputs import check_choice

LEVELS = 0.5, 0.8, 0.9, 0.95, 0.99
# The usual size of an error is measured in up to so many groups, of at least so many rows.
_MOST_GROUPS, _GROUP_ROWS = 5, 60


@dataclass(frozen=True)
class Ranges:
    """A range is the prediction plus two multiples of the usual size of an error there."""

    # The size is a broken line over these predictions, and level beyond them.
    predictions: tuple[float, ...]
    sizes: tuple[float, ...]
    # The lower and the upper multiple for each of `LEVELS`.
    multiples: tuple[tuple[float, float], ...]

    @classmethod
    def learn(cls, predicted: Floats, errors: Floats, weights: Floats | None = None) -> Self:
        """The multiples are quantiles of the scaled errors, as in conformal prediction."""
        weights = np.ones(len(errors)) if weights is None else weights
        n_rows = weights.sum()

        def quantiles(values: Floats, shares: Floats) -> Floats:
            return np.quantile(values, shares.clip(0, 1), weights=weights, method="inverted_cdf")

        n_groups = int(np.clip(n_rows // _GROUP_ROWS, 1, _MOST_GROUPS))
        # Just off the round shares, so that rounding never decides where a row goes.
        edges = quantiles(predicted, np.arange(1, n_groups) / n_groups - 1e-9)
        groups = np.unique(edges.searchsorted(predicted), return_inverse=True)[1]
        shares = weights / np.bincount(groups, weights)[groups]
        middles, sizes = (np.bincount(groups, shares * x) for x in (predicted, np.abs(errors)))
        sizes = sizes.clip(sizes.max() / 100) if sizes.any() else sizes + 1
        halves = np.array(LEVELS) / 2 * (n_rows + 1) / n_rows - 1e-9
        scaled = errors / np.interp(predicted, middles, sizes)
        multiples = quantiles(scaled, 0.5 + np.column_stack([-halves, halves])).tolist()
        return cls(tuple(middles.tolist()), tuple(sizes.tolist()), tuple(map(tuple, multiples)))

    def around(self, predicted: Floats, level: float) -> Floats:
        sizes = np.interp(predicted, self.predictions, self.sizes)
        return predicted[:, None] + np.outer(sizes, self._multiples(level))

    def sql(self, predicted: str, level: float) -> dict[str, str]:
        cores = np.repeat(self.predictions, 2).reshape(-1, 2)
        size = _sql.case(
            _sql.broken_line(predicted, cores, self.sizes), _sql.number(self.sizes[-1])
        )
        low, high = (f"{predicted} + {_sql.number(m)} * {size}" for m in self._multiples(level))
        return {"predicted:low": low, "predicted:high": high}

    def _multiples(self, level: float) -> tuple[float, float]:
        check_choice("level", level, LEVELS)
        return self.multiples[LEVELS.index(level)]
