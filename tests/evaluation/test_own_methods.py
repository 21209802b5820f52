import numpy as np
import pandas as pd
import pytest
from project import ROOT
from sklearn.preprocessing import FunctionTransformer, KBinsDiscretizer

from softcut.evaluation.files import RunError
from softcut.evaluation.importing import resolve
from softcut.evaluation.steps.preprocessing import ForeignPartitioner

X = pd.DataFrame({"kind": pd.Categorical([*"abababab"]), "x": [0, 1, 2, 3, 5, 6, 7, 8.0]})
Y = np.array([*"nnnnyyyy"])


@pytest.mark.parametrize(
    "estimator",
    [
        resolve(f"{ROOT}/examples/my_discretizer.py:MedianDiscretizer")(),
        KBinsDiscretizer(2, strategy="uniform"),
        FunctionTransformer(lambda values: values > 3.5),
    ],
)
def test_cuts_edges_or_codes_give_a_partition(estimator):
    partition = ForeignPartitioner(estimator).fit(X, Y).partition_
    assert partition.codes(X).T.tolist() == [[0, 1] * 4, [0] * 4 + [1] * 4]
    assert partition.sets(1)[0, -1] == 4


def test_a_transformer_that_is_no_discretizer_is_refused():
    with pytest.raises(RunError, match="one column of codes"):
        ForeignPartitioner(FunctionTransformer(lambda values: np.tile(values, 2))).fit(X, Y)
