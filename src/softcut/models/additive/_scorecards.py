"""Scorecards for classes and for a quantity."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Self, TypeAlias, cast

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin

from softcut._types import Data, Floats, Ints, Seed
from softcut.inputs import ClassWeight, Columns, TableClassifier, check_choice, check_class_weight
from softcut.models.additive._card import Card
from softcut.models.additive._card_fitting import fit_card
from softcut.models.additive._estimator import AdditiveEstimator
from softcut.partition import Partition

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

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Learn the curves from X, of shape (n_rows, n_columns), and y."""
        sample = self._read_sample(X, y, sample_weight)
        directions = _directions(self.monotone, sample.columns)
        if directions.any() and len(sample.classes) > 2:
            raise ValueError(
                f"monotone needs two classes or a quantity, not {len(sample.classes)} classes."
            )
        return self._keep(fit_card(sample, directions))

    @property
    def _card(self) -> Card:
        return cast(Card, self._fitted())

    @property
    def base_(self) -> float | Floats:
        base = self._card.base
        return float(base[0]) if len(base) == 1 else base.copy()

    def summary(self) -> pd.DataFrame:
        """The table of points: a row for each set of each column that has an effect.

        `coverage` is the set's share of the training rows. Three or more classes each have a
        column of points.
        """
        card = self._card
        names = ["points"] if len(card.base) == 1 else [f"points {c}" for c in card.classes]
        rows = [
            (card.columns.name(curve.column), label, *points, coverage)
            for curve in card.curves
            for label, points, coverage in zip(
                card.labels(curve), curve.points.T, curve.coverages, strict=True
            )
        ]
        table = pd.DataFrame(rows, columns=["column", "value", *names, "coverage"])
        return table.set_index(["column", "value"])

    def contributions(self, X: Data) -> pd.DataFrame:
        """The points that each column gives each row. With `base_` they sum to the row's score.

        0 is the average over the training rows. With three or more classes, the result's columns
        are pairs of a class and a column.
        """
        card, values = self._card, self._read_fitted(X).values
        points = np.zeros((len(card.base), *values.shape))
        for curve in card.curves:
            points[:, curve.column] = curve.at(values[curve.column])
        names = pd.Index([card.columns.name(column) for column in range(len(values))])
        if len(card.base) > 1:
            names = pd.MultiIndex.from_product([card.classes, names], names=["class", "column"])
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(points.reshape(len(names), -1).T, index, names)

    def plot(self, columns: Sequence[int | str] | None = None) -> "Figure":
        """Draw the curves of some columns on one scale; by default, of the 12 strongest.

        pyplot does not hold the figure: call its `savefig`, or let a notebook display it.
        """
        from softcut.models.additive._plot import plot_card

        return plot_card(self._card, columns)


def _directions(monotone: Monotone, columns: Columns) -> Ints:
    if isinstance(monotone, Mapping | pd.Series):
        result = np.zeros(len(columns), np.int64)
        for column, direction in monotone.items():
            try:
                result[columns.position(column)] = _DIRECTIONS[direction]
            except ValueError as error:
                raise ValueError(f"monotone: {error}") from None
    elif isinstance(monotone, Sequence | np.ndarray) and not isinstance(monotone, str):
        if len(monotone) != len(columns):
            raise ValueError(f"A list for monotone needs {len(columns)} entries, one for a column.")
        result = np.array([_DIRECTIONS[direction] for direction in monotone])
    else:
        result = _DIRECTIONS[monotone] * columns.is_numeric
    if (is_wrong := (result != 0) & ~columns.is_numeric).any():
        name = columns.name(int(is_wrong.argmax()))
        raise ValueError(f"monotone names column {name!r}, which is nominal and so has no order.")
    return result


class ScorecardClassifier(TableClassifier, Scorecard):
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
        The way that a numeric column's points must go; for two classes, toward the second in
        sorted order. A dict sets single columns, by name or position. 1, -1 and 0 mean what they
        do in scikit-learn. Three or more classes take none.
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

    def __init__(
        self,
        *,
        partitioner: BaseEstimator | Partition | None = None,
        monotone: Monotone = None,
        class_weight: ClassWeight = None,
        categorical_features: Sequence[int | str] | None = None,
        random_state: Seed = None,
    ) -> None:
        self.partitioner = partitioner
        self.monotone = monotone
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_class_weight(self.class_weight)

    def predict_proba(self, X: Data) -> Floats:
        """Class probabilities, of shape (n_rows, n_classes)."""
        return self._predict(X)

    def decision_function(self, X: Data) -> Floats:
        """The sum of the points: the second class's log-odds, or a score for each of more."""
        scores = self._card.rounded_scores(self._read_fitted(X).values)
        return scores[0] if len(scores) == 1 else scores.T


class ScorecardRegressor(RegressorMixin, Scorecard):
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

    def __init__(
        self,
        *,
        partitioner: BaseEstimator | Partition | None = None,
        monotone: Monotone = None,
        categorical_features: Sequence[int | str] | None = None,
        random_state: Seed = None,
    ) -> None:
        self.partitioner = partitioner
        self.monotone = monotone
        self.categorical_features = categorical_features
        self.random_state = random_state

    def predict(self, X: Data) -> Floats:
        """The predicted number for each row."""
        return self._predict(X)
