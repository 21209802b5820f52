"""QuickReduct against its definition, and against fuzzy-rough-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from softcut import QuickReductSelector


def slow_degree(X, y, columns, approximation):
    similar = np.ones((len(y), len(y)))
    for name in columns:
        cells = X[name].to_numpy()
        alike = (cells[:, None] == cells).astype(float)
        if name != "kind":
            alike = np.nan_to_num(1 - abs(cells[:, None] - cells) / np.nanstd(cells)).clip(0)
        missing = X[name].isna().to_numpy()
        alike[np.ix_(missing, missing)] = 1
        similar = (similar + alike - 1).clip(0)
    apart = np.sort(1 - similar * (y[:, None] != y))
    if approximation == "strict":
        return apart[:, 0].mean()
    shares = np.arange(len(y) + 1) / len(y)
    rising, falling = (shares - 0.2).clip(0) ** 2 / 0.32, 1 - (1 - shares) ** 2 / 0.32
    return (apart @ np.diff(np.where(shares <= 0.6, rising, falling))).mean()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("approximation", ["strict", "averaged"])
def test_each_choice_follows_the_definition(seed, approximation):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(60, 5))).add_prefix("x").assign(kind=rng.choice([*"pq"], 60))
    y = (X["x0"] + (X["kind"] == "p") + rng.normal(size=60) > 0).to_numpy() + (
        X["x1"] > 1
    ).values * 2
    X = X.mask(rng.random(X.shape) < 0.05)
    chosen, degrees, goal = [], [0], slow_degree(X, y, X, approximation)
    while degrees[-1] < goal - 1e-12:
        found = {c: slow_degree(X, y, [*chosen, c], approximation) for c in X if c not in chosen}
        chosen.append(max(found, key=lambda column: round(found[column], 12)))
        degrees.append(found[chosen[-1]])
    fitted = QuickReductSelector(approximation=approximation).fit(X, y)
    assert X.columns[fitted.selected_].tolist() == chosen
    np.testing.assert_allclose(fitted.dependencies_, degrees[1:])


@pytest.mark.parametrize(
    ("name", "columns"), [("iris", [0, 1, 3]), ("wine", [2, 6]), ("breast_cancer", [0, 21, 27])]
)
def test_the_averaged_form_chooses_what_fuzzy_rough_learn_chose(name, columns):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    fitted = QuickReductSelector(approximation="averaged").fit(X, y)
    assert fitted.get_support(indices=True).tolist() == columns


def test_it_stops_at_max_features_and_refuses_too_many_pairs():
    X, y = datasets.load_wine(return_X_y=True)
    fitted = QuickReductSelector(max_features=2).fit(X, y)
    assert fitted.selected_.tolist() == QuickReductSelector().fit(X, y).selected_[:2].tolist()
    assert "max_features" in fitted.stop_reason_
    with pytest.raises(ValueError, match="every pair of rows"):
        QuickReductSelector().fit(np.zeros((10**6, 2)), np.arange(10**6) % 2)
