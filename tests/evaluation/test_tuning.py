"""The training rows choose a model's parameters, after one fit of the steps before it."""

import numpy as np
import pandas as pd
import pytest
from project import config, nested, own_table, run_here
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from softcut.evaluation.metrics import Scorer, metric_named
from softcut.evaluation.splitting.plans import InnerSplits
from softcut.evaluation.steps.modelling import ModelStep, Tuning
from softcut.study.config.checks import ConfigError, load_config
from softcut.study.config.trials import study_trials

VALUES = [0.1, 1, 10, 100, 1000]


def tuned(model, grid, metric, y):
    metric = metric_named(metric)
    tuning = Tuning(
        grid, Scorer.for_table(metric.name, y).merit, InnerSplits(3, 0, metric.regression)
    )
    return ModelStep(model, metric.regression, balance=metric.balance or 0, tuning=tuning)


@pytest.mark.parametrize(
    ("model", "metric", "scoring", "more"),
    [
        (LogisticRegression(), "accuracy", "neg_brier_score", {}),
        (LogisticRegression(), "log_loss", "neg_log_loss", {}),
        (SVC(kernel="linear"), "accuracy", "accuracy", {}),
        (
            SVC(class_weight="balanced"),
            "balanced_accuracy",
            "balanced_accuracy",
            {"gamma": [9, 0.1]},
        ),
    ],
)
def test_it_chooses_as_a_grid_search_does(model, metric, scoring, more):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(minmax_scale(rng.normal(size=(120, 6)))).add_prefix("x")
    y = (X["x0"] - X["x1"] + rng.normal(0, 0.1, 120) > 0.2).to_numpy()
    inner, grid = list(InnerSplits(3, 0, False).split(X, y)), {"C": VALUES, **more}
    search = GridSearchCV(model, grid, scoring=scoring, cv=inner).fit(X.to_numpy(), y)
    step = tuned(model, grid, metric, y).fit(X, y)
    assert search.best_params_ == step.chosen_
    assert VALUES[0] < step.estimator_.C
    assert (step.predict(X) == search.predict(X.to_numpy())).all()


def test_a_subjects_rows_do_not_vouch_for_each_other():
    rng = np.random.default_rng(0)
    groups = np.repeat(range(40), 6)
    X, y = (
        pd.DataFrame(rng.normal(size=(40, 3))[groups]).add_prefix("x"),
        rng.normal(size=40)[groups],
    )
    # An inner fold has too few rows for the last value.
    step = tuned(KNeighborsRegressor(), {"n_neighbors": [1, 60, 200]}, "rmse", y)
    assert step.fit(X, y).estimator_.n_neighbors == 1
    X = X.set_index(pd.Index(groups, name="groups"), append=True)
    assert step.fit(X, y).estimator_.n_neighbors == 60


def test_tuning_only_the_model_shares_the_partition(tmp_path):
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=60).round(3)})
    study = {"methods": ["mdlp + svm|knn"], "tune": {"svm": {"C": ["1e-2", 1]}}}
    results = run_here(tmp_path, own_table(tmp_path, frame.assign(y=frame["x"] > 0), study))
    assert results.trials[0]["tuned"] == {"svm.C": [0.01, 1]}
    assert len(list(tmp_path.glob("results/cache/*/*/MDLP*.gz"))) == 1
    times = [
        results.values("mine", m, "partition_seconds").tolist() for m in ("mdlp+svm", "mdlp+knn")
    ]
    assert times[0] == times[1] != []


def test_the_benchmarks_svms_are_tuned_unless_it_fixes_the_value_and_none_of_the_papers():
    def tuning(study, *changes):
        loaded = load_config(config(nested("studies.benchmark.datasets", ["iris"]), *changes))
        models = (trial.method.stages["model"] for trial in study_trials(loaded, study)[0])
        return {str(model.tune) for model in models if model.name == "svm"}

    assert tuning("benchmark") == {"{'C': [1, 10, 100]}"}
    assert (
        tuning("xu2020")
        == tuning("benchmark", nested("studies.benchmark.params.svm.C", 5))
        == {"{}"}
    )


@pytest.mark.parametrize("values", [[1, -1], [], 3])
def test_each_value_is_checked_before_the_run(values):
    with pytest.raises(ConfigError, match=r"benchmark\.tune\.svm"):
        load_config(config(nested("studies.benchmark.tune.svm.C", values)))
