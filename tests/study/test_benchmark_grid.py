"""What the benchmark runs: on the catalogue, on a user's table, and in whole."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml
from project import ROOT, config, nested, own_table, run_here
from scipy.special import softmax
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from softcut.evaluation.filters import FTestSelector, MutualInformationSelector, _brier
from softcut.evaluation.learners import MixedNB
from softcut.study.config.checks import load_config
from softcut.study.config.trials import study_trials

IRIS = nested("studies.benchmark.datasets", ["iris"])


def trials(*changes):
    found = study_trials(load_config(config(*changes)), "benchmark")[0]
    return {trial.name: trial for trial in found}


def example(name):
    return yaml.safe_load((ROOT / "examples" / name).read_bytes())


def test_the_catalogue_gets_one_repeat_and_a_block_adds_methods():
    few = trials(IRIS, nested("studies.benchmark.blocks.mine.methods", ["bagofp+knn"]))
    assert {"mdlp+naive_bayes", "f_test+knn", "soft+mlp", "scorecard", "bagofp+knn"} < few.keys()
    own = trials(example("own_dataset.yaml"))
    assert [each["svm"].plan.params["n_repeats"] for each in (few, own)] == [1, 3]


def test_the_datasets_and_grids_are_those_of_the_manual():
    text = (ROOT / "docs/ranking.md").read_text("utf-8")
    listed = re.findall(r"^\| `(\w+)` \| ([\d,]+) \| ([\d,]+) \|", text, re.MULTILINE)
    cells = {name: int(n.replace(",", "")) * int(d.replace(",", "")) for name, n, d in listed}
    usual = config()["studies"]["benchmark"]["datasets"]
    assert usual == [name for name in cells if cells[name] <= 150_000 or name == "prostate"]
    assert f"| Datasets | {len(usual)} | yours | {len(cells)} |" in text
    whole = example("whole_grid.yaml")
    assert whole["studies"]["benchmark"]["datasets"] == sorted(cells)
    grids = trials(IRIS), trials(example("own_dataset.yaml")), trials(whole, IRIS)
    assert f"| Methods | {' | '.join(str(len(grid)) for grid in grids)} |" in text
    assert grids[1].keys() < grids[2].keys()
    largest = trials(whole, nested("studies.benchmark.datasets", ["page_blocks"]))
    assert largest["svm"].plan.params == {"n_splits": 5, "n_repeats": 3}


def table(n_rows=240):
    """The class needs `a` and the category. The other columns are noise or constant."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, 14))).add_prefix("noise").assign(flat=1.0)
    # The category that matters lies between the others, where a mean of codes cannot see it.
    X = X.assign(a=rng.normal(size=n_rows), kind=pd.Categorical(rng.choice([*"pqr"], n_rows)))
    X.loc[::20, "noise0"] = np.nan
    return X, np.where((X["a"] > 0.5) | (X["kind"] == "q"), "yes", "no")


@pytest.mark.parametrize("selector", [FTestSelector, MutualInformationSelector])
def test_a_filter_keeps_as_many_columns_as_matter(selector):
    X, y = table()
    assert list(X.columns[selector().fit(X, y).get_support()]) == ["a", "kind"]
    spread = X.filter(like="noise").iloc[:, 1:9]
    assert selector().fit(spread, spread.sum(axis=1) > 0).get_support().all()


def test_of_equally_near_rows_a_filter_takes_the_first():
    rng = np.random.default_rng(0)
    distances, asked, known = (
        rng.integers(4, size=(50, 200)),
        *(rng.integers(2, size=n) for n in (50, 200)),
    )
    shares = known[np.argsort(distances, kind="stable")[:, :5]].mean(axis=1)
    rounded = distances + 1e-13 * rng.random(distances.shape)
    assert _brier(rounded, asked, known) == pytest.approx(2 * np.sum((shares - asked) ** 2))


def test_mutual_information_agrees_with_scikit_learn():
    X, y = table(200)
    scores = MutualInformationSelector().fit(X[["a", "kind"]], y).scores_
    for score, codes in zip(scores, (pd.qcut(X["a"], 6).cat.codes, X["kind"]), strict=True):
        cells = np.count_nonzero(pd.crosstab(codes, y))
        bias = (cells - codes.nunique() - 1) / (2 * len(y))
        assert score == pytest.approx(mutual_info_score(codes, y) - bias, abs=0.003)


def test_a_filter_runs_before_a_learner_on_a_users_table(tmp_path):
    X, y = table()
    changes = own_table(tmp_path, X.assign(y=y), {"methods": ["knn", "f_test+knn"]})
    results = run_here(tmp_path, changes, nested("plans.cv3x5.params.n_repeats", 1))
    assert results.mean("mine", "f_test+knn") > results.mean("mine", "knn") + 0.03


def test_naive_bayes_joins_scikit_learns_two():
    X, y = table()
    numbers, codes = X[["a", "noise1"]], X["kind"].cat.codes.to_frame()
    logs = GaussianNB().fit(numbers, y).predict_joint_log_proba(numbers)
    logs += (counts := CategoricalNB().fit(codes, y)).predict_joint_log_proba(codes)
    X = X[["a", "kind", "flat", "noise1"]]
    expected = softmax(logs - counts.class_log_prior_, axis=1)
    assert MixedNB().fit(X, y).predict_proba(X) == pytest.approx(expected, abs=1e-6)


def test_naive_bayes_is_not_overruled_by_a_column_that_is_constant_in_one_class():
    rng = np.random.default_rng(0)
    y = np.arange(400) < 40
    X = pd.DataFrame({"a": rng.normal(3 * y), "rare": 1.0 * (np.arange(400) >= 390)})
    assert GaussianNB().fit(X, y).score(X, y) < 0.7 < 0.9 < MixedNB().fit(X, y).score(X, y)


def test_naive_bayes_takes_gaps_new_categories_and_a_class_of_one_row():
    X, y = table()
    X, y = X.assign(test=X["noise2"].where(y == "yes"), empty=np.nan), ["odd", *y[1:]]
    new = X[1:].assign(kind=pd.Categorical(["s"] * 239), a=np.nan)
    assert MixedNB().fit(X, y).score(new, y[1:]) > 0.9
