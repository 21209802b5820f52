"""Telling a quantity from the codes of classes."""

import numpy as np
import pandas as pd
import pytest

from softcut import C45Classifier, MDLPDiscretizer
from softcut.inputs import is_regression, read_classes
from softcut.tabular import read_to_split

RNG = np.random.default_rng(0)
QUANTITIES = {
    "ages": RNG.integers(18, 91, 1000),
    "counts": RNG.negative_binomial(2, 0.1, 500),
    "scores": RNG.normal(60, 12, 3000).clip(0, 100).astype(int),
    "three fractions": np.arange(60) % 3 + 1.5,
    "prices": RNG.lognormal(3, 0.5, 20_000).astype(int) * 1000,
    "few rows": RNG.integers(25, 347, 15),
    "row numbers": np.arange(200),
}
CLASSES = {
    "letters from 1": np.arange(130) % 26 + 1,
    "letters from 0": np.arange(520) % 26,
    "a hundred codes": np.arange(300) % 100,
    "a sample of them": np.delete(np.arange(100), [0, 7, 50, 51, 98]).repeat(3),
    "unequal sizes": np.repeat(np.arange(1, 41), RNG.permutation(200 // np.arange(1, 41))),
    "a few odd codes": RNG.choice([-1, 404, 500], 30),
}


@pytest.mark.parametrize("name", QUANTITIES)
@pytest.mark.filterwarnings("ignore:y has .* classes")
def test_a_quantity_is_refused_unless_it_is_declared_classes(name):
    y = QUANTITIES[name]
    for target in y, y * 1.0, y.tolist(), pd.Series(y).convert_dtypes():
        with pytest.raises(ValueError, match="y is continuous"):
            read_classes(target, len(y))
        assert is_regression(target)
    for declared in y.astype(str), pd.Categorical(y), pd.Series(y / 7, dtype="category"):
        assert len(read_classes(declared, len(y))[0]) == len(set(y))
        assert not is_regression(declared, "auto")


@pytest.mark.parametrize("name", CLASSES)
def test_codes_are_classes(name):
    for y in CLASSES[name], CLASSES[name] * 1.0:
        np.testing.assert_array_equal(read_classes(y, len(y))[0], np.unique(y))
        assert not is_regression(y, "auto")


@pytest.mark.parametrize("name", QUANTITIES | CLASSES)
def test_a_file_gets_the_same_answer(tmp_path, name):
    y = (QUANTITIES | CLASSES)[name][:2000]
    x = np.random.default_rng(0).normal(size=len(y))
    pd.DataFrame({"x": x, "y": y}).to_csv(tmp_path / "table.csv", index=False)
    table = read_to_split(tmp_path / "table.csv", target="y", regression=None)
    assert (table.y.dtype == float) == is_regression(y) == (name in QUANTITIES)


@pytest.mark.filterwarnings("ignore:y has .* classes")
def test_declared_classes_stay_classes_for_the_partitioner_of_a_model():
    X, y = np.arange(60.0)[:, None], pd.Categorical(np.arange(60) * 2 // 3)
    assert len(C45Classifier(partitioner=MDLPDiscretizer()).fit(X, y).classes_) == 40
