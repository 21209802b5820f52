"""Finds rows that copy each other, and columns that copy the target."""

import numpy as np
import pandas as pd
from scipy.special import gammainc

from softcut._types import Floats, Ints

# Of the repeats that are called copies, so large a share may have come about by chance.
# And chance may give as many this often.
_BY_CHANCE, _SIGNIFICANCE = 0.1, 1e-3
# A row that makes up more of the table is a common case, such as all zeros.
_COMMON_CASE = 0.1
# A relabelling removes this share of the errors of guessing the commonest value, in both
# directions. There must be so many errors to remove.
_ERRORS_REMOVED, _LEAST_ERRORS = 0.95, 5
_RANK_CORRELATION, _LEAST_ROWS = 0.995, 10


def codes_of(values: pd.Series | Ints) -> Ints:
    """Equal values get equal codes, from 0 in the order of appearance. So do missing ones."""
    return np.asarray(pd.factorize(values, use_na_sentinel=False)[0], np.int64)


def _equal_rows(X: pd.DataFrame) -> Ints:
    """Each row's code, which rows with the same values share."""
    rows = np.zeros(len(X), np.int64)
    for _, column in X.items():
        rows = codes_of(rows * len(X) + codes_of(column))
        if rows.max() == len(X) - 1:
            break
    return rows


def copied_rows(X: pd.DataFrame, classes: pd.Series | None = None) -> Ints:
    """Each row's code, which only copies share: rows that are equal, and not by chance.

    Coarse columns repeat by themselves. So each distinct row gets the number of twins that it
    would have if the columns were independent, in the table or in its class, whichever gives more.
    The least likely rows are copies, as far as chance explains no more than a tenth of their
    repeats, and hardly ever all.
    """
    rows = _equal_rows(X)
    sizes = np.bincount(rows)
    if len(sizes) == len(X):
        return rows
    twins = np.zeros(len(sizes))
    for labels in [np.zeros_like(rows), *([] if classes is None else [codes_of(classes)])]:
        np.maximum.at(twins, rows, _expected_twins(X, labels))
    order = np.lexsort((sizes, twins))
    order = order[(twins[order] < 1) & (sizes[order] <= max(2, _COMMON_CASE * len(X)))]
    repeats, by_chance = (sizes[order] > 1).cumsum(), -np.expm1(-twins[order]).cumsum()
    is_rare = gammainc(repeats, by_chance) < _SIGNIFICANCE  # the tail of a Poisson count
    n_unlikely = np.flatnonzero(is_rare & (by_chance <= _BY_CHANCE * repeats)).max(initial=-1) + 1
    return codes_of(np.where(np.isin(rows, order[:n_unlikely]), rows, -1 - np.arange(len(X))))


def _expected_twins(X: pd.DataFrame, labels: Ints) -> Floats:
    n_others = np.maximum(np.bincount(labels)[labels] - 1.0, 1)
    twins = n_others.copy()
    for _, column in X.items():
        values = codes_of(labels * len(X) + codes_of(column))
        twins *= (np.bincount(values)[values] - 1) / n_others
    return twins


def target_copies(X: pd.DataFrame, y: pd.Series) -> list[str]:
    """The columns that are the target under other labels, or a quantity on another scale."""
    labels, found = codes_of(y), []
    for name, column in X.items():
        values, known = codes_of(column), column.notna().to_numpy()
        is_copy = relabels(values, labels)  # an empty cell may be one of its labels
        if not is_copy and known.mean() >= 0.5:
            is_copy = not known.all() and relabels(values[known], labels[known])
            if y.dtype == "float64" and column.dtype == "float64":
                is_copy = is_copy or _are_monotone(column[known], y[known])
        if is_copy:
            found.append(str(name))
    return found


def relabels(values: Ints, labels: Ints) -> bool:
    # Any two columns that hardly repeat tell each other.
    if 4 * max(np.count_nonzero(np.bincount(each)) for each in (values, labels)) > len(labels):
        return False
    return _tells(values, labels) and _tells(labels, values)


def _tells(given: Ints, wanted: Ints) -> bool:
    """By Goodman and Kruskal's λ, which a rare class does not fool."""
    width, best = wanted.max() + 1, np.zeros(given.max() + 1, np.int64)
    pairs, counts = np.unique(given * width + wanted, return_counts=True)
    np.maximum.at(best, pairs // width, counts)
    before, after = len(wanted) - np.bincount(wanted).max(), len(wanted) - best.sum()
    return bool(before >= _LEAST_ERRORS and before - after >= _ERRORS_REMOVED * before)


def _are_monotone(one: pd.Series, other: pd.Series) -> bool:
    varies = len(one) >= _LEAST_ROWS and min(one.nunique(), other.nunique()) > 1
    return bool(varies and abs(one.rank().corr(other.rank())) >= _RANK_CORRELATION)
