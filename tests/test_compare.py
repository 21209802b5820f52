"""`softcut.compare`, and the `Comparison` that it gives."""

import gc
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from project import without_workers
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    PredefinedSplit,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

import softcut
from softcut.cli.main import main

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(120, 3)).round(3), columns=["dose", "<b>", "c"])
X["town"] = rng.choice(["Ely", "Ayr"], 120)
Y = (X["dose"] + rng.normal(0, 0.5, 120) > 0).astype(int)


def compare(*arguments, **options):
    with without_workers():
        return softcut.compare(*arguments, **{"cv": 3, "n_jobs": 1} | options)


def test_the_default_ranks_19_methods_and_shows_as_a_table():
    found = compare(X, Y)
    assert (len(found.ranking), found.failures) == (19, {})
    assert found.winner == found.ranking.index[0] != "constant"
    means = {method: found.scores(method).mean() for method in found.methods}
    assert found.ranking["score"].to_dict() == pytest.approx(means)
    assert found.ranking["score"].is_monotonic_decreasing
    assert found.ranking.eval("low <= score <= high").all()
    page = found._repr_html_()
    assert page.count("<tr") == 21
    assert f"The winner is {found.winner}" in page
    assert "mdlp+svm" in repr(found)


def test_noise_has_no_winner_and_an_array_needs_no_names():
    found = compare(values := X.iloc[:, 1:3].to_numpy(), Y, ["knn", "tree"])
    assert (found.winner, found.ranking["beats_baseline"].any()) == (None, False)
    assert set(found.estimator("tree").fit(values, Y).predict(values)) == {0, 1}


def test_own_estimators_score_as_in_scikit_learn_and_repeat():
    by_name = make_column_transformer((FunctionTransformer(lambda x: x), ["dose"]))
    given = {
        "my <model>": make_pipeline(by_name, LogisticRegression()),
        "forest": RandomForestClassifier(5, class_weight={0: 1, 1: 2}),
    }
    found, again = (compare(X, Y, given, cv=KFold(4), metric="accuracy") for _ in range(2))
    expected = cross_val_score(given["my <model>"], X, Y, cv=KFold(4))
    assert found.scores("my <model>").tolist() == expected.tolist()
    assert found.scores("forest").tolist() == again.scores("forest").tolist()
    rebuilt = cross_val_score(found.estimator("forest"), X, Y, cv=found.folds)
    assert rebuilt.tolist() == found.scores("forest").tolist()
    assert given["forest"].random_state is None
    assert "my &lt;model&gt;" in found._repr_html_()


def test_groups_and_given_splits_are_respected():
    groups = np.arange(120) // 4
    for cv in 3, KFold(3, shuffle=True), GroupKFold(3), GroupKFold(3).split(X, Y, groups):
        found = compare(X, Y, ["knn"], groups=groups, cv=cv)
        assert [{*groups[train]} & {*groups[test]} for train, test in found.folds] == [set()] * 3
    with pytest.raises(ValueError, match="on both sides of a split"):
        compare(X, Y, ["knn"], groups=groups, cv=KFold(3, shuffle=True).split(X))
    found = compare(X, Y, ["knn"], times=np.arange(120))
    assert all(train.max() < test.min() for train, test in found.folds)


def test_numbered_classes_are_weighed_for_kappa():
    found = compare(
        X, (X["dose"] + rng.normal(0, 0.5, 120) > 0.8).astype(int), ["svm"], metric="kappa"
    )
    assert found.ranking["score"]["svm"] > 0.4


