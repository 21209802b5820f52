"""The best bins under constraints."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from softcut._types import Data, Floats
from softcut.discretize.crisp._column_search import Binning, ColumnSearch
from softcut.discretize.crisp._objectives import Classes, Objective, Quantity
from softcut.inputs import (
    TASKS,
    Table,
    check_choice,
    check_integer,
    check_real,
    is_regression,
    learn_columns,
    read_classes,
    read_numbers,
    read_table,
    read_weights,
)
from softcut.partition import Partition, Partitioner, check_two_classes, credibility, with_woe


def _directions(monotone: object) -> tuple[int, ...]:
    # True equals 1, but names no direction.
    if isinstance(monotone, bool | np.bool_):
        monotone = "auto" if monotone else None
    if isinstance(monotone, Integral) and -1 <= int(monotone) <= 1:
        return (int(monotone),)
    named = {None: (0,), "increasing": (1,), "decreasing": (-1,), "auto": (1, -1)}
    if isinstance(monotone, str | None) and monotone in named:
        return named[monotone]
    raise ValueError(
        "monotone must be None, 'increasing', 'decreasing', 'auto', or a dict from columns to "
        f"these, got {monotone!r}."
    )


def _as_cuts(given: Any) -> Floats:
    try:
        cuts = np.asarray(given, dtype=float)
    except (TypeError, ValueError):
        cuts = np.array(np.nan)
    if cuts.ndim != 1 or not np.isfinite(cuts).all():
        raise ValueError(
            "candidates must be a number of quantiles, a list of finite cuts, or a dict from "
            f"columns to such lists, got {given!r}."
        )
    return np.unique(cuts)


@dataclass(eq=False, repr=False)
class OptimalDiscretizer(Partitioner):
    """The best bins of each column under constraints, exactly, among candidate cuts.

    The method is ours. It maximises information value for two classes, mutual information for
    more, and explained variance for a quantity. Categories are grouped, and a column that has
    missing values gets a bin for them, which the constraints do not count.

    Parameters
    ----------
    max_bins : int or "auto", default="auto"
        A number gives the best bins of at most so many, even in a column of noise. "auto" finds
        the best for each number, and keeps those that the rows support. It goes past 10 bins, or
        the number of classes, only if joining them in pairs would lose a quarter of their gain.
    min_bin_share : float, default=0.0
        The least share of all rows, by weight, in a bin.
    monotone : {"increasing", "decreasing", "auto"} or dict, optional
        The trend of the event rate, or of the mean, over a numeric column's bins. The event is the
        second class in sorted order. "auto" or True takes the better direction, and 1, -1 and 0
        mean what they do in scikit-learn. A dict sets single columns, by name or position.
    candidates : int, list of cuts, or dict, optional
        The cuts to choose from. By default these are all midpoints of up to 100 values. In a longer
        column they are 100 quantiles that lie closer in the tails, and then every midpoint near a
        chosen cut. A number takes the cuts of so many bins of equal weight. A list serves every
        numeric column. A dict of lists serves single columns, and leaves the others at the default.
        Categories are cut in the order of their event rate or mean, or of the first principal
        component of their class shares.
    task : {"auto", "classification", "regression"}, default="auto"
        Whether y holds classes or a quantity.
    encode : {"auto", "ordinal", "onehot", "memberships", "labels", "woe"}, default="auto"
        What `transform` returns; "auto" is ordinal codes.
    categorical_features : list of names or positions, or boolean mask, optional
        Columns to treat as nominal, besides those of text, boolean or category type.

    Attributes
    ----------
    partition_ : Partition
    cuts_ : list of ndarray
        The ascending cuts of each column.
    candidate_cuts_ : list of ndarray
        The cuts that they were chosen from.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> bins = OptimalDiscretizer(max_bins=3, min_bin_share=0.2, monotone="decreasing")
    >>> bins.fit(X, y).cuts_[1]
    array([16.395, 19.47 ])
    """

    max_bins: int | str = "auto"
    _: KW_ONLY
    min_bin_share: float = 0.0
    monotone: str | int | Mapping[int | str, str | int | None] | None = None
    candidates: int | Sequence[float] | Mapping[int | str, Sequence[float]] | None = None
    task: str = "auto"
    encode: str = "auto"
    categorical_features: Sequence[int | str] | None = None

    _is_supervised = True

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.max_bins != "auto":
            check_integer("max_bins, unless it is 'auto',", self.max_bins, 1)
        check_real("min_bin_share", self.min_bin_share, 0, 1)
        check_choice("task", self.task, TASKS)
        for each in _entries(self.monotone):
            _directions(each)
        if isinstance(self.candidates, Real):
            check_integer("candidates", self.candidates, 2)
        elif self.candidates is not None:
            for each in _entries(self.candidates):
                _as_cuts(each)

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Learn the bins from X, of shape (n_rows, n_columns)."""
        frame = self._start_fit(X, y)
        weights = read_weights(sample_weight, len(frame))
        classes, objective = self._objective(y, weights)
        if self.encode == "woe":
            check_two_classes(len(classes))
        frame = frame if weights.all() else frame.iloc[weights > 0]
        self.columns_ = learn_columns(frame, self.categorical_features, weights[weights > 0])
        table = read_table(frame, self.columns_)
        self._note_training(table)
        found = self._search(table, objective)
        self.candidate_cuts_ = [binning.candidates for binning in found]
        self.partition_ = self._as_partition(found)
        # Groups change the order of the categories.
        self.columns_ = self.partition_.columns
        if len(classes) == 2:
            sets, missing = [b.sums[1:, :-1] for b in found], [b.sums[1:, -1:] for b in found]
            counts = np.hstack([*sets, *missing, np.zeros((2, len(found)))])
            most = np.concatenate([*map(_credibility, found), np.ones(2 * len(found))])
            self.partition_ = with_woe(self.partition_, classes, counts, most)
        return self

    def _objective(self, y: Data, weights: Floats) -> tuple[NDArray[Any], Objective]:
        """The classes, and the objective, of the rows that have a weight."""
        counted = weights > 0
        if is_regression(y, self.task):
            numbers = read_numbers(y, len(weights))
            return np.empty(0), Quantity(numbers[counted], weights[counted])
        classes, labels = read_classes(y, len(weights))
        is_present = np.bincount(labels, weights) > 0
        labels = (is_present.cumsum() - 1)[labels[counted]]
        return classes[is_present], Classes(labels, weights[counted])

    def _by_column(self, name: str, default: object) -> list[Any]:
        """A parameter's value for each column."""
        given = getattr(self, name)
        if not isinstance(given, Mapping):
            return [given] * len(self.columns_)
        values = [default] * len(self.columns_)
        for key, value in given.items():
            try:
                column = self.columns_.position(key)
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
            if self.columns_.categories[column] is not None:
                raise ValueError(f"{name} is for numeric columns, and {key!r} is nominal.")
            values[column] = value
        return values

    def _search(self, table: Table, objective: Objective) -> list[Binning]:
        trends = list(map(_directions, self._by_column("monotone", None)))
        if objective.n_classes > 2 and any(map(any, trends)):
            raise ValueError(
                f"monotone needs two classes or a quantity, and y has {objective.n_classes} "
                "classes. If they are ordered numbers, set task='regression'."
            )
        # A share such as 0.07 of 100 rows is a hair over 7.
        least = float(self.min_bin_share) * objective.weights.sum() * (1 - 1e-12)
        most = None if self.max_bins == "auto" else int(self.max_bins)
        found = []
        for column, given in enumerate(self._by_column("candidates", None)):
            x, categories = table.values[column], self.columns_.categories[column]
            n_cells = int(given) if isinstance(given, Integral) else None
            if categories is not None:
                search = ColumnSearch(objective, most, least, n_cells, (0,), is_nominal=True)
                found.append(search.group(x, len(categories)))
                continue
            search = ColumnSearch(objective, most, least, n_cells, trends[column], is_nominal=False)
            is_listed = given is not None and n_cells is None
            found.append(search.cut_among(x, _as_cuts(given)) if is_listed else search.cut(x))
        return found

    def _as_partition(self, found: list[Binning]) -> Partition:
        pairs = zip(self.columns_.categories, found, strict=True)
        return Partition.from_cuts(
            [binning.cuts for binning in found],
            names=self.columns_.names,
            categories=[
                known and [[known[code] for code in group] for group in binning.groups]
                for known, binning in pairs
            ],
            missing_bins=[column for column, binning in enumerate(found) if binning.sums[0, -1]],
        )

    def _no_cut_reason(self, column: int) -> str:
        if self.max_bins == "auto":
            return "no allowed cut paid for itself"
        return "no allowed cut tells anything of the target"


def _credibility(binning: Binning) -> list[float]:
    """Groups are formed by the target, so each is believed no more than its categories are."""
    if binning.category_sums is None:
        return [1.0] * (len(binning.cuts) + 1)
    sizes, counts = binning.category_sums[0], binning.category_sums[1:]
    each = credibility(counts, np.zeros(len(sizes), np.int64), counts.sum(axis=1))
    return [sizes[group] @ each[group] / sizes[group].sum() for group in binning.groups]


def _entries(parameter: object) -> list[Any]:
    return list(parameter.values()) if isinstance(parameter, Mapping) else [parameter]
