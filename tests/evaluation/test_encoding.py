import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

from softcut import Partition
from softcut.evaluation.steps.encoding import make_encoder

KINDS = pd.CategoricalDtype(["a", "b", "only in test rows"])
TRAIN = pd.DataFrame({"kind": pd.Series([*"abba"], dtype=KINDS), "x": [0, 2, 10, np.nan]})
TEST = pd.DataFrame({"kind": pd.Series(["b", "only in test rows"], dtype=KINDS), "x": [np.nan, 20]})


def encode(partition, expand):
    encoder = make_encoder(TRAIN, partition, expand=expand)
    encoder.fit_transform(TRAIN)
    return encoder.transform(TEST)


def test_medians_ranges_and_categories_come_from_training_rows():
    np.testing.assert_allclose(encode(None, True), [[0.2, 1, 0, 1], [2, 0, 0, 0]])


def test_a_partition_gives_ordinal_codes():
    partition = Partition.from_cuts([[], [1, 5]], categories=[["a", "b"], None])
    np.testing.assert_allclose(encode(partition, True), [[0.5, 1, 0, 1], [1, 0, 0, 0]])


def test_a_selector_gets_one_column_for_each_input():
    np.testing.assert_allclose(encode(None, False), [[1, 0.2], [0.5, 2]])


def test_one_hot_bins_give_missing_values_a_column_of_their_own():
    partition = Partition.from_cuts([[], [1, 5]], categories=[["a", "b"], None])
    encoder = make_encoder(TRAIN, partition, expand=True, onehot=True).fit(TRAIN)
    assert encoder.transform(TEST).toarray().tolist() == [[0, 1, 0, 0, 0, 1], [0, 0, 0, 0, 1, 0]]


@pytest.mark.parametrize("seed", range(5))
def test_the_encoder_equals_scikit_learns_transformers(seed):
    rng = np.random.default_rng(seed)
    cells = np.column_stack([rng.normal(size=(40, 4)), rng.integers(0, 9, (40, 2))])
    cells[:, 1:5][rng.random((40, 4)) < 0.2] = np.nan
    cells[:20, 3] = np.nan
    X = pd.DataFrame(cells, columns=list("abcdef")).astype({"e": "category", "f": "category"})
    filler = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    reference = make_pipeline(
        make_column_transformer((filler, [0, 1, 2, 3]), (one_hot, [4, 5])), MinMaxScaler()
    )
    encoder = make_encoder(X[:20], None, expand=True)
    assert np.array_equal(encoder.fit_transform(X[:20]), reference.fit_transform(cells[:20]))
    # A category that training did not see counts as missing.
    for column in 4, 5:
        cells[~np.isin(cells[:, column], cells[:20, column]), column] = np.nan
    assert np.array_equal(encoder.transform(X[20:]), reference.transform(cells[20:]))
