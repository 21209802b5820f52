import numpy as np
import pandas as pd
import pytest
from project import own_table, run_here
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from softcut.evaluation import metrics
from softcut.evaluation.metrics import METRICS, Metric, Predicted, Scorer, metric_named
from softcut.evaluation.scoring import metrics_by_split


def held_out_scores(found):
    suited = (each for each in METRICS.values() if each.regression == (found.y.dtype.kind == "f"))
    return {each.name: each.formula(found) for each in suited}


def check_metric(name, y):
    metric_named(name).check(y)


@pytest.mark.parametrize("n_classes", [2, 3, 5])
def test_scores_of_classes_equal_scikit_learns(n_classes):
    rng = np.random.default_rng(n_classes)
    y, predicted = rng.integers(n_classes, size=(2, 60))
    shares = rng.multinomial(4, np.ones(n_classes) / n_classes, 60) / 4  # with ties and zeros
    values = shares[:, 1] if n_classes == 2 else shares
    assert held_out_scores(Predicted(y, predicted, shares, None, n_classes)) == pytest.approx(
        {
            "accuracy": sk.accuracy_score(y, predicted),
            "balanced_accuracy": sk.balanced_accuracy_score(y, predicted),
            "kappa": sk.cohen_kappa_score(y, predicted),
            "roc_auc": sk.roc_auc_score(y, values, multi_class="ovr"),
            "log_loss": sk.log_loss(y, shares),
            "brier": sk.brier_score_loss(y, shares, scale_by_half=False),
        }
    )


def test_scores_of_a_quantity_equal_scikit_learns():
    y, predicted = np.random.default_rng(0).normal(size=(2, 30))
    found = held_out_scores(Predicted(y, predicted))
    assert found["r2"] == pytest.approx(sk.r2_score(y, predicted))
    assert found["rmse"] == pytest.approx(sk.root_mean_squared_error(y, predicted))


def test_a_split_scores_the_classes_that_it_has_and_one_class_is_too_few():
    rows = pd.DataFrame({"split": [0, 0, 1, 1], "part": "test", "variant": ""})
    rows["actual"] = rows["predicted"] = pd.Categorical([*"abaa"])
    for label, shares in zip("abc", [[0.8, 0.1, 1, 1], [0.2, 0.9, 0, 0], 0.0], strict=True):
        rows[f"probability:{label}"] = shares
    found = metrics_by_split(rows)
    assert found[0]["test_roc_auc"] == found[0]["test_balanced_accuracy"] == 1
    assert set(found[1]) == {"test_accuracy", "test_log_loss", "test_brier"}
    assert metrics_by_split(rows[2:])[1]["test_balanced_accuracy"] == 1


@pytest.mark.parametrize("rare", ["a", "z"])
@pytest.mark.parametrize(
    ("model", "names"),
    [
        (SVC(tol=1e-9), ["f1", "average_precision", "roc_auc", "matthews_corrcoef"]),
        (LogisticRegression(), ["recall", "neg_brier_score", "average_precision", "f1_macro"]),
    ],
)
def test_a_scorer_takes_the_rarer_class_as_positive(model, names, rare):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 2))
    is_rare = X[:, 0] + rng.normal(size=100) > 0.8
    y = np.where(is_rare, rare, "m")
    for name in names:
        expected = sk.get_scorer(name)(model.fit(X, is_rare.astype(int)), X, is_rare.astype(int))
        assert Scorer.for_table(name, y)(model.fit(X, y), X, y) == pytest.approx(expected, abs=1e-3)


def test_each_of_scikit_learns_scorers_suits_one_task():
    def suits(name, y):
        try:
            check_metric(name, np.array(y))
        except ValueError:
            return False
        return True

    for name in sk.get_scorer_names():
        if not name.endswith("_samples"):  # which is for several labels a row
            assert suits(name, [*"abab"]) != suits(name, [1.0, 2.5, 4.0]), name


@pytest.mark.parametrize(
    ("name", "y", "message"),
    [
        ("acuracy", [*"ab"], "Did you mean 'accuracy'"),
        ("r2", [*"ab"], "scores a quantity, but the target is classes"),
        ("f1_macro", [1.0, 2.0], "scores classes, but the target is a quantity"),
        ("f1", [*"abc"], "cannot score 3 classes.*Try f1_macro"),
    ],
)
def test_an_unfit_metric_is_explained(name, y, message):
    with pytest.raises(ValueError, match=message):
        check_metric(name, np.array(y))


def test_a_new_metric_is_one_entry(tmp_path, monkeypatch):
    def mae(found):
        return float(np.abs(found.y - found.predicted).mean())

    monkeypatch.setitem(metrics.METRICS, "mae", Metric("mae", "MAE", mae, regression=True, sign=-1))
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=60).round(3)})
    study = {"methods": ["svm"], "metric": "mae"}
    results = run_here(
        tmp_path, own_table(tmp_path, frame.assign(y=3 * frame["x"]), study, regression=True)
    )
    assert results.metric("mine").title == "MAE"
    assert results.differences("mine", "svm", "constant").min() > 1
    metric_named.cache_clear()
