"""A scorecard's table, contributions, plot and monotone curves."""

import io

import numpy as np
import pandas as pd
import pytest
from reference import messy_partition, messy_table
from scipy.special import softmax

from softcut import (
    EqualFrequencyDiscretizer,
    FCMFuzzifier,
    Partition,
    ScorecardClassifier,
    ScorecardRegressor,
)

X, Y = messy_table(0, n_rows=300)
RNG = np.random.default_rng(0)
WAVY = RNG.uniform(-3, 3, (300, 3))
WAVES = np.sin(2 * WAVY) @ [1, 1, 1] + WAVY @ [0.5, -0.5, 0] + RNG.normal(0, 0.3, 300)


def test_the_contributions_add_up_to_the_prediction_and_average_0():
    rows = X.set_axis(range(1000, 1300))
    card = ScorecardRegressor().fit(rows, Y)
    points = card.contributions(rows)
    assert points.index.equals(rows.index)
    assert points.columns.equals(rows.columns)
    np.testing.assert_allclose(card.base_ + points.sum(axis=1), card.predict(rows), atol=1e-12)
    np.testing.assert_allclose(points.mean(), 0, atol=0.01)

    card = ScorecardClassifier().fit(rows, Y == 2)
    odds = np.exp(card.base_ + card.contributions(rows).sum(axis=1))
    np.testing.assert_allclose(odds / (1 + odds), card.predict_proba(rows)[:, 1])

    points = card.fit(rows, Y).contributions(rows)
    scores = card.base_ + np.column_stack([points[k].sum(axis=1) for k in range(3)])
    np.testing.assert_allclose(softmax(scores, axis=1), card.predict_proba(rows))


def test_on_given_sets_a_curve_is_their_points_weighted_by_membership():
    partition = messy_partition()
    card = ScorecardRegressor(partitioner=partition).fit(X, Y)
    table, points = card.summary(), card.contributions(X)
    for name in "a", "b", "colour":
        degrees = partition.select([name]).memberships(X[[name]])
        degrees = np.column_stack([np.nan_to_num(degrees), X[name].isna()])
        np.testing.assert_allclose(points[name], degrees @ table.loc[name, "points"], atol=1e-12)
        np.testing.assert_allclose(table.loc[name, "coverage"], degrees.mean(axis=0), atol=1e-8)


def test_smoothness_follows_the_rows():
    line, wave = WAVY[:, 0], np.sin(2 * WAVY[:, 1])
    card = ScorecardRegressor().fit(
        WAVY, line + wave + np.random.default_rng(1).normal(0, 0.3, 300)
    )
    errors = card.contributions(WAVY).to_numpy() - np.column_stack([line, wave, 0 * line])
    assert (errors.std(axis=0) < [0.1, 0.2, 0.07]).all()


@pytest.mark.parametrize("kind", [ScorecardClassifier, ScorecardRegressor])
@pytest.mark.parametrize(
    "partitioner",
    [None, EqualFrequencyDiscretizer(8), FCMFuzzifier(n_sets=7, shape="hull", hull_level=0.7)],
)
@pytest.mark.parametrize("monotone", [{0: "increasing", 1: "decreasing", 2: 1}, [-1, 1, 0]])
def test_monotone_curves_hold_everywhere(kind, partitioner, monotone):
    y = WAVES > 0 if kind is ScorecardClassifier else WAVES
    ways = monotone if isinstance(monotone, list) else [1, -1, 1]
    for given in None, monotone:
        card = kind(partitioner=partitioner, monotone=given).fit(WAVY, y)
        for column, way in enumerate(ways):
            rows = np.zeros((4001, 3))
            rows[:, column] = np.linspace(-5, 5, 4001)
            found = card.predict_proba(rows)[:, 1] if y.dtype == bool else card.predict(rows)
            assert (way * np.diff(found) >= 0).all() == bool(given and way) or not way
    if ways[0] == 1:
        assert card.score(WAVY, y) > 0.6


@pytest.mark.parametrize(
    ("monotone", "y", "message"),
    [
        (pd.Series({"age": 1}), Y > 0, "monotone: There is no column 'age'"),
        ({"age": 1}, Y > 0, "monotone: There is no column 'age'"),
        ({"colour": 1}, Y > 0, "'colour', which is nominal"),
        ({"a": "up"}, Y > 0, "monotone must be one of"),
        ([1, 0], Y > 0, "needs 4 entries"),
        ("increasing", Y, "two classes or a quantity"),
    ],
)
def test_a_constraint_that_cannot_hold_is_refused(monotone, y, message):
    with pytest.raises(ValueError, match=message):
        ScorecardClassifier(monotone=monotone).fit(X, y)


def test_the_plot_draws_the_points_of_the_table_under_the_users_names():
    rows = X.rename(columns={"a": "$a_$"}).assign(same=1)
    card = ScorecardClassifier().fit(rows, Y > 0)
    figure = card.plot(["$a_$", "colour", "same"])
    figure.savefig(io.BytesIO(), format="png", dpi=30)
    curve, bars, flat = figure.axes
    assert (curve.get_title(), flat.get_xlabel()) == ("$a_$", "no effect")
    points = card.summary()["points"]
    x, heights = curve.lines[-1].get_data()
    drawn = rows.iloc[[0] * len(x)].assign(**{"$a_$": x})
    np.testing.assert_array_equal(heights, card.contributions(drawn)["$a_$"])
    assert set(points["$a_$"][:-1]) <= set(heights)
    assert [bar.get_height() for bar in bars.patches] == points["colour"].tolist()
    with pytest.raises(ValueError, match="no curve to draw"):
        card.fit(rows[["same"]], Y).plot()
    assert card.summary().empty


def test_categories_that_a_partition_groups_share_their_points():
    partition = Partition([None], names=["colour"], categories=[[["red", "blue"], "green"]])
    card = ScorecardRegressor(partitioner=partition).fit(X[["colour"]], Y == 1)
    red, blue, green = card.predict(pd.DataFrame({"colour": ["red", "blue", "green"]}))
    assert red == blue < green
