"""Tells far targets that are slips or codes from those that the inputs explain. This is ours."""

import numpy as np
from scipy.special import bdtrc

from softcut._types import Bools, Floats, Ints
from softcut.inputs import Table
from softcut.partition import Partition, set_codes

# The chance that far targets on random rows are taken for real.
_LEVEL = 0.01


def wild_targets(
    is_far: Bools, y: Floats, target_sets: Partition, table: Table, partition: Partition
) -> Bools:
    """The far rows of each target set, unless they crowd into some set of an input.

    One row decides a rule's output, so a single wild one would spoil all predictions near it.
    """
    is_wild = is_far.copy()
    if not is_far.any():
        return is_wild
    groups = target_sets.codes(y[:, None]).ravel()
    codes = set_codes(partition, table) + partition.offsets[:-1]

    def rows_in_each_set(rows: Floats) -> Ints:
        known = rows[~np.isnan(rows)].astype(np.int64)
        return np.bincount(known, minlength=len(partition.corners))

    shares = rows_in_each_set(codes) / len(y)
    for group in np.unique(groups[is_far]):
        rows = is_far & (groups == group)
        chances = bdtrc(rows_in_each_set(codes[rows]) - 1, rows.sum(), shares)
        is_wild[rows] = chances.min(initial=1) * max(len(shares), 1) > _LEVEL
    return is_wild
