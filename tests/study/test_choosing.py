"""The training rows choose a model's penalty."""

import numpy as np
import pandas as pd
import pytest
from project import config, nested
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from softcut.study.config.checks import ConfigError, load_config
from softcut.study.config.trials import study_trials
from softcut.study.method.modelling import ModelStep
from softcut.study.splitting.plans import InnerSplits

VALUES = [0.1, 1, 10, 100, 1000]


@pytest.mark.parametrize(
    ("model", "balance", "scoring"),
    [
        (LogisticRegression(), 0, "neg_brier_score"),
        (SVC(kernel="linear"), 0, "accuracy"),
        (SVC(kernel="linear", class_weight="balanced"), 1, "balanced_accuracy"),
    ],
)
def test_it_chooses_as_a_grid_search_does(model, balance, scoring):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(minmax_scale(rng.normal(size=(120, 6)))).add_prefix("x")
    y = (X["x0"] - X["x1"] + rng.normal(0, 0.1, 120) > 0.2).to_numpy()
    inner = list(InnerSplits(3, 0, False).split(X, y))
    search = GridSearchCV(model, {"C": VALUES}, scoring=scoring, cv=inner).fit(X.to_numpy(), y)
    step = ModelStep(model.set_params(C={"choose": VALUES}), balance=balance).fit(X, y)
    assert search.best_params_["C"] == step.estimator_.C > VALUES[0]
    assert (step.predict(X) == search.predict(X.to_numpy())).all()


def test_a_subjects_rows_do_not_vouch_for_each_other():
    rng = np.random.default_rng(0)
    groups = np.repeat(range(40), 6)
    X = pd.DataFrame(rng.normal(size=(40, 3))[groups]).add_prefix("x")
    step, y = ModelStep(KNeighborsRegressor({"choose": [1, 60]}), True), rng.normal(size=40)[groups]
    assert step.fit(X, y).estimator_.n_neighbors == 1
    X = X.set_index(pd.Index(groups, name="groups"), append=True)
    assert step.fit(X, y).estimator_.n_neighbors == 60


def test_all_of_the_benchmarks_svms_choose_and_none_of_the_papers():
    loaded = load_config(config(nested("studies.benchmark.datasets", ["iris"])))
    for study, expected in ("benchmark", {"choose": [1, 10, 100]}), ("xu2020", 1):
        svms = [t for t in study_trials(loaded, study) if t.listed["model"] == "svm"]
        assert {str(trial.stages["model"].params["C"]) for trial in svms} == {str(expected)}


@pytest.mark.parametrize("values", [[1, -1], [], 3])
def test_each_value_is_checked_before_the_run(values):
    with pytest.raises(ConfigError, match="'C' parameter of SVC"):
        load_config(config(nested("studies.benchmark.params.svm.C.choose", values)))
