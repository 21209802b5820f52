import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.preprocessing import KBinsDiscretizer

from softcut import EqualWidthDiscretizer


@pytest.mark.parametrize("n_bins", [2, 5, 50])
def test_the_cuts_are_those_of_scikit_learn(n_bins):
    X = load_wine().data
    edges = KBinsDiscretizer(n_bins, strategy="uniform").fit(X).bin_edges_
    found = EqualWidthDiscretizer(n_bins, robust=False).fit(X).cuts_
    np.testing.assert_allclose(found, [each[1:-1] for each in edges], rtol=1e-5)


def test_a_wild_value_sets_the_range_only_if_asked():
    X = np.append(np.arange(101), -900)[:, None]
    assert EqualWidthDiscretizer(4).fit(X).cuts_[0].tolist() == [25, 50, 75]
    assert EqualWidthDiscretizer(4, robust=False).fit(X).cuts_[0].tolist() == [-650, -400, -150]
