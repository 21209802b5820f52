"""Encoders as a stage of a method, and the experiment on softness."""

import numpy as np
import pandas as pd
import pytest
from project import config, nested, own_table, run_here
from sklearn.metrics import brier_score_loss
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from softcut import Comparison, SoftEncoder
from softcut.evaluation.standings import Standings
from softcut.report.ranking.softness import leads_over_crisp, softness
from softcut.study.config.checks import load_config
from softcut.study.config.errors import ConfigError
from softcut.study.softness import SHAPES, distances_from_cuts

ONE_REPEAT = nested("plans.cv3x5.params", {"n_splits": 3, "n_repeats": 1})


def table(n_rows=150):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, 3)) * [1, 1, 50], columns=[*"abc"])
    return X, np.where(X["a"] + X["b"] + 0.3 * rng.normal(size=n_rows) > 0, "yes", "no")


def test_an_encoder_scores_as_in_a_pipeline_of_its_own(tmp_path):
    X, y = table()
    methods = {"methods": ["soft|standard + knn|logistic", "f_test+soft+knn"]}
    fixed = nested("estimators.soft.params.random_state", 1)
    results = run_here(tmp_path, own_table(tmp_path, X.assign(y=y), methods), ONE_REPEAT, fixed)
    found = Comparison(tmp_path)
    assert not found.failures
    for name, encoder in ("soft", SoftEncoder(random_state=1)), ("standard", StandardScaler()):
        own = make_pipeline(encoder, KNeighborsClassifier())
        expected = [
            brier_score_loss(
                y[test] == "yes", own.fit(X.iloc[train], y[train]).predict_proba(X.iloc[test])[:, 1]
            )
            for train, test in found.folds
        ]
        np.testing.assert_allclose(
            results.values("mine", f"{name}+knn", "test_brier") / 2, expected
        )
        again = found.estimator(f"{name}+knn").fit(X, y).predict_proba(X)
        np.testing.assert_allclose(again, own.fit(X, y).predict_proba(X))
    assert results.mean("mine", "soft+knn", "encoder_seconds") > 0


def test_encoders_take_categories_gaps_and_a_quantity_and_can_be_tuned(tmp_path):
    X, _ = table()
    frame = X.assign(y=X["a"] * 3 + 0.5, kind=[*"pq", None] * 50, b=X["b"].mask(X.index % 9 == 0))
    study = {"methods": ["soft|ramps|splines + logistic"], "tune": {"soft": {"n_ramps": [0, 3]}}}
    results = run_here(tmp_path, own_table(tmp_path, frame, study, regression=True), ONE_REPEAT)
    for name in "soft", "ramps", "splines":
        assert results.mean("mine", f"{name}+logistic", "test_r2") > 0.9
    assert results.trials[0]["chosen"][0].keys() == {"soft.n_ramps"}


@pytest.mark.parametrize(
    "method", ["mdlp+soft+svm", "soft+selector+svm", "soft+naive_bayes", "soft+scorecard"]
)
def test_an_encoder_in_the_wrong_place_is_refused(method):
    with pytest.raises(ConfigError, match="encoder"):
        load_config(config(nested("studies.benchmark.methods", [method])))


def test_the_three_shapes_cross_one_half_at_the_same_cuts():
    train = np.exp(np.random.default_rng(0).normal(size=(201, 1)))
    distances = distances_from_cuts(train, train, 4)
    above = train > np.quantile(train, [0.2, 0.4, 0.6, 0.8]) + 1e-12
    spreads = []
    for degree in SHAPES.values():
        np.testing.assert_array_equal(degree(distances - 1e-9) > 0.5, above)
        spreads.append(np.mean(degree(distances) % 1 > 0))
    assert spreads == pytest.approx([0, 0.2, 0.4], abs=0.01)


def test_the_experiment_is_drawn_and_not_ranked(tmp_path):
    X, y = table()
    (probe,) = config()["estimators"]["softness"]["probes"]
    probe["params"] |= {"rows": [90, 20], "values": [0, 3], "labels": [0, 1]}
    probe["params"]["learners"] = probe["params"]["learners"][:2]
    changes = own_table(tmp_path, X.assign(y=y), {"methods": ["knn", "softness"]})
    results = run_here(tmp_path, changes, ONE_REPEAT, nested("estimators.softness.probes", [probe]))
    assert Standings(results).methods == ["knn", "constant"]

    def accuracy(handicap, shape="fuzzy"):
        return results.mean("mine", "softness", f"softness:{handicap}:SVM:{shape}")

    assert accuracy("rows:90") == accuracy("values:0") == accuracy("labels:0") > 0.85
    assert max(accuracy("values:3"), accuracy("labels:1")) < 0.7
    lead = leads_over_crisp(results).loc["mine", ("rows", "20", "SVM", "fuzzy")]
    assert lead == pytest.approx(100 * (accuracy("rows:20") - accuracy("rows:20", "crisp")))
    assert len(softness(results).axes) == 2 * 3
