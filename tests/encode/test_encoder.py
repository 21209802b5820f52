"""`SoftEncoder`: what its outputs are, and that they help a learner and do not mislead it."""

import numpy as np
import pandas as pd
import pytest
from reference import messy_table
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from softcut import Partition, SoftEncoder
from softcut.encode import _blocks, _encoder
from softcut.encode._trees import split_credits

LEARNERS = [KNeighborsClassifier(), LogisticRegression(), SVC()]


def normal(n_rows, n_columns, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(n_rows, n_columns))).add_prefix("x"), rng


def encoded(X, y, **settings):
    return SoftEncoder(**settings).set_output(transform="pandas").fit_transform(X, y)


def gains(X, y, n_train):
    """Each learner's accuracy on the later rows, less that after standard scaling."""
    nominal = OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_include="category")
    standard = make_column_transformer(nominal, remainder=StandardScaler(), sparse_threshold=0)
    both = [each.fit(X[:n_train], y[:n_train]).transform(X) for each in (SoftEncoder(), standard)]
    scores = [
        [model.fit(Z[:n_train], y[:n_train]).score(Z[n_train:], y[n_train:]) for model in LEARNERS]
        for Z in both
    ]
    return np.subtract(*scores)


def test_a_stump_is_credited_with_its_fall_in_the_sum_of_squares_less_chance():
    rng = np.random.default_rng(0)
    targets, weights, flag = rng.normal(size=(40, 3)), rng.uniform(1, 3, 40), np.arange(40) % 2 == 0

    def squares(rows):
        centred = targets[rows] - np.average(targets[rows], 0, weights[rows])
        return (centred**2).sum(axis=1) @ weights[rows]

    whole = squares(slice(None))
    expected = whole - squares(flag) - squares(~flag) - 2 * whole / weights.sum()
    # The one possible split is of numbers, of known from missing ones, and of categories.
    for cells, is_numeric in (
        (flag * 1.0, True),
        (np.where(flag, 1, np.inf), True),
        (flag - 1.0, False),
    ):
        given = cells[None], np.array([is_numeric]), np.zeros(1, np.int64), targets, weights
        assert split_credits(*given, 10, 5, 0).sum() == pytest.approx(expected)


def test_the_outputs_are_centred_and_each_column_has_its_weight_of_the_variance():
    X, y = messy_table(0)
    fitted = SoftEncoder(add_scores=False).set_output(transform="pandas").fit(X, y)
    Z = fitted.transform(X)
    np.testing.assert_allclose(Z.mean(), 0, atol=1e-12)
    variances = Z.var(ddof=0).groupby(lambda name: name.split("_")[0]).sum()[X.columns]
    np.testing.assert_allclose(variances, _encoder.TOTAL_VARIANCE * fitted.feature_importances_)
    assert encoded(X, y).var(ddof=0).sum() == pytest.approx(_encoder.TOTAL_VARIANCE)


def test_a_ramp_is_the_membership_in_the_sets_above_a_cut_and_they_crowd_at_a_step():
    X, _ = normal(500, 1)
    fitted = SoftEncoder().fit(X, X["x0"] > 1)
    assert Partition.from_json(fitted.partition_.to_json()) == fitted.partition_
    above = 1 - fitted.partition_.memberships(X).cumsum(axis=1)[:, :-1]
    ramps = fitted.transform(X)[:, 1:-1]
    np.testing.assert_allclose((ramps - ramps.min(0)) / np.ptp(ramps, 0), above, atol=1e-9)
    (cuts,) = fitted.partition_.cuts
    assert len(cuts) == 6
    assert np.sum(abs(cuts - 1) < 0.6) >= 3


def test_columns_that_act_together_get_weight_and_help_the_learners_that_can_use_them():
    X, _ = normal(1000, 10)
    y = (X["x0"] > 0) ^ (X["x1"] > 0)
    assert SoftEncoder().fit(X, y).feature_importances_[:2].sum() > 0.6
    assert gains(X, y, 400)[[0, 2]].min() > 0.1


@pytest.mark.parametrize("has_signal", [True, False])
def test_noise_of_many_categories_and_shuffled_labels_do_no_harm(has_signal):
    found = []
    for seed in range(4):
        X, rng = normal(900, 5 if has_signal else 60, seed)
        X = X.assign(**{f"c{n}": pd.Categorical(rng.integers(n, size=900)) for n in (50, 120)})
        found.append(gains(X, has_signal * (X["x0"] + X["x1"]) + rng.logistic(size=900) > 0.8, 200))
    assert np.mean(found, axis=0).min() > -0.015


