"""`Partition`: ordered trapezoids for each column of a table."""

import json
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd
from numpy.typing import ArrayLike

from softcut._types import Data, Floats
from softcut.inputs import Category, as_frame, read_classes, read_table, read_weights
from softcut.partition import _json, _sets
from softcut.partition._counts import count_bins, with_woe
from softcut.partition._encodings import dense_memberships
from softcut.partition._event import event_position
from softcut.partition._layout import Categories, Layout, bin_codes, woe_by_column
from softcut.partition._summary import describe_sets
from softcut.partition._woe import Woe

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Partition(Layout):
    """Ordered fuzzy sets for each column of a table. Immutable.

    A set is a trapezoid (a, b, c, d): membership rises from `a` to `b`, is 1 up to `c`, and falls
    to 0 at `d`. Triangles and intervals are special cases, and infinite corners open a set to
    one side. Sets may leave gaps, and memberships need not sum to 1. A value exactly on a crisp
    cut belongs to the lower set. A nominal column has a set for each category, or group of them.

    Parameters
    ----------
    sets : sequence of (array-like of shape (n_sets, 4) or None)
        Each column's sets, from left to right. None leaves a numeric column whole, and is the
        entry for a nominal column.
    names : sequence of str, optional
        Column names. A DataFrame must then have these columns, in this order.
    categories : sequence of (sequence or None), optional
        For each column, its categories, or None if it is numeric. A list among the categories
        is a group, which shares one set.
    units : sequence of str, optional
        Each column's unit, or "" for none. `softcut discretize` refuses a file in other units.
    missing_bins : sequence of names or positions, optional
        The columns whose missing values have a bin, which follows their sets in an encoding.
    special : list of numbers, or a dict of lists by column, optional
        Codes such as -7 that are no amounts. Each has a bin, which follows the column's sets.
    missing_codes : list of numbers and texts, optional
        Values such as -999 that stand for a missing value, in any column.
    event : optional
        The class that event rates are about. By default it is the second in sorted order.
    trends : list of 1, -1 and 0, optional
        For each column, whether the event rate or mean was made to rise or fall over its sets. A
        scorecard on these sets keeps the trends. `==` ignores them, and the event.
    woe : optional
        The weight of evidence that `with_woe` learned for the same sets. `==` ignores it.

    Attributes
    ----------
    corners : ndarray of shape (total number of sets, 4)
    offsets : ndarray of shape (n_columns + 1,)
        The sets of column `j` are `corners[offsets[j]:offsets[j + 1]]`.

    Examples
    --------
    >>> partition = Partition.from_cuts([[5.0]], half_widths=[[1.0]], names=["length"])
    >>> partition.memberships([[3.0], [5.5]])
    array([[1.  , 0.  ],
           [0.25, 0.75]])
    >>> Partition.from_json(partition.to_json()) == partition
    True
    """

    @classmethod
    def from_cuts(
        cls,
        cuts: Sequence[ArrayLike],
        *,
        half_widths: Sequence[ArrayLike] | None = None,
        names: Sequence[str] | None = None,
        categories: Sequence[Categories | None] | None = None,
        **more: Any,
    ) -> Self:
        """Cover the whole line with sets that meet at each column's ascending `cuts`.

        A cut p with half-width d is a linear crossover from p − d to p + d. Without
        `half_widths` the sets are intervals. A nominal column has no cuts. The class explains
        the other parameters.
        """
        if half_widths is None:
            sets = _sets.intervals(cuts)
        else:
            sets = [_sets.around_cuts(*pair) for pair in zip(cuts, half_widths, strict=True)]
        return cls(sets, names=names, categories=categories, **more)

    def with_woe(
        self, X: Data, y: Data, sample_weight: Data = None, *, event: Category | None = None
    ) -> Self:
        """A copy that has learned each bin's weight of evidence from rows of two classes."""
        frame, result = as_frame(X), self
        classes, labels = read_classes(y, len(frame))
        position = event_position(self.event if event is None else event, classes)
        if event is not None:
            turn = 1 if not self.trends or position == event_position(self.event, classes) else -1
            changes = {"event": classes[position], "trends": [turn * each for each in self.trends]}
            result = type(self)(**self._arguments() | changes)
        if position == 0:
            classes, labels = classes[::-1], 1 - labels
        weights = read_weights(sample_weight, len(frame))
        counts = count_bins(self, frame, read_table(frame, self.columns), labels, weights)
        return with_woe(result, classes, counts)

    def with_cuts(
        self,
        cuts: Mapping[int | str, Any],
        X: Data = None,
        y: Data = None,
        sample_weight: Data = None,
    ) -> Self:
        """A copy in which some columns have other bins, to move, add or remove a cut.

        Parameters
        ----------
        cuts : dict by column
            All of a numeric column's cuts, which become crisp; or a nominal column's groups.
        X, y, sample_weight : optional
            Rows of two classes, from which these columns learn their weights of evidence again.
            Without them, the copy has none.

        Examples
        --------
        >>> Partition.from_cuts([[18, 65]], names=["age"]).with_cuts({"age": [21, 40, 65]}).cuts
        [array([21., 40., 65.])]
        """
        _check_pair(X, y)
        given, edited = self._arguments(), list(map(self.columns.position, cuts))
        for column, bins in zip(edited, cuts.values(), strict=True):
            if self.columns.categories[column] is None:
                given["sets"][column] = _sets.around_cuts(bins, 0.0)
            else:
                given["categories"][column] = bins
        result = type(self)(**given)
        if X is None:
            return result
        learned, every = result.with_woe(X, y, sample_weight), range(len(self.columns))
        parts = woe_by_column(learned, every)
        if self.woe and self.woe.event == parts[0].event:
            before = woe_by_column(self, every)
            parts = [parts[j] if j in edited else before[j] for j in every]
        return type(self)(**given, woe=Woe.joined(parts))

    def with_missing_codes(self, codes: Sequence[Category]) -> Self:
        """A copy that reads these values, such as -999, as missing."""
        return self.labelled(missing_codes=codes)

    def labelled(self, **changes: Any) -> Self:
        """A copy of the same bins with other `names`, `units` or `missing_codes`."""
        if unknown := changes.keys() - {"names", "units", "missing_codes"}:
            raise TypeError(f"labelled cannot change {unknown}.")
        return type(self)(**self._arguments() | changes, woe=self.woe)

    def memberships(self, X: Data) -> Floats:
        """The degree of each row in each set, of shape (n_rows, total number of sets).

        A missing value or an unknown category is NaN in all the sets of its column. An interval
        or fuzzy value is shared among the sets in proportion to its overlap with them.
        """
        return dense_memberships(self, read_table(as_frame(X), self.columns))

    def codes(self, X: Data) -> Floats:
        """The position of each value's set between the `cuts`, or NaN, in the shape of X.

        An interval or fuzzy value is placed by its centroid. The bins for special codes follow the
        sets, and one for missing values comes last.
        """
        frame = as_frame(X)
        return bin_codes(self, frame, read_table(frame, self.columns))

    def to_dict(self) -> dict[str, Any]:
        """The content of `to_json`, as plain Python objects."""
        return _json.encode(self)

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> Self:
        return cls(**_json.decode(document))

    def to_json(self) -> str:
        """Versioned JSON at full precision, with column names and categories."""
        return json.dumps(self.to_dict(), allow_nan=False, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            document = json.loads(text)
        except ValueError as error:
            raise ValueError(f"This partition is not valid JSON: {error}.") from None
        return cls.from_dict(document)

    def save(self, path: str | PathLike[str]) -> None:
        """Write `to_json` to a file."""
        Path(path).write_bytes(self.to_json().encode())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a file that `save` wrote."""
        return cls.from_json(Path(path).read_bytes())

    def summary(self, X: Data = None, y: Data = None, sample_weight: Data = None) -> pd.DataFrame:
        """A row for each set: its label and corners; with X its rows, and with y their classes.

        Each column's counts add up to the table. A row is shared among the sets in proportion to
        its memberships. Missing values count under set -1. Unseen categories, and values in a gap
        between sets, count under set -2. Two classes add the event rate, weight of evidence and
        information value of these rows, and a quantity its mean.

        >>> X, y = [[1], [2], [3]] * 50, ["no", "yes", "yes"] * 50
        >>> Partition.from_cuts([[2.5]]).summary(X, y).iloc[:, 5:].round(1)
        ... # doctest: +NORMALIZE_WHITESPACE
                    rows  class no  class yes  event rate  woe   iv
        column set
        x0     0     100        50         50         0.5 -0.7  0.3
               1      50         0         50         1.0  3.9  1.9
        """
        _check_pair(X, y)
        return describe_sets(self, X, y, sample_weight)

    def plot(
        self, X: Data = None, y: Data = None, columns: Sequence[int | str] | None = None
    ) -> "Figure":
        """Draw each bin's rows in X, and its event rate or mean in y. Without X, draw the sets.

        Fuzzy sets are drawn over the histograms of the classes. By default the columns are 12 of
        those with several bins, the strongest first if they have weights of evidence, and the
        title names those that are left out. pyplot does not hold the figure, so it needs no
        closing: call its `savefig`, or let a notebook display it.
        """
        from softcut.partition._plot import plot_partition

        _check_pair(X, y)
        return plot_partition(self, X, y, columns)


def _check_pair(X: Data, y: Data) -> None:
    if X is None and y is not None:
        raise ValueError("y needs X: give the rows whose classes it holds.")
