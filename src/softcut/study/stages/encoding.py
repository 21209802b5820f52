"""Turns a table into plain numbers, for estimators that cannot take a partition."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder

from softcut._types import Floats
from softcut.inputs._table import learn_columns, read_table
from softcut.partition._partition import Partition


def make_encoder(
    X_train: pd.DataFrame, partition: Partition | None, *, expand: bool, onehot: bool = False
) -> Any:
    """An unfitted transformer to [0, 1]. With a partition, numbers first become set codes.

    A missing number gets the training median. `expand` adds an indicator for it, and makes
    nominal columns one-hot. Without `expand` there is one output for each input column, in order.
    `onehot` makes set codes one-hot too, in a sparse matrix, since there may be thousands.
    """
    declared = X_train.dtypes == "category"
    columns = learn_columns(X_train, declared) if partition is None else partition.columns

    def to_numbers(X: pd.DataFrame) -> Floats:
        return read_table(X, columns).values.T if partition is None else partition.codes(X)

    if onehot and partition is not None:
        return make_pipeline(
            FunctionTransformer(to_numbers), OneHotEncoder(handle_unknown="ignore")
        )
    filler = SimpleImputer(strategy="median", add_indicator=expand, keep_empty_features=True)
    if expand:
        nominal = np.array([categories is not None for categories in columns.categories])
        one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        filler = ColumnTransformer([("numeric", filler, ~nominal), ("nominal", one_hot, nominal)])
    return make_pipeline(FunctionTransformer(to_numbers), filler, MinMaxScaler())
