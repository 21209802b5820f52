"""Bins that a modeller controls: the event, codes, ordered categories, and edited cuts."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from softcut import (
    MDLPDiscretizer,
    OptimalDiscretizer,
    Partition,
    PartitionTransformer,
    ScorecardClassifier,
    ScorecardRegressor,
)

RNG, N = np.random.default_rng(0), 6000
GRADES = [f"{letter}{k}" for letter in "ABCDEFG" for k in range(1, 6)]
MONTHS, PLACES = (
    np.where(RNG.random(N) < 0.3, -7, RNG.integers(60, size=N)),
    RNG.integers(35, size=N),
)
X = pd.DataFrame({"months": MONTHS, "grade": pd.Categorical.from_codes(PLACES, GRADES, True)})
RISKS = expit(np.where(MONTHS == -7, -2.5, 1 - MONTHS / 20) + (PLACES - 17) / 15)
Y = np.where(RNG.random(N) < RISKS, "bad", "good")


def woe(partition, rows):
    return PartitionTransformer(partition, "woe").transform(rows)


def test_the_event_sets_the_sign_and_the_rate():
    plain, named = (OptimalDiscretizer(event=event).fit(X, Y).partition_ for event in (None, "bad"))
    np.testing.assert_allclose(woe(named, X), -woe(plain, X))
    for partition in Partition.from_json(named.to_json()), plain.with_woe(X, Y, event="bad"):
        table = partition.summary(X, Y)
        np.testing.assert_allclose(table["event rate"], table["class bad"] / table["rows"])
        np.testing.assert_allclose(woe(partition, X), woe(named, X))
    with pytest.raises(ValueError, match="event='bad' or event='good'"):
        OptimalDiscretizer(monotone={"grade": "increasing"}).fit(X, Y)


def test_naming_the_other_event_turns_the_trends_round():
    bins = OptimalDiscretizer(monotone="auto").fit(X, Y).partition_
    assert bins.with_woe(X, Y, event="bad").trends[1] == 1 == -bins.trends[1]


def test_a_special_code_has_a_bin_outside_the_trend():
    def fitted(**more):
        return OptimalDiscretizer(event="bad", encode="woe", **more).fit(X[["months"]], Y)

    free, lost, kept = fitted(), fitted(monotone=-1), fitted(monotone=-1, special=[-7, -8])
    assert (
        lost.summary()["iv"].item()
        < 0.3
        < 0.95 * free.summary()["iv"].item()
        < kept.summary()["iv"].item()
    )
    table, n_sets = kept.summary(X[["months"]], Y), kept.partition_.n_sets[0]
    assert table["label"][-2:].tolist() == ["special -8", "special -7"]
    assert table["rows"][-2:].tolist() == [0, (MONTHS == -7).sum()]
    assert table["event rate"][:-2].is_monotonic_decreasing

    rows = pd.DataFrame({"months": [-7, -8, -6, None]})
    bins = PartitionTransformer(Partition.from_json(kept.partition_.to_json()))
    np.testing.assert_array_equal(bins.transform(rows)[:, 0], [n_sets + 1, n_sets, 0, np.nan])
    np.testing.assert_allclose(
        woe(bins.partition, rows)[:, 0], [*table["woe"].iloc[[-1, -2, 0]], 0]
    )
    for encode in "onehot", "memberships":
        found = bins.set_params(encode=encode).set_output(transform="pandas").transform(rows)
        assert found["months_special_-7"].tolist() == [1, 0, 0, 0]
        assert found.sum(axis=1).tolist() == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"special": ["x"]}, "special must be a list of numbers"),
        ({"special": [np.nan]}, "special must be a list of numbers"),
        ({"special": {"grade": [1]}}, "'grade', which is nominal"),
        ({"special": {"age": [1]}}, "special: There is no column 'age'"),
        ({"max_bins": {"months": 0}}, "max_bins"),
        ({"event": "worse"}, "the classes are 'bad' and 'good'"),
    ],
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        OptimalDiscretizer(**settings).fit(X, Y)


def test_missing_codes_are_saved_and_read_as_missing():
    rows = pd.DataFrame({"n": [-999, None, 1], "kind": ["-999", None, "a"]})
    partition = Partition(
        [None] * 2, names=rows.columns, categories=[None, ["a"]], missing_bins=[0, 1]
    )
    loaded = Partition.from_json(partition.with_missing_codes([-999]).to_json())
    assert loaded.codes(rows).tolist() == [[1, 1], [1, 1], [0, 0]]
    assert loaded.select(["n"]).codes(rows[["n"]]).tolist() == [[1], [1], [0]]


def test_ordered_categories_are_grouped_with_their_neighbours():
    bins = OptimalDiscretizer({"grade": 8, 0: 2}, monotone={"grade": 1}, event="bad").fit(X, Y)
    assert bins.partition_.n_sets.tolist() == [2, 8]
    assert [grade for group in bins.partition_.groups("grade") for grade in group] == GRADES
    assert bins.summary(X, Y).loc["grade", "event rate"].is_monotonic_increasing
    points = ScorecardClassifier(monotone={"grade": 1}, event="bad").fit(X, Y).summary()["points"]
    assert points["grade"][:-1].is_monotonic_increasing
    sizes = pd.DataFrame({"size": pd.Categorical([*"SML"], [*"SMLX"], ordered=True)})
    assert MDLPDiscretizer().fit_transform(sizes, [0, 1, 1])[:, 0].tolist() == [0, 1, 2]


def test_a_trend_over_many_ordered_categories_is_fitted_and_not_forced_afterwards():
    codes = np.arange(N) % 150
    rows = pd.DataFrame({"rank": pd.Categorical(codes, ordered=True)})
    y = codes / 50 + np.random.default_rng(1).normal(size=N)
    predicted = ScorecardRegressor(monotone="increasing").fit(rows, y).predict(rows)
    assert (np.diff(predicted[:150]) >= 0).all()
    assert np.abs(predicted - codes / 50).mean() < 0.1


def test_edited_bins_learn_their_weights_of_evidence_again():
    old = OptimalDiscretizer(event="bad", special=[-7]).fit(X, Y).partition_
    new = old.with_cuts({"months": [10, 40]}, X, Y)
    fresh = Partition.from_cuts([[10, 40]], special=[-7], event="bad").with_woe(MONTHS[:, None], Y)
    np.testing.assert_array_equal(woe(new, X)[:, 0], woe(fresh, MONTHS[:, None])[:, 0])
    np.testing.assert_array_equal(woe(new, X)[:, 1], woe(old, X)[:, 1])
    regrouped = new.with_cuts({"grade": [GRADES[:9], GRADES[9:]], "months": []}, X, Y)
    assert regrouped.n_sets.tolist() == [1, 2]
    assert regrouped.woe.sets[1] < 0 < regrouped.woe.sets[2]
    assert old.with_cuts({"months": [10]}).woe is None
    with pytest.raises(ValueError, match="ascending"):
        old.with_cuts({"months": [40, 10]})


def test_a_file_whose_bins_were_edited_has_no_weights_of_evidence():
    text = Partition.from_cuts([[12.25]]).with_woe(MONTHS[:, None], Y).to_json()
    assert Partition.from_json(json.dumps(json.loads(text), indent=2, sort_keys=True)).woe
    edited = Partition.from_json(text.replace("12.25", "40"))
    assert edited.cuts[0].tolist() == [40]
    with pytest.raises(ValueError, match="dropped when the bins are edited"):
        woe(edited, [[20]])


def test_the_plot_shows_event_rates_and_names_what_it_leaves_out():
    rows = X.assign(same=1)
    bins = OptimalDiscretizer(3, event="bad", special={"months": [-7]}).fit(rows, Y)
    figure, table = bins.plot(rows, Y), bins.summary(rows, Y).loc["months"]
    rates, counts = figure.axes[:2]
    assert figure.get_suptitle() == "Not drawn, with only one bin: same."
    assert rates.get_ylabel().endswith("Rate of bad")
    assert [y for line in rates.lines for y in line.get_ydata()] == table["event rate"].tolist()
    assert sum(bar.get_height() for bar in counts.patches) == N
