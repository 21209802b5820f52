"""Groups of categories, bins for missing values, and weight of evidence."""

import json

import numpy as np
import pandas as pd
import pytest
from reference import by_column, messy_partition, messy_table
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags

import softcut
from softcut import MDLPDiscretizer, OptimalDiscretizer, Partition, PartitionTransformer
from softcut.partition import _counts

NAN = np.nan
TABLE = pd.DataFrame({"age": [10, 40, None, 10], "town": ["c", "b", None, "new"]})
PARTITION = Partition.from_cuts(
    [[18], []], names=TABLE.columns, categories=[None, ["b", ["a", "c"]]], missing_bins=["town"]
)
BINS = ["age_up_to_18", "age_over_18", "town_b", "town_a_or_c", "town_missing"]
ONEHOT = [[1, 0, 0, 1, 0], [0, 1, 1, 0, 0], [0, 0, 0, 0, 1], [1, 0, 0, 0, 0]]
LABELS = [["(-inf, 18]", "{a, c}"], ["(18, inf)", "b"], [NAN, "missing"], ["(-inf, 18]", NAN]]


@pytest.mark.parametrize(
    ("encode", "names", "rows"),
    [
        ("ordinal", ["age", "town"], [[0, 1], [1, 0], [NAN, 2], [0, NAN]]),
        ("labels", ["age", "town"], LABELS),
        ("onehot", BINS, ONEHOT),
        ("memberships", BINS, ONEHOT),
    ],
)
def test_each_encoding_of_groups_and_a_missing_bin(encode, names, rows):
    found = PartitionTransformer(PARTITION, encode).set_output(transform="pandas").transform(TABLE)
    pd.testing.assert_frame_equal(found, pd.DataFrame(rows, columns=names), check_dtype=False)


def test_only_groups_and_missing_bins_need_format_version_2():
    grouped = Partition([None], categories=[[["a", "b"], ["c", "d"]]])
    for partition in grouped, Partition([None], missing_bins=[0]), PARTITION:
        assert partition.to_dict()["version"] == 2
        assert Partition.from_json(partition.to_json()) == partition
    assert PARTITION.select(["age"]).to_dict()["version"] == 1
    assert PARTITION.select(["town"]).groups(0) == [("b",), ("a", "c")]
    assert PARTITION.select(["town"]).missing_bins == (0,)
    assert Partition([None], missing_bins=[0]) != Partition([None])
    for categories, message in ([["a"], []], "empty group"), ([["a", "b"], "a"], "twice"):
        with pytest.raises(ValueError, match=message):
            Partition([None], categories=[categories])


def test_the_summary_and_the_plot_show_groups_and_the_missing_bin():
    assert PARTITION.summary().loc["town", "label"].tolist() == ["b", "{a, c}", "missing"]
    means = PARTITION.summary(TABLE, [0.5, 1.5, 2.5, 3.5], [1, 1, 1, 2])["mean"]
    assert means.tolist() == [2.5, 1.5, 2.5, 1.5, 0.5, 2.5, 3.5]
    figure = PARTITION.plot(TABLE, [0.5, 1.5, 2.5, 3.5])
    assert [label.get_text() for label in figure.axes[2].get_xticklabels()] == [
        "b",
        "{a, c}",
        "missing",
        "unseen category",
    ]
    assert [bar.get_height() for bar in figure.axes[3].patches] == [1, 1, 1, 1]


@pytest.mark.parametrize("encode", ["onehot", "memberships", "woe"])
@pytest.mark.parametrize("method", [MDLPDiscretizer, OptimalDiscretizer])
def test_logistic_regression_takes_missing_values_at_fit_or_only_later(method, encode):
    X, y = messy_table(0, n_rows=300)
    for rows in X.index, X.dropna().index:
        model = make_pipeline(method(encode=encode), LogisticRegression())
        assert model.fit(X.loc[rows], y[rows] > 0).score(X.replace("red", "pink"), y > 0) > 0.7


@pytest.mark.parametrize("method", [MDLPDiscretizer, OptimalDiscretizer])
def test_woe_is_the_log_ratio_of_the_shares_on_the_training_rows(method, tmp_path):
    X = pd.DataFrame({"x": np.repeat([1, 2, NAN], 100), "kind": np.repeat(["a", "b", None], 100)})
    events = np.array([10, 80, 30])
    y = np.where((np.arange(100) < events[:, None]).ravel(), "yes", "no")
    woe = np.log(events / 120 / ((100 - events) / 180))
    iv = woe * (events / 120 - (100 - events) / 180)

    fitted = method().fit(X, y).set_params(encode="woe")
    fitted.partition_.save(tmp_path / "bins.json")
    new = pd.DataFrame({"x": [-5, 9, NAN, 1], "kind": ["a", "b", None, "new"]})
    learned = fitted.transform(new)[:3, 0]
    # A hundred rows keep nearly all of their weight.
    assert ((learned / woe > 0.95) & (learned / woe < 1)).all()
    woe, iv = learned, iv * learned / woe
    for each in fitted, PartitionTransformer.load(tmp_path / "bins.json", "woe"):
        np.testing.assert_allclose(each.transform(new).T, [[*woe, woe[0]], [*woe, 0]])
        np.testing.assert_allclose(each.summary()["iv"], iv.sum())
    summary = fitted.summary(X, y).loc["x"]
    assert summary.index.tolist() == [0, 1, -1]
    expected = np.column_stack([[100] * 3, 100 - events, events, events / 100, woe, iv])
    np.testing.assert_allclose(summary.loc[:, "rows":"iv"], expected)
    alone = PartitionTransformer(fitted.partition_.select(["kind"]), "woe")
    np.testing.assert_allclose(alone.transform(new[["kind"]])[:, 0], [*woe, 0])