def test_a_quantity_is_ranked_by_its_error():
    found = compare(X, 10 * X["dose"] + rng.normal(0, 4, 120), {"ridge": Ridge(0.01)})
    assert (found.metric.name, found.winner) == ("rmse", "ridge")
    assert found.ranking["score"]["ridge"] == pytest.approx(4, abs=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["mdlp+svn"]}, "Did you mean 'svm'"),
        ({"methods": []}, "at least one"),
        ({"methods": [Ridge()]}, "a dict of names"),
        ({"methods": {"a": Ridge()}}, "a is a regressor"),
        ({"methods": {"a": Ridge}}, "an estimator object"),
        ({"methods": {"constant": LogisticRegression()}}, "other than 'constant'"),
        ({"metric": "kapa"}, "^unknown metric 'kapa'. Did you mean 'kappa'"),
        ({"cv": 1}, "n_splits"),
        ({"cv": [([0, 1, 2], [2, 3])]}, "not among them"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        compare(X, Y, **options)


def test_a_column_that_gives_the_target_away_is_named_first():
    with pytest.warns(UserWarning, match="'outcome'"):
        found = compare(X.assign(outcome=np.where(Y, "p", "q")), Y, ["tree"])
    assert repr(found).startswith("Warning: Column 'outcome'")


@pytest.mark.filterwarnings("ignore:A folder holds no pickle")
def test_a_saved_comparison_has_its_report_and_predicts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    numbers = X.drop(columns="town")
    given = {
        "scaled": make_pipeline(
            MinMaxScaler((-1, 1)), GridSearchCV(LogisticRegression(), {"C": [1, 5]})
        )
    }
    given["closure"] = make_pipeline(FunctionTransformer(lambda x: x), LogisticRegression())
    found = compare(numbers, Y, given, metric="accuracy")
    found.save("saved")
    found.save("saved")
    ranking, place = found.ranking, found._folder.root
    del found
    gc.collect()
    assert not place.exists()
    opened = softcut.Comparison("saved")
    pd.testing.assert_frame_equal(opened.ranking, ranking)
    assert "Winner" in (tmp_path / "saved/results/report.html").read_text("utf-8")
    numbers.to_csv("new.csv", index=False)
    assert main(["predict", "saved", "new.csv", "--method", "scaled"]) == 0
    expected = given["scaled"].fit(numbers, Y).predict(numbers)
    assert pd.read_csv("new.predicted.csv")["predicted"].tolist() == expected.tolist()
    with pytest.raises(ValueError, match="an object that a folder cannot hold"):
        opened.estimator("closure")
    with pytest.raises(ValueError, match="holds other files"):
        opened.save(tmp_path)


SCRIPT = """\
import os, sys
import numpy as np, softcut
from sklearn.dummy import DummyClassifier
class Mine(DummyClassifier):
    pass
class Dies(DummyClassifier):
    def fit(self, X, y):
        os._exit(3)
X = np.random.default_rng(0).normal(size=(40, 2))
found = softcut.compare(X, X.sum(axis=1) > 0, {"mine": Mine(), "dies": Dies()}, n_jobs=2)
print(found.methods, found.failures, "snakemake" in sys.modules)
"""


def test_a_script_needs_no_guard_survives_a_crash_and_loads_no_snakemake(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True
    )
    failure = "Dies failed. It ended its process, with status 3."
    assert done.stdout == f"['constant', 'mine'] {{'dies': '{failure}'}} False\n", done.stderr
    assert "Fitting" in done.stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "script.py"]


TYPED = X.assign(
    flag=X["c"] > 0,
    count=np.arange(120) % 7,
    code=pd.Categorical(np.arange(120) % 3 * 5),
    grade=pd.cut(X["dose"], 6, labels=[*"fedcba"]),
)


def test_a_pipeline_gets_the_tables_own_types():
    seen = []
    spy = FunctionTransformer(lambda rows: seen.append(rows) or rows[["dose"]])
    found = compare(TYPED, Y, {"mine": make_pipeline(spy, LogisticRegression())}, times="none")
    assert not found.failures
    found.estimator("mine").fit(TYPED, Y)
    assert {tuple(rows.dtypes) for rows in seen} == {tuple(TYPED.dtypes)}
    pd.testing.assert_frame_equal(seen[-1], TYPED)


def test_a_comparisons_models_keep_an_order_and_take_the_table_that_was_compared():
    found = compare(TYPED, Y, ["scorecard"], times="none")
    assert found.X["grade"].dtype == TYPED["grade"].dtype
    model, pipeline = found.readable_model("scorecard"), found.estimator("scorecard")
    assert model.columns_.categories[-1] == tuple("fedcba")
    padded = TYPED.assign(town=TYPED["town"].str.ljust(8))
    expected = pipeline.fit(found.X, found.y).predict(padded)
    assert model.predict(TYPED).tolist() == expected.tolist()


def test_save_names_the_methods_that_it_cannot_hold(tmp_path, monkeypatch):
    framed = make_pipeline(MinMaxScaler(), LogisticRegression()).set_output(transform="pandas")
    found = compare(X[["dose"]], Y, {"framed": framed, "plain": LogisticRegression()})
    monkeypatch.setattr(found, "_draw", bool)
    with pytest.warns(UserWarning, match=r"only the scores of 'framed'\."):
        found.save(tmp_path / "saved")


def test_predefined_folds_count_the_rows_that_have_no_target():
    y = Y.map({0: "no", 1: "yes"}).mask(X.index < 6)
    found = compare(X, y, ["logistic"], cv=PredefinedSplit(np.arange(120) % 3))
    assert found.folds[0][1].tolist() == list(range(0, 114, 3))
