import numpy as np
import pytest

from softcut.evaluation.splitting.effective import effective_rows

ROWS = np.arange(3000)
TOSSES = np.random.default_rng(0).choice(["a", "b"], 3000)


@pytest.mark.parametrize(
    ("y", "given", "expected"),
    [
        (np.sort(TOSSES), {}, 3000),
        (TOSSES[ROWS // 6], {"groups": ROWS // 6}, 500),
        (TOSSES, {"groups": ROWS}, 3000),
        # A few large groups or periods, within which the class varies and the file is sorted by it.
        (np.sort(TOSSES.reshape(10, -1)).ravel(), {"groups": ROWS // 300}, 3000),
        (np.sort(TOSSES.reshape(10, -1)).ravel(), {"times": ROWS // 300}, 3000),
        (np.where(ROWS // 100 % 2, "a", "b"), {"times": ROWS[::-1]}, 30),
        (np.sqrt(ROWS), {"times": ROWS}, 30),
    ],
)
def test_rows_count_for_less_only_where_the_target_repeats(y, given, expected):
    assert effective_rows(y, **given) == pytest.approx(expected, rel=0.1)
