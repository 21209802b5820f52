import numpy as np
import pandas as pd
import pytest
from skfuzzy import cmeans

from softcut import FCMFuzzifier

BASE = np.arange(60.0).reshape(-1, 1)


def lumpy(seed):
    """Rounded, so that values repeat."""
    rng = np.random.default_rng(seed)
    return (rng.normal(size=91) + 4 * rng.integers(3, size=91)).round(1)


def degrees(x, centres, m=2.0):
    closeness = np.fmax(np.abs(x - centres[:, None]), 1e-12) ** (-2 / (m - 1))
    return closeness / closeness.sum(axis=0)


@pytest.mark.filterwarnings("ignore:::skfuzzy")
@pytest.mark.parametrize("m", [1.5, 2.0, 3.0])
@pytest.mark.parametrize("n_sets", [2, 3, 6])
@pytest.mark.parametrize("rounds", [1, 40])
def test_centres_agree_with_scikit_fuzzy_on_the_same_start(n_sets, m, rounds):
    x = lumpy(n_sets)
    start = np.quantile(np.unique(x), (np.arange(n_sets) + 0.5) / n_sets)
    theirs = cmeans(x[None], n_sets, m, error=0, maxiter=rounds, init=degrees(x, start, m))
    assert theirs[5] == rounds
    ours = FCMFuzzifier(n_sets=n_sets, m=m, tol=0, max_iter=rounds).fit(x[:, None])
    np.testing.assert_allclose(ours.centres_[0], np.sort(theirs[0].ravel()), atol=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_converged_centres_are_the_weighted_means_of_their_clusters(seed):
    x = lumpy(seed)
    fitted = FCMFuzzifier().fit(x[:, None])
    weights = degrees(x, fitted.centres_[0]) ** 2
    np.testing.assert_allclose(weights @ x / weights.sum(axis=1), fitted.centres_[0], atol=1e-4)
    assert 1 < fitted.n_iter_ < fitted.max_iter


def test_neighbours_put_feet_on_centres_so_memberships_sum_to_one():
    x = lumpy(0)[:, None]
    fitted = FCMFuzzifier().fit(x)
    (p, q, r), inf = fitted.centres_[0], np.inf
    expected = [[-inf, -inf, p, q], [p, q, q, r], [q, r, inf, inf]]
    np.testing.assert_array_equal(fitted.partition_.sets(0), expected)
    np.testing.assert_allclose(fitted.transform(x).sum(axis=1), 1)
    np.testing.assert_allclose(fitted.cuts_[0], [(p + q) / 2, (q + r) / 2], rtol=5e-6)


@pytest.mark.parametrize("level", [0, 0.2, 0.6])
@pytest.mark.parametrize("m", [2.0, 1.7])
def test_hulls_reach_the_extreme_members(level, m):
    x = lumpy(1)
    fitted = FCMFuzzifier(n_sets=4, shape="hull", hull_level=level, m=m).fit(x[:, None])
    sets = fitted.partition_.sets(0)
    members = [x[row >= level] for row in degrees(x, fitted.centres_[0], m)]
    assert sets[1:, 0].tolist() == [each.min() for each in members[1:]]
    assert sets[:-1, 3].tolist() == [each.max() for each in members[:-1]]


@pytest.mark.parametrize("shape", ["neighbours", "hull"])
class TestOddColumns:
    def test_few_values_get_a_set_each(self, shape):
        fitted = FCMFuzzifier(n_sets=9, shape=shape).fit([[0], [1], [1], [0]])
        assert fitted.centres_[0].tolist() == [0, 1]
        assert fitted.transform([[0], [1], [-999], [999]]).tolist() == [[1, 0], [0, 1]] * 2

    @pytest.mark.parametrize("m", [1.0001, 10])
    def test_extreme_fuzziness_gives_finite_ascending_centres(self, shape, m):
        centres = FCMFuzzifier(n_sets=5, m=m, shape=shape).fit(BASE).centres_[0]
        assert len(centres) == 5
        assert (np.diff([-1, *centres, 60]) > 0).all()

    @pytest.mark.parametrize("moved", [BASE * 1e-10, BASE + 1.7e9, (BASE - 30) * 5e306])
    def test_scale_and_offset_do_not_matter(self, shape, moved):
        fuzzifier = FCMFuzzifier(shape=shape)
        expected = fuzzifier.fit_transform(BASE)
        np.testing.assert_allclose(fuzzifier.fit_transform(moved), expected, atol=1e-5)

    def test_order_missing_values_and_other_columns_change_nothing(self, shape):
        x, fuzzifier = lumpy(2), FCMFuzzifier(shape=shape)
        expected = fuzzifier.fit(x[:, None]).partition_.sets(0)
        X = pd.DataFrame(
            {"empty": np.nan, "x": [*[np.nan] * 20, *x[::-1]], "one": 1.0, "kind": [*"abc"] * 37}
        )
        np.testing.assert_array_equal(fuzzifier.fit(X).partition_.sets("x"), expected)
        assert [len(centres) for centres in fuzzifier.centres_] == [0, 3, 1, 0]
        assert fuzzifier.summary()["reason"].tolist()[:3] == [
            "all values are missing",
            "",
            "constant",
        ]
        assert (fuzzifier.transform(X)[:20, 1:4] == 0).all()


@pytest.mark.parametrize(
    "params", [{"n_sets": 1}, {"m": 1}, {"m": 0.5}, {"hull_level": 2}, {"tol": -1}, {"max_iter": 0}]
)
def test_values_out_of_range_name_their_parameter(params):
    with pytest.raises(ValueError, match=f"^{next(iter(params))} must"):
        FCMFuzzifier(**params).fit(BASE)
