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
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import parametrize_with_checks

import softcut
from softcut import BagOFPDiscretizer, FuzzyForestClassifier, FuzzyTreeClassifier, OFPDiscretizer

QUICK = {"population_size": 10, "n_generations": 5, "random_state": 0}
ESTIMATORS = [
    OFPDiscretizer(**QUICK),
    BagOFPDiscretizer(delta=3, beta=3, **QUICK),
    FuzzyTreeClassifier(partitioner=OFPDiscretizer(**QUICK), random_state=0),
    FuzzyForestClassifier(n_estimators=10, partitioner=OFPDiscretizer(**QUICK), random_state=0),
    softcut.C45Classifier(),
    softcut.CAIMDiscretizer(),
    softcut.ChiMergeDiscretizer(),
    softcut.DSMDiscretizer(),
    softcut.FORDADiscretizer(n_trees=5, patience=5, random_state=0),
    softcut.KMeansDiscretizer(),
    softcut.MDLPDiscretizer(),
    softcut.ModifiedChi2Discretizer(),
    softcut.SMDDiscretizer(),
    softcut.TSDDiscretizer(),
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


def test_every_public_estimator_is_checked():
    names = {type(estimator).__name__ for estimator in ESTIMATORS}
    assert names == set(softcut.__all__) - {"FuzzyNumber", "Partition"}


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
    np.testing.assert_array_equal(far, output(estimator, [[0], [59]]))
    assert not np.array_equal(*far)


def test_labels_pair_with_rows_by_position(estimator):
    words = pd.Series(np.where(BASE_Y, "b", "a"), index=np.arange(60)[::-1])
    expected = output(estimator.fit(BASE_X, BASE_Y), BASE_X)
    np.testing.assert_array_equal(output(estimator.fit(BASE_X, words), BASE_X), expected)


def test_columns_without_a_value_change_nothing(estimator):
    X = pd.DataFrame({"x": BASE_X[:, 0], "empty": np.nan, "kind": pd.Categorical([None] * 60)})
    expected = output(estimator.fit(BASE_X, BASE_Y), BASE_X)
    wider = output(estimator.fit(X, BASE_Y), X)
    np.testing.assert_array_equal(wider[:, : expected.shape[1]], expected)
    assert len(output(estimator.fit(X, BASE_Y), X.assign(empty=1.0, kind="new"))) == 60


def test_swapped_columns_are_named(estimator):
    X, y = messy_table(0)
    with pytest.raises(ValueError, match="Out of place: 'b', 'a'"):
        output(estimator.fit(X, y), X[["b", "a", "c", "colour"]])
    numbered = X.set_axis([10, 20, 30, 40], axis=1)
    with pytest.raises(ValueError, match="Out of place: 20, 10"):
        output(estimator.fit(numbered, y), numbered[[20, 10, 30, 40]])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (BASE_X, BASE_X[:, 0] / 7, "y is continuous"),
        (BASE_X, np.zeros(60), "only one class"),
        (BASE_X, ["a", "b", np.nan] * 20, "20 rows have no class"),
        (BASE_X, BASE_Y[1:], "60 rows but y has 59"),
    ],
)
def test_a_bad_target_names_its_fault(estimator, X, y, message):
    if not get_tags(estimator).target_tags.required:
        pytest.skip("it ignores y")
    with pytest.raises(ValueError, match=message):
        estimator.fit(X, y)


def test_infinite_values_and_identifiers_name_their_column(estimator):
    with pytest.raises(ValueError, match="'x0' holds an infinite value"):
        estimator.fit(np.where(BASE_X == 3, np.inf, BASE_X), BASE_Y)
    X = pd.DataFrame({"x": BASE_X[:, 0], "id": [f"u{row}" for row in range(60)]})
    with pytest.raises(ValueError, match="'id' looks like an identifier"):
        estimator.fit(X, BASE_Y)
    assert len(output(estimator.set_params(categorical_features=["id"]).fit(X, BASE_Y), X)) == 60


def test_every_invalid_parameter_names_itself(estimator):
    for name in estimator.get_params(deep=False):
        with pytest.raises(ValueError, match=name):
            clone(estimator).set_params(**{name: "nonsense"}).fit(BASE_X, BASE_Y)


def test_the_global_random_state_is_untouched(estimator):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    if hasattr(estimator, "random_state"):
        estimator.set_params(random_state=None)
    estimator.fit(BASE_X, BASE_Y)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002
