"""Telling a quantity from the codes of classes."""

import numpy as np
import pandas as pd
import pytest

from softcut.inputs._estimator import read_classes
from softcut.inputs._target import is_regression

RNG = np.random.default_rng(0)
QUANTITIES = {
    "ages": RNG.integers(18, 91, 1000),
    "counts": RNG.poisson(12, 5000),
    "scores": RNG.normal(50, 15, 3000).clip(0, 100).astype(int),
    "prices": RNG.lognormal(3, 0.5, 20_000).astype(int) * 1000,
    "few rows": RNG.integers(25, 347, 15),
    "row numbers": np.arange(200),
}
CLASSES = {
    "letters from 1": np.arange(130) % 26 + 1,
    "letters in ASCII": RNG.integers(65, 91, 2000),
    "a hundred codes": np.arange(300) % 100,
    "a sample of them": RNG.integers(0, 100, 250),
    "unequal sizes": np.repeat(np.arange(1, 41), RNG.permutation(200 // np.arange(1, 41))),
    "a few odd codes": RNG.choice([-1, 404, 500], 30),
}


@pytest.mark.parametrize("name", QUANTITIES)
@pytest.mark.filterwarnings("ignore:y has .* classes")
def test_a_quantity_is_refused_unless_it_is_declared_classes(name):
    y = QUANTITIES[name]
    for target in y, y * 1.0, y.tolist(), pd.Series(y, dtype="Int64"):
        with pytest.raises(ValueError, match="y is continuous"):
            read_classes(target, len(y))
    assert is_regression(y * 1.0, "auto")
    with pytest.raises(ValueError, match="Set task"):
        is_regression(y, "auto")
    for declared in y.astype(str), pd.Categorical(y), pd.Series(y / 7, dtype="category"):
        assert len(read_classes(declared, len(y))[0]) == len(set(y))
        assert not is_regression(declared, "auto")


@pytest.mark.parametrize("name", CLASSES)
def test_codes_are_classes(name):
    for y in CLASSES[name], CLASSES[name] * 1.0:
        np.testing.assert_array_equal(read_classes(y, len(y))[0], np.unique(y))
        assert not is_regression(y, "auto")
