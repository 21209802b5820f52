import numpy as np
import pandas as pd

from softcut import Partition
from softcut.study.stages.encoding import make_encoder

KINDS = pd.CategoricalDtype(["a", "b", "only in test rows"])
TRAIN = pd.DataFrame({"kind": pd.Series([*"abba"], dtype=KINDS), "x": [0, 2, 10, np.nan]})
TEST = pd.DataFrame({"kind": pd.Series(["b", "only in test rows"], dtype=KINDS), "x": [np.nan, 20]})


def encode(partition, expand):
    return make_encoder(TRAIN, partition, expand=expand).fit(TRAIN).transform(TEST)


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
