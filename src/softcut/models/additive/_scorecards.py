"""Scorecards for classes and for a quantity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self, TypeAlias, cast

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from softcut._types import Bools, Data, Floats, Ints, Seed
from softcut.inputs import (
    Category,
    ClassWeight,
    Columns,
    check_choice,
    check_real,
    is_ordered,
)
from softcut.models.additive._card import Card, Scale
from softcut.models.additive._card_fitting import fit_card
from softcut.models.additive._estimator import AdditiveEstimator, Special
from softcut.models.additive._sample import Sample
from softcut.models.readable._estimator import ReadableClassifier, ReadableRegressor
from softcut.partition import Partition, ask_for_event, event_position

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Direction: TypeAlias = str | int | None
Monotone: TypeAlias = Mapping[int | str, Direction] | Sequence[Direction] | Direction
_DIRECTIONS = {"increasing": 1, "decreasing": -1, 1: 1, -1: -1, 0: 0, None: 0}


class Scorecard(AdditiveEstimator):
    _kinds = ("scorecard",)
    monotone: Monotone

    def check_parameters(self) -> None:
        super().check_parameters()
        given = self.monotone
        listed = list(given.values()) if isinstance(given, Mapping) else given
        for direction in np.array(listed, object).flat:
            check_choice("monotone", direction, _DIRECTIONS)

    def _learn(self, sample: Sample, frame: pd.DataFrame) -> Card:
        columns, partition, classes = sample.columns, sample.partition, np.array(sample.classes)
        has_order = columns.is_numeric | list(map(is_ordered, frame.dtypes))
        directions = _directions(self.monotone, columns, has_order)
        if directions.any() and len(classes) > 2:
            raise ValueError(
                f"monotone needs two classes or a quantity, not {len(classes)} classes."
            )
        if getattr(self, "event", None) is None and not (partition and partition.event):
            amounts = map(sample.amounts, range(len(columns)))
            ask_for_event(classes, directions, columns, amounts, sample.y, sample.weights)
        if partition and partition.trends and len(classes) <= 2:
            is_turned = len(classes) and event_position(partition.event, classes) != sample.event
            kept = np.array(partition.trends) * (-1 if is_turned else 1)
            directions = np.where(directions, directions, kept)
        return fit_card(sample, directions)

    @property
    def _card(self) -> Card:
        return cast(Card, self._fitted())

    @property
    def base_(self) -> float | Floats:
        base = self._card.shown().base
        return float(base[0]) if len(base) == 1 else base.copy()

    def summary(self, level: float = 0.9) -> pd.DataFrame:
        """The table of points: a row for each set of each column that has an effect.

        `coverage` is the set's share of the training rows. `low` and `high` hold the true points
        with the posterior probability `level`, and are NaN where no row was seen. Three or more
        classes each have their columns.
        """
        card, rows = self._card.shown(), []
        classes = [""] if len(card.base) == 1 else [f" {label}" for label in card.classes]
        points, low, high = ([name + c for c in classes] for name in ("points", "low", "high"))
        for curve in card.curves:
            numbers = np.vstack([curve.points, curve.coverages, *curve.interval(level)]).T
            name = card.columns.name(curve.column)
            rows += [(name, a, *b) for a, b in zip(card.labels(curve), numbers, strict=True)]
        table = pd.DataFrame(rows, columns=["column", "value", *points, "coverage", *low, *high])
        return table.set_index(["column", "value"])

    def contributions(self, X: Data) -> pd.DataFrame:
        """The points that each column gives each row. With `base_` they sum to the row's score.

        0 is the average over the training rows. With three or more classes, the result's columns
        are pairs of a class and a column.
        """
        card, values = self._card.shown(), self._values(X)
        points = np.zeros((len(card.base), *values.shape))
        for curve in card.curves:
            points[:, curve.column] = curve.at(values[curve.column])
        names = pd.Index([card.columns.name(column) for column in range(len(values))])
        if len(card.base) > 1:
            names = pd.MultiIndex.from_product([card.classes, names], names=["class", "column"])
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(points.reshape(len(names), -1).T, index, names)

    def plot(self, columns: Sequence[int | str] | None = None, level: float = 0.9) -> "Figure":
        """Draw the curves of some columns on a common scale; by default, of the 12 strongest.

        Bands are the intervals of `summary`, and dots show where the training rows lay. pyplot
        does not hold the figure: call its `savefig`, or let a notebook display it.
        """
        from softcut.models.additive._plot import plot_card

        return plot_card(self._card.shown(), columns, level)


def _directions(monotone: Monotone, columns: Columns, has_order: Bools) -> Ints:
    if isinstance(monotone, Sequence | np.ndarray) and not isinstance(monotone, str):
        if len(monotone) != len(columns):
            raise ValueError(f"A list for monotone needs {len(columns)} entries, one for a column.")
        monotone = {column: _DIRECTIONS[direction] for column, direction in enumerate(monotone)}
    return np.array(
        [_DIRECTIONS[each] for each in columns.each("monotone", monotone, 0, has_order)]
    )


@dataclass(eq=False, repr=False, kw_only=True)
class ScorecardClassifier(ReadableClassifier, Scorecard):
    """Each column gives points by a curve of its own, and the points add up to the log-odds.

    A curve is a broken line on triangular fuzzy sets, as smooth as the training rows suggest. Each
    category has its points, and so have missing values. With three or more classes, each class has
    its curves. The method is ours.

    Parameters
    ----------
    partitioner : estimator or Partition, optional
        The sets to give points to. Crisp ones make steps. By default a column has 9 triangles at
        its quantiles, and more where the rows show a wave or a sharp step. An estimator is cloned
        and fitted on the training rows.
    monotone : {"increasing", "decreasing"}, or a dict or list of them, optional
        The way that a numeric or ordered column's points must go; for two classes, toward the
        event. A dict sets single columns, by name or position. 1, -1 and 0 mean what they do in
        scikit-learn. Other columns keep any trend of the partitioner's. Three or more classes take
        none. A trend that suits the first class better is an error until `event` is given.
    event : optional
        Of two classes, the one whose log-odds the model gives. By default it is the partitioner's,
        or else the second in sorted order.
    special : list of numbers, or a dict of lists by column, optional
        Codes such as -7 that are no amounts. Each gets its own points, outside the trend.
    class_weight : dict or "balanced", optional
    categorical_features : list of names or positions, or boolean mask, optional
        Columns to treat as nominal, besides those of text, boolean or category type.
    random_state : int, RandomState or Generator, optional
        Only a partitioner uses it.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    base_ : float, or ndarray of shape (n_classes,) for three or more classes
        The score before any points.
    partition_, partitioner_
        The sets and the fitted estimator of `partitioner`, or None.

    Examples
    --------
    >>> X = pd.DataFrame({"smoker": ["no"] * 40 + ["yes"] * 20})
    >>> card = ScorecardClassifier().fit(X, ["well"] * 35 + ["ill"] * 20 + ["well"] * 5)
    >>> print(card.to_text())
    The log-odds of well, against ill, start at +0.9.
    Each column adds its points.
    <BLANKLINE>
    smoker
      no                +0.94
      yes               -1.89
      missing or other   0.00
    """

    partitioner: BaseEstimator | Partition | None = None
    monotone: Monotone = None
    event: Category | None = None
    class_weight: ClassWeight = None
    special: Special = None
    categorical_features: Sequence[int | str] | None = None
    random_state: Seed = None

    def decision_function(self, X: Data) -> Floats:
        """The second class's log-odds, whichever is the event, or a score for each of more."""
        scores = self._card.rounded_scores(self._values(X))
        return scores[0] * (2 * self._card.event - 1) if len(scores) == 1 else scores.T

    def with_scale(self, score: float = 600, odds: float = 50, pdo: float = 20) -> Self:
        """A copy of the fitted card that shows its points on the usual scale. It predicts alike.

        `score` points stand for `odds` to 1 against the event, and every `pdo` more points double
        those odds. So a higher score means a lower risk.
        """
        if len(self._card.classes) != 2:
            raise ValueError("A scale of odds needs two classes.")
        check_real("score", score, -1e100, 1e100)
        check_real("odds", odds, 1e-100, 1e100)
        check_real("pdo", pdo, 1e-100, 1e100)
        return self._changed(scale=Scale(float(score), float(odds), float(pdo)))


@dataclass(eq=False, repr=False, kw_only=True)
class ScorecardRegressor(ReadableRegressor, Scorecard):
    """Each column gives points by a curve of its own, and the points add up to the prediction.

    The points are in the target's units, and fitted by least squares. The method is ours. The
    parameters and attributes are explained under `ScorecardClassifier`.

    Examples
    --------
    >>> card = ScorecardRegressor().fit([[0], [1], [2]] * 10, [10, 30, 20] * 10)
    >>> card.base_, card.summary()["points"].tolist()
    (20.0, [-10.0, 10.0, 0.0, 0.0])
    >>> card.predict([[0.5]])
    array([20.])
    """

    partitioner: BaseEstimator | Partition | None = None
    monotone: Monotone = None
    special: Special = None
    categorical_features: Sequence[int | str] | None = None
    random_state: Seed = None
