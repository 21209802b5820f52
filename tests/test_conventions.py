"""The conventions on weights and inputs, for every public estimator that they apply to."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

import softcut

KINDS = [each for name in softcut.__all__ if hasattr(each := getattr(softcut, name), "get_params")]
RNG = np.random.default_rng(0)
X = pd.DataFrame({"a": RNG.normal(size=200), "b": RNG.normal(size=200).round(1)})
X = X.mask(RNG.random(X.shape) < 0.1).assign(kind=RNG.choice(["p", "q", "r", None], 200))
Y = (X["a"].fillna(2) + (X["kind"] == "p") + RNG.normal(size=200) > 0.5).to_numpy(int)


@pytest.fixture(
    params=[kind for kind in KINDS if has_fit_parameter(kind, "sample_weight")],
    ids=lambda kind: kind.__name__,
)
def weighted(request):
    estimator = request.param()
    if hasattr(estimator, "random_state"):
        estimator.set_params(random_state=0)
    if request.param is softcut.RuleBaseClassifier:  # its default partitioner takes no weights
        estimator.set_params(partitioner=softcut.OptimalDiscretizer(3))
    return estimator


def output(estimator, *training):
    fitted = clone(estimator).fit(*training[:2], sample_weight=training[2])
    if is_classifier(fitted):
        return fitted.predict_proba(training[3])
    return (fitted.predict if is_regressor(fitted) else fitted.transform)(training[3])


def test_a_whole_weight_counts_as_that_many_rows(weighted):
    counts = np.random.default_rng(1).integers(4, size=200)
    rows = np.arange(200).repeat(counts)
    expected = output(weighted, X.iloc[rows], Y[rows], None, X)
    np.testing.assert_allclose(output(weighted, X, Y, counts, X), expected, atol=1e-9)


def test_a_tally_with_one_row_for_each_category_is_no_identifier(weighted):
    shops, y = pd.DataFrame({"shop": [f"s{k}" for k in range(30)]}), np.arange(30) % 2
    rows = np.arange(30).repeat(20)
    expected = output(weighted, shops.iloc[rows], y[rows], None, shops)
    found = output(weighted, shops, y, np.full(30, 20), shops)
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("scale", [2.0**-40, 128, 2.0**600])
def test_other_weights_are_relative(weighted, scale):
    weights = np.random.default_rng(1).uniform(0.5, 2, 200)
    expected = output(weighted, X, Y, weights, X)
    np.testing.assert_allclose(output(weighted, X, Y, weights * scale, X), expected, atol=1e-9)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_the_tags_say_that_text_categories_and_missing_values_are_taken(kind):
    tags = get_tags(kind()).input_tags
    assert (tags.categorical, tags.string, tags.allow_nan) == (True, True, True)
