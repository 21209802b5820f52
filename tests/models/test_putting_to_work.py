"""The event, thresholds, codes, trends, scales, intervals and ranges of the readable models."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from databases import every_dialect, run
from scipy.special import expit
from sklearn.model_selection import cross_val_predict

import softcut
from softcut import (
    FuzzyRuleClassifier,
    FuzzyRuleRegressor,
    OptimalDiscretizer,
    Partition,
    PartitionTransformer,
    RuleBaseClassifier,
    ScorecardClassifier,
    ScorecardRegressor,
    WangMendelRegressor,
)

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text())
ROWS = pd.DataFrame(RELEASED["rows"], columns=["age", "town", "owner"])
CLASSIFIERS = pytest.mark.parametrize("kind", [ScorecardClassifier, FuzzyRuleClassifier])


def loans(n=3000, seed=0):
    """The risk rises with the amount and falls with the months, but is low for their code -7."""
    rng = np.random.default_rng(seed)
    amount, months, owner = (
        rng.uniform(1, 9, n).round(2),
        rng.integers(60, size=n),
        rng.integers(2, size=n),
    )
    months[rng.random(n) < 0.3] = -7
    log_odds = -2 + 0.3 * amount + np.where(months == -7, -3, -months / 15 + 1) - owner
    X = pd.DataFrame({"amount": amount, "months": months, "owner": owner})
    return X, np.where(rng.random(n) < expit(log_odds), "bad", "good")


X, Y = loans()


@pytest.mark.parametrize("saved", RELEASED["models"], ids=lambda saved: saved["name"])
def test_a_model_that_the_release_saved_gives_the_same_output(saved):
    for kind in [getattr(softcut, saved["class"])] + [RuleBaseClassifier] * (
        saved["name"] == "base 2"
    ):
        old = kind.from_json(json.dumps(saved["file"]))
        for model in old, kind.from_json(old.to_json()):
            assert model.to_text() == saved["text"]
            for found in model.predict(ROWS), run("sqlite", model.to_sql("t"), ROWS)["predicted"]:
                assert found.tolist() == pytest.approx(saved["predicted"], abs=1e-12)
            if "probabilities" in saved:
                np.testing.assert_allclose(model.predict_proba(ROWS), saved["probabilities"], 1e-12)
        if hasattr(old, "summary"):
            assert old.summary().iloc[:, -1].isna().all()
            assert old.plot().axes


@pytest.mark.parametrize("saved", RELEASED["partitions"], ids=lambda saved: saved["name"])
def test_a_partition_that_the_release_saved_gives_the_same_output(saved):
    old = Partition.from_dict(saved["file"])
    assert old.to_dict()["version"] == saved["file"]["version"]
    for partition in old, Partition.from_json(old.to_json()):
        for encode, expected in saved["outputs"].items():
            found = PartitionTransformer(partition, encode).transform(ROWS)
            np.testing.assert_allclose(np.nan_to_num(found, nan=-1), expected, 1e-12)


@every_dialect
def test_scores_carry_their_keys_whatever_order_the_database_gives(dialect):
    card, rows = ScorecardClassifier().fit(X, Y), X[:50].assign(id=range(50))
    before = ["UPDATE t SET owner = owner WHERE id % 3 = 0"]
    for keep, carried in (None, list(rows)), (["id"], ["id"]):
        found = run(dialect, card.to_sql("t", keep, dialect), rows, before=before)
        assert [name for name in found if ":" not in name] == [*carried, "predicted"]
        np.testing.assert_allclose(found["probability:bad"], card.predict_proba(X[:50])[:, 0])
    assert list(found) == ["id", "predicted", "probability:bad", "probability:good"]


def test_scores_that_the_table_already_holds_are_not_taken_for_new_ones():
    card, rows = ScorecardClassifier().fit(X, Y), X[:50].assign(**{"score:log_odds": -9.0})
    assert (
        run("sqlite", card.to_sql("t"), rows)["predicted"].tolist() == card.predict(X[:50]).tolist()
    )


@CLASSIFIERS
def test_the_event_turns_the_text_round_and_leaves_the_predictions(kind):
    plain, named = kind().fit(X, Y), kind(event="bad").fit(X, Y)
    assert named.to_text().startswith("The log-odds of bad, against good")
    assert named.classes_.tolist() == ["bad", "good"]
    np.testing.assert_allclose(named.predict_proba(X), plain.predict_proba(X), atol=1e-9)
    if kind is ScorecardClassifier:
        np.testing.assert_allclose(named.decision_function(X), plain.decision_function(X))
        np.testing.assert_allclose(named.contributions(X), -plain.contributions(X))
    for event, y, message in ("Bad", Y, "classes are 'bad' and"), (1, X.index % 3, "two classes"):
        with pytest.raises(ValueError, match=message):
            kind(event=event).fit(X, y)


@pytest.mark.parametrize(
    "make",
    [
        ScorecardClassifier,
        lambda event, **trend: ScorecardClassifier(
            event=event, partitioner=OptimalDiscretizer(**trend)
        ),
        lambda **both: ScorecardClassifier(partitioner=OptimalDiscretizer(**both)),
    ],
)
def test_a_trend_of_the_risk_needs_its_event(make):
    trend = {"amount": "increasing"}
    with pytest.raises(ValueError, match=r"column 'amount'.*event='bad' or event='good'"):
        make(event=None, monotone=trend).fit(X, Y)
    for event, y in (
        ("bad", Y),
        (False, Y == "good"),
        (None, Y == "bad"),
        (None, np.where(Y == "bad", "yes", "no")),
    ):
        points = make(event=event, monotone=trend).fit(X, y).summary().loc["amount", "points"][:-1]
        assert points.is_monotonic_increasing
        assert np.ptp(points) > 1


@pytest.mark.parametrize(
    "kind", [softcut.FuzzyTreeClassifier, softcut.C45Classifier, RuleBaseClassifier]
)
def test_any_classifier_shows_its_partitioner_the_event(kind):
    model = kind(partitioner=OptimalDiscretizer(monotone={"amount": 1}, event="bad")).fit(X, Y)
    assert len(model.partition_.cuts[0])


@pytest.mark.parametrize("event", [None, False, True])
def test_a_scorecard_keeps_the_trends_of_its_bins(event):
    rng = np.random.default_rng(0)
    a = rng.normal(size=2000)
    rows = pd.DataFrame({"a": a, "b": a + rng.normal(0, 0.5, 2000)})
    y = rng.random(2000) < expit(3 * rows["a"] - rows["b"])  # b alone seems to raise the risk
    bins = OptimalDiscretizer(5, monotone="auto").fit(rows, y).partition_
    free = Partition.from_cuts(bins.cuts, names=["a", "b"])
    for given, keeps in (free, False), (Partition.from_json(bins.to_json()), True):
        card = ScorecardClassifier(partitioner=given, event=event).fit(rows, y)
        risks = card.decision_function(pd.DataFrame({"a": 0, "b": np.linspace(-4, 4, 99)}))
        assert (np.diff(risks) >= 0).all() == keeps


def test_special_codes_get_points_outside_the_trend():
    trend = {"monotone": {"months": -1}, "event": "bad"}
    for card in (
        ScorecardClassifier(special={"months": [-7]}, **trend),
        ScorecardClassifier(special=[-7], partitioner=OptimalDiscretizer(**trend)),
    ):
        points = card.fit(X, Y).summary().loc["months", "points"]
        assert points[:-2].is_monotonic_decreasing
        assert points.iloc[0] - points["special -7"] == pytest.approx(4, abs=0.7)
        assert points["missing"] == 0
        assert not card.far_values(X).any(axis=None)


def test_a_rule_can_ask_for_a_special_code():
    text = FuzzyRuleClassifier(special=[-7], event="bad").fit(X, Y).to_text()
    assert re.search("months is (not )?special -7", text)
    assert not re.search(r"(from|most|by) -7", text)


@CLASSIFIERS
def test_a_column_of_nothing_but_special_codes_still_tells(kind):
    rows = np.repeat([[-7], [-8]], 30, axis=0)
    assert kind(special=[-7, -8]).fit(rows, rows[:, 0] == -7).score(rows, rows[:, 0] == -7) == 1


@CLASSIFIERS
def test_a_threshold_decides_and_leaves_the_first_model_alone(kind):
    model = kind(event="bad").fit(X, Y)
    risks, wary = model.predict_proba(X)[:, 0], model.with_threshold(0.125)
    np.testing.assert_array_equal(wary.predict(X) == "bad", risks > 0.125)
    np.testing.assert_array_equal(model.predict(X) == "bad", risks >= 0.5)
    assert "bad is predicted where its probability is above 0.125." in wary.to_text()
    assert model.with_threshold({"good": 7, "bad": 1}).to_json() == wary.to_json()
    for wrong in 0, 1, 12, "high", {"bad": 1}:
        with pytest.raises(ValueError, match="threshold"):
            model.with_threshold(wrong)


@every_dialect
def test_points_on_the_usual_scale(dialect):
    card = ScorecardClassifier(event="bad").fit(X, Y)
    scaled = ScorecardClassifier.from_json(card.with_scale(600, 50, 20).to_json())
    bad, good = card.predict_proba(X).T
    points = scaled.contributions(X)
    np.testing.assert_array_equal(scaled.predict_proba(X)[:, 0], bad)
    np.testing.assert_allclose(
        scaled.base_ + points.sum(axis=1), 600 + 20 * np.log2(good / bad / 50)
    )
    assert scaled.to_text().startswith("600 points are odds of 50 to 1 against bad")
    table = scaled.summary().dropna()
    assert ((table["low"] < table["points"]) & (table["points"] < table["high"])).all()
    found = run(
        dialect, scaled.to_sql("t", ["id"], dialect, points=True), X[:40].assign(id=range(40))
    )
    np.testing.assert_allclose(found[[f"points:{name}" for name in X]], points[:40])
    np.testing.assert_allclose(found["points"], scaled.base_ + points[:40].sum(axis=1))


def test_a_yes_or_no_column_is_printed_and_drawn_by_its_values():
    assert re.search("IF owner is [01] THEN", FuzzyRuleClassifier().fit(X, Y).to_text())
    assert "owner is 1" in RuleBaseClassifier().fit(X, Y).to_text()
    card = ScorecardClassifier().fit(X, Y)
    assert card.summary().loc["owner"].index.tolist() == ["0", "1", "missing"]
    bars = card.plot("owner").axes[0].patches
    assert [bar.get_height() for bar in bars] == card.summary().loc["owner", "points"][:2].tolist()


def test_the_plot_spans_the_rows_and_not_only_the_cuts():
    gains = np.where(Y == "good", np.arange(len(Y)) % 4 * 10_000, 0)[:, None]
    axes = (
        ScorecardClassifier(partitioner=Partition.from_cuts([[0.5]])).fit(gains, Y).plot().axes[0]
    )
    assert axes.get_xlim()[0] < 0 < 30_000 < axes.get_xlim()[1]
    assert len(axes.collections[-1].get_offsets()) == 20


def test_intervals_hold_the_true_points():
    rng, held = np.random.default_rng(0), []
    for _ in range(30):
        rows = rng.integers(8, size=(400, 3))
        effects = rng.normal(0, 0.6, (3, 8))
        y = np.take_along_axis(effects, rows.T, 1).sum(axis=0) + rng.normal(size=400)
        table = ScorecardRegressor(categorical_features=[0, 1, 2]).fit(rows, y).summary().dropna()
        for name, own in table.groupby("column"):
            true = effects[int(name[1])] - effects[int(name[1])] @ own["coverage"]
            held += list((own["low"] <= true) & (true <= own["high"]))
    assert 0.86 < np.mean(held) < 0.95


@pytest.mark.parametrize("kind", [ScorecardRegressor, FuzzyRuleRegressor, WangMendelRegressor])
def test_ranges_hold_new_rows_and_widen_with_the_noise(kind):
    rng = np.random.default_rng(0)
    rows = rng.uniform(1, 9, (6000, 2))
    y = rows[:, 0] * (3 + rng.exponential(size=6000))
    model = kind().fit(rows[:1000], y[:1000])
    if kind is WangMendelRegressor:
        with pytest.raises(ValueError, match="with_ranges"):
            model.predict_range(rows)
        model = model.with_ranges(y[:1000], cross_val_predict(kind(), rows[:1000], y[:1000], cv=3))
    for level in 0.5, 0.9:
        low, high = model.predict_range(rows[1000:], level).T
        is_held, is_calm = (low <= y[1000:]) & (y[1000:] <= high), rows[1000:, 0] < 5
        assert [is_held[is_calm].mean(), is_held[~is_calm].mean()] == pytest.approx(
            [level] * 2, abs=0.06
        )
    with pytest.raises(ValueError, match="level must be one of"):
        model.predict_range(rows, 90)


def test_far_values_are_marked():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        rng.uniform([18, -122.5, 0], [90, -121.3, 1e6], (99, 3)),
        columns=["age", "longitude", "income"],
    )
    model = ScorecardRegressor().fit(rows, rows["age"])
    new = [[300, -122, 5], [-999, -122, 5], [40, 122, 5], [40, -122, -999], [99, -121, np.nan]]
    new = pd.DataFrame(new, columns=rows.columns)
    assert np.argwhere(model.far_values(new)).tolist() == [[0, 0], [1, 0], [2, 1], [3, 2]]
    found = run("sqlite", model.to_sql("t", mark_far=True), new)["far_outside"].fillna("")
    assert found.tolist() == ["age", "age", "longitude", "income", ""]
    assert model.with_missing_codes([-999]).far_values(new).sum(axis=None).sum() == 2


def test_a_float32_code_is_the_decimal_that_it_prints_as():
    x = np.append(np.full(60, -9.9), np.linspace(0, 1, 140)).astype(np.float32)
    rows, y = pd.DataFrame({"x": x}), x < 0
    card = ScorecardClassifier(special=[x.min()]).fit(rows, y)
    assert card.columns_.special == ((-9.9,),)
    assert card.with_missing_codes(x[:1]).columns_.missing == (-9.9,)


def test_sql_ignores_the_padding_of_a_category():
    rows, y = pd.DataFrame({"town": ["Ayr", "Ely"] * 20}), [0, 1] * 20
    with closing(sqlite3.connect(":memory:")) as database:
        (" " + rows + "  ").to_sql("t", database, index=False)
        found = pd.read_sql(ScorecardClassifier().fit(rows, y).to_sql("t"), database)
    assert found["predicted"].tolist() == y