def test_a_pure_bin_has_a_finite_woe_of_the_right_sign_and_an_empty_one_has_none():
    x = np.repeat([0, 1, 2, 3], [3, 500, 490, 2])
    y = np.arange(len(x)) >= len(x) - 10
    partition = Partition.from_cuts([[0, 1, 2, 3]])
    woe = partition.with_woe(x[:, None], y).woe
    assert -3 < woe.sets[1] == woe.sets[0] < 0 < woe.sets[2] < woe.sets[3] < 7
    assert woe.sets[4] == woe.missing[0] == 0
    np.testing.assert_allclose(partition.with_woe(x[:, None], y, 1e-3).woe.sets, woe.sets)


def test_fuzzy_woe_is_the_mean_by_membership_in_blocks_of_any_size(monkeypatch):
    monkeypatch.setattr(_counts, "_BLOCK_CELLS", 1)
    X, y = messy_table(0, imprecise=True)
    partition = messy_partition().with_woe(X, y > 0)
    found, summary = (
        PartitionTransformer(partition, "woe").transform(X),
        partition.summary(X, y > 0),
    )
    for name, column, degrees in zip(X, found.T, by_column(partition, X), strict=True):
        woe = summary.loc[name, "woe"]
        expected = np.nan_to_num(degrees @ woe.drop(-1).to_numpy(), nan=woe[-1])
        np.testing.assert_allclose(column, expected)


def test_woe_without_two_classes_says_why():
    X, y = messy_table(0)
    for method, target, message in [
        (MDLPDiscretizer, y, "two classes, and y has 3"),
        (OptimalDiscretizer, y, "two classes, and y has 3"),
        (OptimalDiscretizer, y + 0.5, "y is a quantity"),
        (softcut.FCMFuzzifier, y > 0, "needs a supervised partitioner"),
    ]:
        with pytest.raises(ValueError, match=message):
            method(encode="woe").fit(X, target)
    with pytest.raises(ValueError, match="no weight of evidence"):
        MDLPDiscretizer().fit(X, y).set_params(encode="woe").transform(X)


def test_stored_woe_must_fit_the_sets():
    document = json.loads(PARTITION.with_woe(TABLE, [0, 1, 0, 1]).to_json())
    with pytest.raises(ValueError, match="needs an event"):
        Partition.from_dict(document | {"woe": []})
    del document["columns"][0]["sets"]
    assert Partition.from_dict(document).woe is None
    del document["woe"]["learned_for"]  # as in older files
    with pytest.raises(ValueError, match="If the sets have changed"):
        Partition.from_dict(document)


@pytest.mark.parametrize("encode", ["onehot", "memberships"])
def test_names_are_distinct_and_free_of_what_xgboost_and_lightgbm_refuse(encode):
    odd = ["<=50K", "<5", "[0, 10)", "(0, 10]", '{"a": 1}', "New York", "New_York", "missing"]
    partition = Partition.from_cuts(
        [[-1.5, 6.85], [], []],
        names=["size[cm]", "whole", "c"],
        categories=[None, None, odd],
        missing_bins=["c"],
    )
    assert PartitionTransformer(partition, encode).get_feature_names_out().tolist() == [
        *("size(cm)_up_to_-1.5", "size(cm)_-1.5_to_6.85", "size(cm)_over_6.85", "whole_known"),
        *("c_up to 50K", "c_under 5", "c_(0; 10)", "c_(0; 10) (2)", "c_('a'. 1)"),
        *("c_New York", "c_New_York (2)", "c_missing", "c_missing (2)"),
    ]


@pytest.mark.parametrize(
    "name",
    [
        name
        for name in softcut.__all__
        if name.endswith("Discretizer") and get_tags(getattr(softcut, name)()).target_tags.required
    ],
)
def test_a_missing_category_carries_signal_as_a_missing_number_does(name):
    rng = np.random.default_rng(0)
    y = rng.random(120) < 0.4
    for known in "Y", 1.0:
        X = pd.DataFrame({"flag": [known if event else None for event in y], "x": rng.random(120)})
        fitted = getattr(softcut, name)().fit(X, y)
        for encode in "ordinal", "labels", "onehot", "memberships", "woe":
            first = fitted.set_params(encode=encode).transform(X)[:, 0].astype(str)
            np.testing.assert_array_equal(first == first[y.argmax()], y)


@pytest.mark.parametrize("encode", ["onehot", "memberships"])
def test_missing_values_that_tell_the_class_get_a_column(encode):
    rng = np.random.default_rng(0)
    y = np.arange(600) % 3
    X = pd.DataFrame({"town": rng.integers(200, size=600).astype(str), "x": rng.random(600)})
    X = ("town " + X[["town"]]).assign(x=X["x"], other=X["x"].mask(rng.random(600) < 0.3))
    X.loc[y == 0, "town"], X.loc[y == 1, "x"] = None, NAN
    found = MDLPDiscretizer(encode=encode).set_output(transform="pandas").fit_transform(X, y)
    assert found.filter(like="missing").to_dict("list") == {
        "town_missing": (y == 0).tolist(),
        "x_missing": (y == 1).tolist(),
    }
    assert MDLPDiscretizer().fit(X, y).partition_.missing_bins == ()
