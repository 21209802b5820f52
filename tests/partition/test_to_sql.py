"""`to_sql`, run in each database, against `transform`."""

from decimal import Decimal
from itertools import product

import numpy as np
import pandas as pd
import pytest
from databases import DIALECTS, run
from reference import messy_table
from sklearn.exceptions import NotFittedError

import softcut
from softcut import Partition, PartitionTransformer

ENCODINGS = ["auto", "ordinal", "labels", "onehot", "memberships", "woe"]
TABLE = 'from "a.b"; --'


def assert_same_in_sql(fitted, X, dialects=DIALECTS):
    for encode, dialect in product(ENCODINGS, dialects):
        query = fitted.set_params(encode=encode).to_sql(TABLE, ["id"], dialect)
        found = run(dialect, query, X.assign(id=range(len(X))), TABLE).drop(columns="id")
        assert list(found) == fitted.get_feature_names_out().tolist()
        expected = fitted.transform(X)
        if encode == "labels":
            cells = found.map(lambda x: float(x) if isinstance(x, Decimal) else x).to_numpy(object)
            assert (pd.isna(cells) & pd.isna(expected) | (cells == expected)).all()
        else:
            np.testing.assert_allclose(found.astype(float), expected, rtol=0, atol=1e-13)


def transformer_of(partition, X):
    return PartitionTransformer(partition.with_woe(X, np.arange(len(X)) % 3 == 0))


@pytest.mark.parametrize("method", [softcut.MDLPDiscretizer(), softcut.OptimalDiscretizer(2)])
def test_a_fitted_method_on_cuts_missing_values_and_unseen_categories(method):
    X, y = messy_table(0, n_rows=200)
    fitted = method.fit(X, y > 0)
    on_cuts = X.assign(a=fitted.cuts_[0][0], colour="pink")
    assert_same_in_sql(fitted, pd.concat([X, on_cuts], ignore_index=True))


def test_fuzzy_sets_with_gaps_on_a_column_of_integers():
    sets = [(-9, -6, -6, -2), (-4, 0, 1, 1), (1, 1, 2, 5), (7, 7, 9, 9), (9, 9, np.inf, np.inf)]
    X = pd.DataFrame({"x0": pd.array([*range(-11, 12), None], "Int64")})
    assert_same_in_sql(transformer_of(Partition([sets], names=["x0"]), X), X)


@pytest.mark.parametrize("half_width", [0, 1e-6])
def test_over_a_thousand_cuts_of_full_precision(half_width):
    cuts = np.linspace(-1, 1, 1100) ** 3 + np.linspace(-1, 1, 1100)
    X = pd.DataFrame({"x": [*cuts[::25], *np.nextafter(cuts[::25], 9)]})
    partition = Partition.from_cuts([cuts], half_widths=[half_width], names=["x"])
    assert_same_in_sql(transformer_of(partition, X), X, ["sqlite"])


@pytest.mark.parametrize("dtype", [object, "category"])
def test_names_and_categories_stay_what_they_are(dtype):
    words = ["it's", '"', "NULL", "missing", "'); DROP TABLE t; --", "类", ""]
    columns = {
        "select": [*words, None, "new"],
        'a "b"': [1, -2, 3, 1, 1, 1, 1, None, 4],
        "t": [0.1, -2.5, 0.1, 0.1, 0.1, 0.1, 0.1, None, 7.5],
        "true": [True, False] * 4 + [None],
        "empty": [None] * 8 + ["new"],
    }
    X = pd.DataFrame(columns, dtype=object).astype(dtype)
    categories = [[words[:2], *words[2:]], [1, [-2, 3]], [0.1, -2.5], [False, True], []]
    partition = Partition([None] * 5, names=X.columns, categories=categories, missing_bins=[0, 1])
    assert_same_in_sql(transformer_of(partition, X), X)


def test_columns_without_names_and_a_method_that_is_not_fitted():
    assert 't."x1"' in softcut.EqualWidthDiscretizer().fit([[0, 1], [1, 0]]).to_sql("a")
    with pytest.raises(NotFittedError):
        softcut.MDLPDiscretizer().to_sql("a")
