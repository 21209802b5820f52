"""A ranked method is a pipeline, its metric fits the table, and tuning sees no test row."""

import pickle

import numpy as np
import pandas as pd
import pytest
import yaml
from project import SMOKE, nested, own_table, run_here
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from softcut import EqualWidthDiscretizer, FCMFuzzifier
from softcut.evaluation.files import RunError
from softcut.study.comparison import Comparison

SMALL = {"estimators": yaml.safe_load(SMOKE.read_bytes())["estimators"]}
SMALL["estimators"]["gradient_boosting"] = {"params": {"max_iter": 5}}
SMALL["estimators"]["reference_forest"] = {"params": {"n_estimators": 5}}
SMALL |= nested("studies.benchmark.params", {"svm": {"C": 1}, "logistic": {"C": 1}})


def folds(n):
    return nested("plans.cv3x5.params", {"n_splits": n, "n_repeats": 1})


def ranked(*methods, **tune):
    return {"methods": list(methods), "tune": tune}


def awkward(rows=120):
    """With groups, gaps, unequal classes, and a category that only one row has."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, 3)).round(3), columns=[*"abc"])
    frame["amount"] = 1000 * (frame["a"] + 0.4 * rng.normal(size=rows)).round(3)
    frame.loc[::9, "b"] = np.nan
    frame["kind"] = ["odd", *rng.choice(["red", "blue", None], rows - 1)]
    frame["grade"], frame["patient_id"] = rng.integers(8, 12, rows), np.arange(rows) // 2
    return frame.assign(y=np.where(frame["amount"] > 600, "bad", "good"))


def assert_rebuilt(folder):
    """From the file as pandas reads it, too."""
    found, read = Comparison(folder), pd.read_csv(folder / "mine.csv")
    for method in found.methods:
        pipeline = pickle.loads(pickle.dumps(clone(found.estimator(method))))
        scores = cross_val_score(pipeline, read, read["y"], cv=found.folds, scoring=found.scorer)
        assert scores == pytest.approx(found.scores(method), rel=1e-12), method
    return found


def test_every_method_is_rebuilt_with_its_score(tmp_path):
    changes = own_table(tmp_path, awkward(), ranked("all"), drop=["amount"], nominal=["grade"])
    results = run_here(tmp_path, changes, SMALL, folds(2))
    assert [trial["failure"] for trial in results.trials if trial["failure"]] == []
    found = assert_rebuilt(tmp_path)
    assert len(found.methods) > 40
    for method in "fcm_neighbours+selector+svm", "mdlp+forest":
        pipeline = found.estimator(method)
        scores = cross_val_score(pipeline, found.X, found.y, cv=found.folds, scoring="roc_auc")
        assert scores == pytest.approx(results.values("mine", method, "test_roc_auc"))
        fitted = pickle.loads(pickle.dumps(pipeline.fit(found.X, found.y)))
        assert set(fitted.predict(found.X.iloc[:, ::-1])) == {"bad", "good"}
    with pytest.raises(RunError, match="Did you mean 'mdlp\\+svm'"):
        found.estimator("mdlp+svn")


def test_a_quantity_is_ranked_without_the_stages_that_need_classes(tmp_path):
    frame = awkward().drop(columns="y").rename(columns={"amount": "y"})
    results = run_here(
        tmp_path, own_table(tmp_path, frame, ranked("all"), regression=True), SMALL, folds(2)
    )
    assert [trial["failure"] for trial in results.trials if trial["failure"]] == []
    assert {"MDLP", "BAGOFP", "Fuzzy forest (ours)"} < set(results.datasets["mine"]["left_out"])
    assert "Left out, since they need classes" in results.datasets["mine"]["notes"][-1]
    assert results.mean("mine", "svm", "test_r2") > 0.5
    assert (results.differences("mine", "fcm_neighbours+svm", "constant") > 0).all()
    assert {"optimal+tree", "gradient_boosting", "fuzzy_rules", "scorecard"} < set(
        assert_rebuilt(tmp_path).methods
    )


def test_each_model_gets_the_encoding_of_the_obvious_pipeline(tmp_path):
    X, y = load_wine(return_X_y=True, as_frame=True)
    study = ranked("equal_width|fcm_neighbours + svm|naive_bayes")
    study |= {"metric": "accuracy", "params": {"svm": {"C": 1}}}
    run_here(tmp_path, own_table(tmp_path, X.assign(y=y), study), folds(3))
    found = Comparison(tmp_path)
    fuzzy = make_pipeline(FCMFuzzifier(), SVC())
    assert (
        cross_val_score(fuzzy, X, y, cv=found.folds) == found.scores("fcm_neighbours+svm")
    ).all()
    counted = cross_val_score(
        make_pipeline(EqualWidthDiscretizer(), CategoricalNB()), X, y, cv=found.folds
    )
    assert found.scores("equal_width+naive_bayes").mean() == pytest.approx(counted.mean(), abs=0.01)
    assert counted.mean() > 0.9


def test_common_models_work_after_any_partition(tmp_path):
    study = ranked("none|mdlp|fcm_neighbours + naive_bayes|knn|logistic")
    changes = own_table(tmp_path, awkward(), study | {"metric": "auc"}, drop=["amount"])
    run_here(tmp_path, changes, folds(2))
    found = assert_rebuilt(tmp_path)
    assert sum(found.scores(method).mean() > 0.65 for method in found.methods) == 9


def loans(rows, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 3)).round(4), columns=[*"abc"])
    return X.assign(
        y=np.where(rng.random(rows) < 1 / (1 + np.exp(4.2 - 1.3 * X["a"])), "bad", "good")
    )


def test_a_rare_class_is_found_and_a_metric_refits_only_to_change_decisions(tmp_path):
    changes = own_table(
        tmp_path,
        loans(1200, 0),
        ranked("svm", "logistic") | {"params": {"svm": {"C": 1}, "logistic": {"C": 10}}},
    )

    def refits(metric):
        before = set(tmp_path.glob("results/cache/*/*/*.gz"))
        results = run_here(tmp_path, changes, folds(3), nested("studies.benchmark.metric", metric))
        return results, len(set(tmp_path.glob("results/cache/*/*/*.gz")) - before)

    assert refits(None)[0].metric("mine").name == "balanced_accuracy"
    found, new = Comparison(tmp_path), loans(4000, 1)
    assert found.scores("constant").tolist() == [0.5] * 3
    assert set(found.estimator("constant").fit(found.X, found.y).predict(new)) == {"good"}
    for method in "svm", "logistic":
        fitted = found.estimator(method).fit(found.X, found.y)
        assert balanced_accuracy_score(new["y"], fitted.predict(new)) > 0.65
    assert fitted.predict_proba(new)[:, 0].mean() == pytest.approx(
        np.mean(new["y"] == "bad"), abs=0.015
    )

    results, count = refits("log_loss")
    assert count == 0
    assert results.differences("mine", "logistic", "constant").mean() > 0
    assert "no probabilities" in results.trials[0]["failure"]
    results, count = refits("average_precision")
    assert count == 0
    assert results.mean("mine", "svm", "test_average_precision") > 0.05
    assert_rebuilt(tmp_path)
    results, count = refits("accuracy")
    assert count == 3
    assert results.mean("mine", "svm", "test_balanced_accuracy") == 0.5


def test_tuning_finds_the_setting_of_any_stage_and_is_rebuilt(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((150, 2)).round(4), columns=[*"ab"])
    frame["y"] = np.where(frame["a"] // 0.25 % 2, "odd", "even")
    tune = {"equal_width": {"n_bins": [2, 4]}, "tree": {"max_depth": [1, None]}}
    study = ranked("equal_width+tree", **tune)
    trial = run_here(tmp_path, own_table(tmp_path, frame, study), folds(2)).trials[0]
    assert trial["method"] == "equal_width+tree"
    assert trial["tuned"]["equal_width.n_bins"] == [2, 4]
    assert [(c["equal_width.n_bins"], c["tree.max_depth"]) for c in trial["chosen"]] == [
        (4, None)
    ] * 2
    assert_rebuilt(tmp_path)


def test_tuning_on_shuffled_labels_stays_at_chance(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(80, 300)).round(3)).add_prefix("x")
    frame["y"] = np.where(rng.permutation(80) % 2, "ill", "well")
    tune = {"best_three": {"k": [5, 20]}, "svm": {"C": [0.1, 10]}}
    study = ranked("best_three+svm", **tune)
    run_here(
        tmp_path, own_table(tmp_path, frame, study), {"estimators": SMALL["estimators"]}, folds(3)
    )
    found = Comparison(tmp_path)
    assert 0.35 < found.scores("best_three+svm").mean() < 0.65
    # The check can fail: the same search scores far higher on rows that it has seen.
    assert found.estimator("best_three+svm").fit(found.X, found.y).score(found.X, found.y) > 0.7
