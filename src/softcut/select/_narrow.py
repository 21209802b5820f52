"""Narrow sets for the columns whose signal is too sharp for a few wide ones."""

import math

import numpy as np

from softcut._types import Floats
from softcut.inputs import Table
from softcut.partition import Memberships, Partition
from softcut.select._groups import Groups
from softcut.select._measures import AveragedLikelihood, Budget
from softcut.select._memberships import column_memberships
from softcut.select._singles import Singles

_FEWEST_SETS, _MOST_SETS, _ROWS_PER_SET = 8, 32, 20
# Narrow sets thin out every term that they join, so they must gain so many times as much.
_TIMES = 3


def narrow_where_needed(
    wide: Partition, table: Table, classes: Memberships, groups: Groups | None
) -> Partition:
    """Triangles at quantiles replace a column's sets where they tell far more of the target."""
    n_sets = min(table.n_rows // _ROWS_PER_SET, _MOST_SETS)
    if n_sets < _FEWEST_SETS:
        return wide
    can_narrow = wide.columns.is_numeric & (wide.n_sets > 1)
    narrow = _replaced(
        wide, {j: _triangles(table.values[j], n_sets) for j in np.flatnonzero(can_narrow).tolist()}
    )

    def measure(partition: Partition) -> AveragedLikelihood:
        cells = column_memberships(partition, table, shares=True)
        return AveragedLikelihood(cells, classes, Budget(math.inf), groups)

    usual = measure(wide)
    # A gain that one table of noise in a hundred would reach, in any column.
    by_chance = math.log(100 * len(can_narrow)) / usual.n_independent
    needed = _TIMES * _gains(usual).clip(0) + by_chance
    sharp = np.flatnonzero(_gains(measure(narrow)) > needed).tolist()
    return _replaced(wide, {j: narrow.sets(j) for j in sharp}) if sharp else wide


def _triangles(values: Floats, n_sets: int) -> Floats:
    known = np.sort(values[~np.isnan(values)])
    peaks = np.unique(known[((np.arange(n_sets) + 0.5) / n_sets * len(known)).astype(np.int64)])
    knots = np.concatenate([[-np.inf], peaks, [np.inf]])
    sets = np.column_stack([knots[:-2], peaks, peaks, knots[2:]])
    sets[0, 1], sets[-1, 2] = -np.inf, np.inf
    return sets


def _replaced(partition: Partition, changes: dict[int, Floats]) -> Partition:
    columns = partition.columns
    sets = [
        changes.get(j, partition.sets(j)) if is_numeric else None
        for j, is_numeric in enumerate(columns.is_numeric)
    ]
    return Partition(sets, names=columns.names, categories=columns.categories)


def _gains(measure: AveragedLikelihood) -> Floats:
    singles = Singles(measure)
    return singles.scores - singles.empty_score
