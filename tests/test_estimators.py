"""What holds for every public estimator."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from reference import messy_table
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import estimator_checks, get_tags

import softcut
from softcut import FuzzyForestClassifier, FuzzyTreeClassifier, OFPDiscretizer
from softcut.inputs import _limits

QUICK = {"population_size": 10, "n_generations": 5, "random_state": 0}
TRANSFORMERS = [
    OFPDiscretizer(**QUICK),
    softcut.BagOFPDiscretizer(delta=3, beta=3, **QUICK),
    softcut.CAIMDiscretizer(),
    softcut.ChiMergeDiscretizer(),
    softcut.DSMDiscretizer(),
    softcut.EqualFrequencyDiscretizer(),
    softcut.EqualWidthDiscretizer(),
    softcut.FCMFuzzifier(),
    softcut.FORDADiscretizer(n_trees=5, patience=5, random_state=0),
    softcut.FUSINTERDiscretizer(),
    softcut.FuzzyRoughSelector(),
    softcut.KMeansDiscretizer(),
    softcut.MDLPDiscretizer(),
    softcut.ModifiedChi2Discretizer(),
    softcut.OptimalDiscretizer(),
    softcut.PartitionTransformer(),
    softcut.QuickReductSelector(),
    softcut.SMDDiscretizer(),
    softcut.SoftEncoder(),
    softcut.TSDDiscretizer(),
]
MODELS = [
    softcut.C45Classifier(),
    FuzzyForestClassifier(n_estimators=10, random_state=0),
    softcut.FuzzyRuleClassifier(),
    softcut.FuzzyRuleRegressor(),
    FuzzyTreeClassifier(random_state=0),
    softcut.RuleBaseClassifier(),
    softcut.ScorecardClassifier(),
    softcut.ScorecardRegressor(),
    softcut.WangMendelRegressor(),
]
ESTIMATORS = TRANSFORMERS + MODELS
# Settings that take another path than the defaults.
VARIANTS = [
    OFPDiscretizer(crisp=True),
    softcut.FORDADiscretizer(objective="product", n_trees=5, patience=5),
    softcut.OptimalDiscretizer(3, min_bin_share=0.1),
    softcut.FuzzyRoughSelector(algorithm="bhatt"),
    FuzzyForestClassifier(n_estimators=10, splits="multiway", partitioner=OFPDiscretizer(**QUICK)),
]
BASE_X = np.arange(60.0).reshape(-1, 1)
BASE_Y = np.arange(60) // 30


def name_of(estimator):
    return type(estimator).__name__


@pytest.fixture(params=ESTIMATORS, ids=name_of)
def estimator(request):
    return clone(request.param)


@pytest.fixture(params=TRANSFORMERS, ids=name_of)
def transformer(request):
    return clone(request.param)


def output(fitted, X):
    if is_classifier(fitted):
        return fitted.predict_proba(X)
    return fitted.predict(X) if is_regressor(fitted) else fitted.transform(X)


def exceptions(estimator):
    """The checks that an estimator cannot pass, and why."""
    if isinstance(estimator, FuzzyForestClassifier) and estimator.splits == "multiway":
        return {
            "check_sample_weight_equivalence_on_dense_data": (
                "a bootstrap draws a weighted row otherwise than its copies, "
                "as in scikit-learn's own forests"
            )
        }
    if getattr(estimator, "weighting", None):
        return {"check_sample_weight_equivalence_on_dense_data": "c-means takes no weights"}
    return {}


@estimator_checks.parametrize_with_checks(ESTIMATORS + VARIANTS, expected_failed_checks=exceptions)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_global_output_transform_pandas,
    ],
)
@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
def test_scikit_learn_checks_of_names_and_output(transformer, check):
    check(name_of(transformer), transformer)


def test_every_public_estimator_is_checked():
    names = {type(estimator).__name__ for estimator in ESTIMATORS}
    public = {name for name in softcut.__all__ if hasattr(getattr(softcut, name), "get_params")}
    assert names == public


def test_importing_the_library_loads_no_snakemake_matplotlib_or_sqlglot():
    heavy = {"snakemake", "matplotlib", "sqlglot"}
    code = f"import sys; from softcut import *; print({heavy} & {{*sys.modules}})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def typed_table():
    columns = {
        "x": pd.array([None, *range(1, 60)], "Int64"),
        "kind": pd.Categorical([*"abc"] * 20),
        "word": pd.array([None, *"uv" * 29, "u"], "string"),
        "flag": pd.array([True, True, None, False] * 15, "boolean"),
    }
    return pd.DataFrame(columns, index=range(100, 160)).assign(other=1.0)


def search(pipeline, grid, X):
    folds = StratifiedKFold(2, shuffle=True, random_state=0)
    searched = GridSearchCV(pipeline, grid, cv=folds, error_score="raise").fit(X, BASE_Y)
    return pickle.loads(pickle.dumps(searched.best_estimator_))


def test_a_transformer_works_in_a_searched_pipeline_of_column_transformers(transformer):
    X, step = typed_table(), name_of(transformer).lower()
    columns = make_column_transformer((transformer, list(X)[:-1]), remainder="passthrough")
    pipeline = make_pipeline(columns, DecisionTreeClassifier()).set_output(transform="pandas")
    name, values = "encode", ["ordinal", "onehot"]
    if not hasattr(transformer, name):
        others = {"softencoder": ("n_ramps", [0, 4]), "quickreductselector": ("max_features", [1])}
        name, values = others.get(step, ("n_shuffles", [9, 19]))
    best = search(pipeline, {f"columntransformer__{step}__{name}": values}, X)
    # Without a partition to apply, PartitionTransformer leaves x whole.
    assert best.score(X, BASE_Y) >= 0.8 or step == "partitiontransformer"
    result = best[0].transform(X)
    assert result.index.equals(X.index)
    assert list(result) == best[:-1].get_feature_names_out().tolist()


@pytest.mark.parametrize("model", MODELS, ids=name_of)
def test_a_model_works_in_a_searched_pipeline_with_any_partitioner(model):
    X = typed_table()
    columns = make_column_transformer(("passthrough", list(X)[:-1]))
    pipeline = make_pipeline(columns, clone(model)).set_output(transform="pandas")
    partitioners = [None, softcut.FCMFuzzifier(n_sets=2), softcut.EqualFrequencyDiscretizer(4)]
    best = search(pipeline, {f"{name_of(model).lower()}__partitioner": partitioners}, X)
    assert (best.predict(X).round() == BASE_Y).mean() >= 0.9


def test_clone_and_pickle_give_the_same_output_on_a_messy_table(estimator):
    X, y = messy_table(0, imprecise=True)
    expected = pd.DataFrame(output(estimator.fit(X, y), X))
    for copy in clone(estimator).fit(X, y), pickle.loads(pickle.dumps(estimator)):
        pd.testing.assert_frame_equal(pd.DataFrame(output(copy, X)), expected, check_exact=True)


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
    if is_regressor(estimator) and message != "60 rows but y has 59":
        pytest.skip("it takes numbers")
    if hasattr(estimator, "task"):
        estimator.set_params(task="classification")
    with pytest.raises(ValueError, match=message):
        estimator.fit(X, y)


def test_infinite_values_and_identifiers_name_their_column(estimator):
    with pytest.raises(ValueError, match="'x0' holds an infinite value"):
        estimator.fit(np.where(BASE_X == 3, np.inf, BASE_X), BASE_Y)
    X = pd.DataFrame({"x": BASE_X[:, 0], "id": [f"u{row}" for row in range(60)]})
    with pytest.raises(ValueError, match="'id' looks like an identifier"):
        estimator.fit(X, BASE_Y)
    if hasattr(estimator, "categorical_features"):
        estimator.set_params(categorical_features=["id"])
        assert len(output(estimator.fit(X, BASE_Y), X)) == 60


def test_a_table_past_the_limit_is_refused(estimator):
    for shape in (_limits.MAX_CELLS + 1, 1), (2, _limits.MAX_COLUMNS + 1):
        with pytest.raises(ValueError, match="the limit is"):
            estimator.fit(np.broadcast_to(0.0, shape), np.broadcast_to(0, shape[:1]))


def test_too_many_classes_and_too_large_an_output_are_refused():
    rows = np.arange(30_000)
    with pytest.raises(ValueError, match="15,000 classes in 30,000 rows"):
        softcut.MDLPDiscretizer().fit(rows[:, None], rows // 2)
    for encode in "onehot", "memberships":
        fine = softcut.PartitionTransformer(softcut.Partition.from_cuts([rows]), encode)
        with pytest.raises(ValueError, match="fewer rows at a time"):
            fine.transform(rows[:, None])


def test_a_long_fit_shows_progress_only_if_asked(estimator, capsys):
    if not hasattr(estimator, "verbose") or hasattr(estimator, "tune"):
        pytest.skip("its default fit is short")
    estimator.fit(BASE_X, BASE_Y)
    assert capsys.readouterr() == ("", "")
    estimator.set_params(verbose=True).fit(BASE_X, BASE_Y)
    assert name_of(estimator) in capsys.readouterr().err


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