def test_scores_that_do_not_hold_on_other_rows_are_silenced():
    sizes = []
    for seed in range(5):
        X, rng = normal(100, 60, seed)
        sizes.append(encoded(X, rng.random(100) < 0.4)["score_True"].var())
    assert np.median(sizes) == 0
    assert encoded(X, X["x0"] > 0)["score_True"].var() > 1


def test_a_quantity_is_learned_in_any_unit():
    X, rng = normal(600, 4)
    y = np.sin(2 * X["x0"]) + (X["x1"] > 1) + 0.1 * rng.normal(size=600)
    assert make_pipeline(SoftEncoder(), Ridge()).fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.9
    np.testing.assert_allclose(encoded(X, 1e9 * y + 1e12), encoded(X, y), atol=0.05)


def test_missing_wild_and_unseen_values():
    X, rng = normal(300, 2)
    y = X["x0"] > 0
    X = X.assign(flag=np.where(y, "Y", None), town=rng.choice(["a", "b"], 300), same=1.0)
    X.loc[:1, "x0"] = [-1e9, 1e9]
    fitted = SoftEncoder().set_output(transform="pandas").fit(X, y)
    Z = fitted.transform(X)
    assert np.corrcoef(Z["x0"][2:], X["x0"][2:])[0, 1] > 0.999
    assert Z["x0"].abs().max() < 4 * Z["x0"].std()
    assert np.corrcoef(Z["flag_missing"], y)[0, 1] == pytest.approx(-1)
    assert fitted.feature_importances_[-1] == 0
    new = fitted.transform(X[:1].assign(x1=np.nan, town="elsewhere"))
    assert not new.filter(regex="^(x1|town|same)").to_numpy().any()


def test_whole_weights_are_repeated_rows_and_others_are_relative():
    X, y = messy_table(1)
    counts = np.random.default_rng(0).integers(4, size=len(X))
    rows = np.arange(len(X)).repeat(counts)
    repeated = SoftEncoder().fit(X.iloc[rows], np.asarray(y)[rows]).transform(X)
    np.testing.assert_allclose(SoftEncoder().fit(X, y, counts).transform(X), repeated)
    light, heavy = (SoftEncoder().fit(X, y, np.full(len(X), w)).transform(X) for w in (0.3, 99.5))
    np.testing.assert_allclose(light, heavy)


def test_counted_rows_are_believed():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 2, [0] * 4 + [1] * 4
    fitted = SoftEncoder().fit(X, y, [90, 90, 10, 10, 10, 10, 90, 90])
    assert fitted.feature_importances_[0] > 0.7
    assert fitted.transform(X)[:, -1].std() > 0.5


def test_wide_tables_many_categories_and_many_classes_keep_a_modest_width():
    X, rng = normal(60, 700)
    names = encoded(X, X["x0"] > 0).columns
    assert 700 < len(names) <= 700 + _blocks.ROOM
    assert names.str.startswith("x0_rising").sum() == 6
    codes = np.arange(6000) % 1000
    y = rng.random(1000)[codes] < 0.5
    Z = encoded(pd.DataFrame({"code": pd.Categorical(codes)}), y)
    assert Z.shape[1] == _blocks.ROOM + 1
    assert LogisticRegression().fit(Z, y).score(Z, y) == 1
    scores = encoded(codes[:400, None] % 40, codes[:400] % 40).filter(like="score_")
    assert list(scores)[-2:] == ["score_29", "score_other"]


def test_a_column_that_varies_only_outside_the_rows_of_the_trees_is_kept(monkeypatch):
    monkeypatch.setattr(_encoder, "MOST_ROWS", 20)
    X = np.column_stack([np.arange(200), np.eye(200)[:, :5]])
    assert SoftEncoder().fit(X, X[:, 0] > 99).feature_importances_.all()


def test_names_are_distinct_and_hold_nothing_that_boosting_libraries_refuse():
    X = pd.DataFrame({"a[0]": np.arange(60.0), "score": ["<5", '"x", y', "True"] * 20})
    names = encoded(X, X["a[0]"] > 30).columns
    assert names.is_unique
    assert not names.str.contains(r'[\[\]{}<,:"]').any()


def test_the_plot_shows_the_heaviest_columns_first():
    X, y = messy_table(0)
    fitted = SoftEncoder().fit(X.assign(same=1), y)
    labels = [axes.get_yticklabels()[0].get_text() for axes in fitted.plot().axes[::2]]
    assert labels == list(fitted.feature_names_in_[np.argsort(-fitted.feature_importances_)])
    assert len(fitted.plot("colour").axes) == 2
