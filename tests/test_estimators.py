"""What holds for every public estimator."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from reference import messy_table
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from softcut import BagOFPDiscretizer, FuzzyForestClassifier, FuzzyTreeClassifier, OFPDiscretizer

QUICK = {"population_size": 10, "n_generations": 5, "random_state": 0}
ESTIMATORS = [
    OFPDiscretizer(**QUICK),
    BagOFPDiscretizer(delta=3, beta=3, **QUICK),
    FuzzyTreeClassifier(partitioner=OFPDiscretizer(**QUICK), random_state=0),
    FuzzyForestClassifier(n_estimators=10, partitioner=OFPDiscretizer(**QUICK), random_state=0),
]
BASE_X = np.arange(60.0).reshape(-1, 1)
BASE_Y = np.arange(60) >= 30


@pytest.fixture(params=ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
def estimator(request):
    return clone(request.param)


def output(fitted, X):
    return fitted.predict_proba(X) if is_classifier(fitted) else fitted.transform(X)


@parametrize_with_checks([*ESTIMATORS, OFPDiscretizer(crisp=True)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_importing_the_library_loads_neither_snakemake_nor_matplotlib():
    code = "import sys; from softcut import *; print({'snakemake', 'matplotlib'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_grid_search_over_a_pipeline():
    pipeline = make_pipeline(OFPDiscretizer(**QUICK), LogisticRegression())
    search = GridSearchCV(pipeline, {"ofpdiscretizer__crisp": [False, True]}, cv=3)
    assert search.fit(BASE_X, BASE_Y).score(BASE_X, BASE_Y) > 0.9


def test_clone_and_pickle_give_the_same_output_on_a_messy_table(estimator):
    X, y = messy_table(0, imprecise=True)
    expected = output(estimator.fit(X, y), X)
    np.testing.assert_array_equal(output(clone(estimator).fit(X, y), X), expected)
    np.testing.assert_array_equal(output(pickle.loads(pickle.dumps(estimator)), X), expected)


@pytest.mark.parametrize("moved", [BASE_X * 1e-10, BASE_X + 1.7e9, BASE_X * 1e300])
def test_scale_and_offset_do_not_matter(estimator, moved):
    expected = output(estimator.fit(BASE_X, BASE_Y), BASE_X)
    np.testing.assert_allclose(output(estimator.fit(moved, BASE_Y), moved), expected, atol=1e-5)


def test_values_beyond_the_training_range_go_to_the_outermost_set(estimator):
    far = output(estimator.fit(BASE_X, BASE_Y), [[-999], [999]])
    np.testing.assert_array_equal(far.argmax(axis=1), [0, far.shape[1] - 1])


def test_labels_pair_with_rows_by_position(estimator):
    words = pd.Series(np.where(BASE_Y, "b", "a"), index=np.arange(60)[::-1])
    expected = output(estimator.fit(BASE_X, BASE_Y), BASE_X)
    np.testing.assert_array_equal(output(estimator.fit(BASE_X, words), BASE_X), expected)


def test_columns_without_a_value_change_nothing(estimator):
    X = pd.DataFrame({"x": BASE_X[:, 0], "empty": np.nan, "kind": pd.Categorical([None] * 60)})
    wider = estimator.fit(X, BASE_Y).partition_
    np.testing.assert_array_equal(wider.sets("x"), estimator.fit(BASE_X, BASE_Y).partition_.corners)
    assert len(output(estimator.fit(X, BASE_Y), X.assign(empty=1.0, kind="new"))) == 60


def test_swapped_columns_are_named(estimator):
    X, y = messy_table(0)
    with pytest.raises(ValueError, match="Out of place: 'b', 'a'"):
        output(estimator.fit(X, y), X[["b", "a", "c", "colour"]])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (BASE_X, BASE_X[:, 0] / 7, "y is continuous"),
        (BASE_X, np.zeros(60), "only one class"),
        (BASE_X, ["a", "b", np.nan] * 20, "20 rows have no class"),
        (BASE_X, BASE_Y[1:], "60 rows but y has 59"),
        (np.where(BASE_X == 3, np.inf, BASE_X), BASE_Y, "'x0' holds an infinite value"),
    ],
)
def test_bad_data_names_its_cause(estimator, X, y, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(X, y)


def test_every_invalid_parameter_names_itself(estimator):
    for name in estimator.get_params(deep=False):
        with pytest.raises(ValueError, match=name):
            clone(estimator).set_params(**{name: "nonsense"}).fit(BASE_X, BASE_Y)


def test_the_global_random_state_is_untouched(estimator):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    estimator.set_params(random_state=None).fit(BASE_X, BASE_Y)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002
