import numpy as np
import pytest

from softcut._decimals import _rounded


@pytest.mark.parametrize("digits", [6, 15])
def test_rounding_is_pythons_at_ties_and_at_any_magnitude(digits):
    rng = np.random.default_rng(digits)
    ties = (rng.integers(10**5, 10**6, 2000) + 0.5) / 10.0 ** rng.integers(0, 12, 2000)
    points = np.append(ties, rng.normal(size=2000) * 10.0 ** rng.integers(-30, 30, 2000))
    places = digits - 1 - np.floor(np.log10(np.abs(points))).astype(int)
    assert _rounded(points, places).tolist() == list(map(round, points.tolist(), places.tolist()))
