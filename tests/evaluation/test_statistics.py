import numpy as np
import pytest
from scipy import stats

from softcut.evaluation.statistics import (
    corrected_resampled_t,
    critical_difference,
    friedman,
    holm,
    rank_methods,
    wilcoxon_as_in_r,
    wilcoxon_exact,
)


@pytest.mark.parametrize("seed", range(10))
def test_the_exact_test_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    untied = rng.normal(0.5, 1, 12)
    expected = stats.wilcoxon(untied, method="exact").pvalue
    assert wilcoxon_exact(untied)[0] == pytest.approx(expected)
    assert wilcoxon_as_in_r(untied) == pytest.approx(expected)
    tied = rng.choice([-2, -1, 1, 2, 3], 7)
    every_sign = stats.PermutationMethod(n_resamples=np.inf)
    assert wilcoxon_exact(tied)[0] == pytest.approx(stats.wilcoxon(tied, method=every_sign).pvalue)


def test_the_floor_counts_only_non_zero_differences():
    assert wilcoxon_exact([1, 2, 3, 4, 5, 0]) == (0.0625, 0.0625)
    assert wilcoxon_exact([0, 0]) == (1, 1)


def test_ties_get_the_normal_approximation_even_with_rounding_errors():
    differences = [0.3 - 0.2, 0.2 - 0.1, 0.1, -0.2, 0.3, 0.4]
    # Ranks 2, 2, 2, 4, 5, 6: the positive sum is 17, against a mean of 10.5.
    z = (17 - 10.5 - 0.5) / np.sqrt(6 * 7 * 13 / 24 - (27 - 3) / 48)
    assert wilcoxon_as_in_r(differences) == pytest.approx(2 * stats.norm.sf(z))
    assert wilcoxon_as_in_r([0.0] * 15) == 1


def test_the_corrected_test_is_a_t_test_with_a_wider_variance():
    differences = np.random.default_rng(0).normal(0.5, 1, 15)
    plain = stats.ttest_1samp(differences, 0)
    assert corrected_resampled_t(differences, 0) == pytest.approx(plain.pvalue)
    expected = 2 * stats.t.sf(abs(plain.statistic) / np.sqrt(1 + 15 / 4), 14)
    assert corrected_resampled_t(differences, 1 / 4) == pytest.approx(expected)
    assert corrected_resampled_t([0.0] * 15, 1 / 4) == 1


def test_holm_steps_down_and_skips_missing_tests():
    found = holm([0.04, np.nan, 0.01, 0.03, 0.9, 0.005])
    np.testing.assert_allclose(found, [0.09, np.nan, 0.04, 0.09, 0.9, 0.025])
    assert holm([0.6, 0.7]).tolist() == [1, 1]


def test_ranks_and_friedman_agree_with_scipy():
    scores = np.random.default_rng(0).integers(5, 10, (12, 5)) / 10
    blurred = scores + np.arange(5) * 1e-15  # as sums of fractions are
    assert np.array_equal(rank_methods(blurred), stats.rankdata(-scores, axis=1))
    assert friedman(blurred) == pytest.approx(tuple(stats.friedmanchisquare(*scores.T)))
    assert friedman(np.ones((4, 3))) == (0, 1)


def test_the_critical_difference_is_demsars():
    # Demšar (2006): q is 2.569 for four methods, which gives 1.25 on his fourteen datasets.
    assert critical_difference(4, 14) == pytest.approx(2.569 * (20 / 84) ** 0.5, abs=1e-3)
