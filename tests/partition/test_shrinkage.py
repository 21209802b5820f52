"""A weight of evidence is shrunk according to the rows behind it."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import betabinom, binom

from softcut import MDLPDiscretizer, OptimalDiscretizer, Partition, PartitionTransformer
from softcut.partition import credibility

METHODS = [
    MDLPDiscretizer(encode="woe"),
    OptimalDiscretizer(encode="woe"),
    OptimalDiscretizer(4, encode="woe"),
]
every_method = pytest.mark.parametrize("method", METHODS, ids=["mdlp", "auto", "four bins"])


def towns(codes):
    return pd.DataFrame({"town": [f"town {code}" for code in codes]})


@pytest.mark.parametrize("seed", range(3))
def test_credibility_follows_its_definition(seed):
    rng = np.random.default_rng(seed)
    sizes, columns = rng.choice([1, 2, 5, 9, 60, 200], 60), rng.integers(2, size=60)
    events = rng.binomial(sizes, rng.beta(0.5, 1.5, 60))
    counts = np.array([sizes - events, events], float)
    rate, priors = events.sum() / sizes.sum(), np.geomspace(1, sizes.sum(), 12)
    expected = []
    for n, column in zip(sizes, columns, strict=True):
        peers = (columns == column) & (abs(np.log(sizes / n)) < 1.5)
        seen = events[peers], sizes[peers]
        fits = [betabinom.logpmf(*seen, m * rate, m * (1 - rate)).sum() for m in priors]
        odds = np.exp(max(fits) - binom.logpmf(*seen, rate).sum())
        expected.append(
            n / (n + priors[np.argmax(fits)]) * max(1 - max(peers.sum() / 5, 1) / odds, 0)
        )
    assert max(expected) > 0.9
    np.testing.assert_allclose(
        credibility(counts, columns, counts.sum(axis=1)), expected, atol=1e-5
    )


@every_method
@pytest.mark.parametrize(("n_towns", "rate"), [(800, 0.5), (800, 0.03), (100, 0.3)])
def test_a_noise_column_of_many_categories_weighs_nothing(method, n_towns, rate):
    rng = np.random.default_rng(0)
    X, y = towns(rng.integers(n_towns, size=2000)), rng.random(2000) < rate
    assert not method.fit_transform(X, y).any()
    assert method.summary().loc["town", "iv"] == 0


@every_method
@pytest.mark.parametrize("n_rows", [3, 20])
def test_a_real_look_up_is_kept(method, n_rows):
    rng = np.random.default_rng(0)
    codes = rng.integers(700, size=700 * n_rows)
    y = (rng.random(700) < 0.5)[codes]
    assert (method.fit_transform(towns(codes), y)[:, 0] * (2 * y - 1)).min() > 0.5


@pytest.mark.parametrize("method", METHODS[:2], ids=["mdlp", "auto"])
def test_one_large_category_keeps_its_weight_among_many_of_noise(method):
    rng = np.random.default_rng(0)
    codes = np.append(np.zeros(100, int), rng.integers(1, 800, 1900))
    woe = method.fit_transform(towns(codes), rng.random(2000) < np.where(codes, 0.3, 0.8))[:, 0]
    assert woe[0] > 1.5
    assert woe[0] == woe.max()


@every_method
@pytest.mark.parametrize("odd", [np.nan, None, "rare"])
def test_one_odd_row_weighs_nothing_even_in_a_strong_column(method, odd):
    y = np.arange(1000) < 30
    X = pd.DataFrame({"x": [odd, *(y[1:] * 1.0 if odd is np.nan else np.where(y[1:], "a", "b"))]})
    woe = method.fit_transform(X, y)[:, 0]
    assert woe[1] > 3
    # Optimal bins group the rare category with the events.
    assert woe[0] == 0 or (odd == "rare" and isinstance(method, OptimalDiscretizer))


def test_more_rows_bring_the_weight_nearer_to_the_observed_one():
    x, y = np.repeat([[0], [1]], 10, axis=0), np.isin(np.arange(20), [0, 1, *range(13, 20)])
    found = [Partition.from_cuts([[0]]).with_woe(x, y, k).woe.sets[1] for k in (1, 3, 10, 1000)]
    assert found == sorted(found)
    assert found[0] < 0.7 * found[-1]
    assert found[-1] == pytest.approx(np.log(7 / 9 / (3 / 11)), rel=1e-3)


def test_a_stored_weight_is_used_as_it_is():
    stored = """{"format": "softcut.partition", "version": 1, "columns": [{"name": "x"}], "woe":
        {"event": "1", "sets": [-0.03], "missing": [4.18], "information_values": [0.14]}}"""
    loaded = PartitionTransformer(Partition.from_json(stored), "woe")
    assert loaded.transform(pd.DataFrame({"x": [1, None]})).tolist() == [[-0.03], [4.18]]
