import numpy as np
import pandas as pd
import pytest
from reference import messy_table
from sklearn.datasets import load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from softcut import FCMFuzzifier, FuzzyRoughSelector, MDLPDiscretizer, Partition
from softcut.select import _measures
from softcut.study.data.generated import lin_cunningham

X60 = np.arange(60.0)
Y60 = X60 >= 30
SEARCHES = [{}] + [
    {"algorithm": algorithm, "ties": ties, "domain": domain}
    for algorithm in ("frsar", "bhatt", "bhatt_listing")
    for ties, domain in (("first", "compact"), ("lookahead", "full"))
]
every_search = pytest.mark.parametrize(
    "params", SEARCHES, ids=lambda params: "-".join(params.values()) or "default"
)


def picks(X, y, **params):
    return FuzzyRoughSelector(**params).fit(X, y).selected_.tolist()


def three_signals(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(400, 25))
    return X, X[:, [3, 11, 20]].sum(axis=1) + 0.5 * rng.normal(size=400) > 0


def noise(seed, n_columns=10):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(100, n_columns)), rng.integers(2, size=100)


def test_the_default_finds_three_signals_among_noise():
    found = [set(picks(*three_signals(seed))) for seed in range(10)]
    assert sum(each >= {3, 11, 20} and len(each) <= 4 for each in found) >= 8


def test_the_default_finds_the_inputs_of_the_synthetic_function():
    found = [set(picks(*lin_cunningham(random_state=seed))) for seed in range(10)]
    assert found.count({0, 1}) >= 8


def test_shuffles_keep_noise_out():
    def fooled(**params):
        return sum(bool(picks(*noise(seed, 30), min_features=0, **params)) for seed in range(40))

    assert fooled() <= 6  # 1 in 20 is expected
    assert fooled(n_shuffles=0) >= 20


def test_the_default_gives_the_same_answer_each_time():
    for seed in range(10):
        first, second = (FuzzyRoughSelector().fit(*noise(seed)).trace_ for _ in range(2))
        pd.testing.assert_frame_equal(first.drop(columns="seconds"), second.drop(columns="seconds"))


def test_a_classifier_holds_up_on_the_picks():
    X, y = load_wine(return_X_y=True)
    steps = StandardScaler(), LogisticRegression()
    few = cross_val_score(make_pipeline(FuzzyRoughSelector(), *steps), X, y).mean()
    assert few > cross_val_score(make_pipeline(*steps), X, y).mean() - 0.05
    assert len(picks(X, y, max_rounds=1)) <= X.shape[1] / 2
    assert len(picks(X, y)) < X.shape[1]


def test_a_weak_column_is_kept_only_for_min_features_and_the_selector_says_so():
    X, y = X60[:, None], X60 % 2
    assert "min_features, with no sure gain: 'x0'" in FuzzyRoughSelector().fit(X, y).stop_reason_
    strict = FuzzyRoughSelector(min_features=0).fit(X, y)
    with pytest.warns(UserWarning, match="No column was selected. Stopped because no "):
        assert strict.transform(X).shape == (60, 0)
    assert "min_features" not in FuzzyRoughSelector().fit(X, Y60).stop_reason_


def test_min_features_extends_the_search():
    X, y = three_signals(0)
    more = picks(X, y, min_features=8)
    assert (len(more), more[:3]) == (8, picks(X, y)[:3])
    assert len(picks(X[:, :4], y, min_features=8)) == 4


def test_the_work_of_a_deep_level_is_bounded():
    trace = FuzzyRoughSelector(min_features=12, n_shuffles=0).fit(*noise(0, 12)).trace_
    assert (trace["work"] <= (trace["nodes"] + 1) * 100 * 16 * 2).all()


@every_search
def test_searches_end_on_duplicates_and_constants(params):
    X = np.column_stack([np.ones(60), X60, X60, X60 * 1.8 + 32, np.full(60, np.nan)])
    assert picks(X, Y60, **params) == [1]
    assert picks(X[:, [0, 0, 4]], Y60, **params) == []


@every_search
def test_scale_labels_order_and_missing_rows_do_not_matter(params):
    X, y = (part[:120] for part in three_signals(0))
    X = X[:, [0, 3, 11, 20]]
    expected = picks(X, y, **params)
    assert expected
    assert picks(X * 1e-10, y, **params) == picks(X + 1.7e9, y, **params) == expected
    words = pd.Series(np.where(y, "b", "a"), index=np.arange(120)[::-1])
    assert picks(X, words, **params) == picks(X[::-1], y[::-1], **params) == expected
    padded = np.vstack([np.full((20, 4), np.nan), X])
    assert picks(padded, [*[False, True] * 10, *y], **params)[0] == expected[0]


@every_search
def test_nominal_columns_and_missingness_can_decide(params):
    X = pd.DataFrame({"noise": X60 * 7 % 11, "kind": np.where(Y60, "p", "q")})
    assert picks(X, Y60, **params)[0] == 1
    assert picks(X.assign(kind=np.where(Y60, np.nan, 1.0)), Y60, **params)[0] == 1


def test_lookahead_takes_the_tied_column_that_leads_further():
    # Each column alone settles two of the eight rows. Only b and c together settle all.
    X = pd.DataFrame({"a": [*"ppqqqqqq"], "b": [*"ppqqqrrr"], "c": [*"pppqqqrr"]})
    y = [0, 0, 1, 0, 0, 1, 0, 0]
    assert picks(X, y, algorithm="bhatt") == [0, 2, 1]
    assert picks(X, y, algorithm="bhatt", ties="lookahead") == [1, 2]


def test_a_column_that_lowers_gamma_is_rejected_for_good():
    X = pd.DataFrame({"x": X60, "noise": X60 * 7 % 11, "other": X60 * 5 % 13})
    bhatt, frsar = (FuzzyRoughSelector(algorithm=a).fit(X, Y60).trace_ for a in ("bhatt", "frsar"))
    assert bhatt["rejected"].tolist() == [[], ["noise", "other"]]
    assert frsar["rejected"].tolist() == [[], []]


@every_search
def test_the_budget_stops_a_search_and_keeps_its_levels(params):
    X, y = three_signals(0)
    X = X[:, [3, 11, 20]].round(1)
    params = params | {"partitioner": FCMFuzzifier(n_sets=5)}
    whole = FuzzyRoughSelector(**params).fit(X, y)
    work = whole.trace_["work"].sum()
    assert FuzzyRoughSelector(max_work=work, **params).fit(X, y).status_ == whole.status_
    with pytest.warns(ConvergenceWarning, match="max_work"):
        cut = FuzzyRoughSelector(max_work=work - 1, **params).fit(X, y)
    assert (cut.status_, len(cut.trace_)) == ("budget", len(whole.trace_) - 1)
    assert cut.selected_.tolist() == whole.selected_.tolist()[: len(cut.trace_)]


@pytest.mark.parametrize("params", SEARCHES[:3])
def test_a_search_stops_before_it_exhausts_memory(params, monkeypatch):
    monkeypatch.setattr(_measures, "MOST_PAIRS", 100)
    X, y = three_signals(0)
    with pytest.warns(ConvergenceWarning, match="would hold over"):
        assert FuzzyRoughSelector(**params).fit(X[:, [3, 11, 20]], y).status_ == "budget"


def test_any_partitioner_will_do():
    X = np.column_stack([X60 * 7 % 11, X60])
    for partitioner in MDLPDiscretizer(), Partition.from_cuts([[5.0], [29.5]]):
        assert picks(X, Y60, partitioner=partitioner) == [1]
        exact = FuzzyRoughSelector(algorithm="bhatt", partitioner=partitioner).fit(X, Y60)
        assert (exact.selected_.tolist(), exact.status_) == ([1], "complete")


def test_the_task_follows_the_target():
    X = np.column_stack([X60 * 7 % 11, X60])
    assert FuzzyRoughSelector().fit(X, Y60 * 1.0).target_partition_ is None
    assert FuzzyRoughSelector().fit(X, X60 / 7).target_partition_.n_sets.tolist() == [3]
    for y in X60 * 1e-10, X60 + 1.7e9, X60.astype(int):
        assert picks(X, y, task="regression") == [1]
    assert picks(X, X60.astype(int)) == [1]
    with pytest.raises(ValueError, match="y is continuous"):
        picks(X, X60 / 7, task="classification")
    with pytest.raises(ValueError, match="y is continuous"):
        picks(X, X60 / 7, partitioner=MDLPDiscretizer())
    with pytest.raises(ValueError, match="target_partitioner"):
        picks(X, X60 / 7, target_partitioner=MDLPDiscretizer())


def test_transform_keeps_names_and_types():
    X, y = messy_table(0, imprecise=True)
    selector = FuzzyRoughSelector(min_features=4).fit(X, y)
    pd.testing.assert_frame_equal(selector.transform(X), X)
    assert selector.get_feature_names_out().tolist() == X.columns.tolist()


def test_progress_is_shown_only_on_request(capsys):
    picks(X60[:, None], Y60)
    assert capsys.readouterr().err == ""
    picks(X60[:, None], Y60, verbose=2)
    assert "1level" in capsys.readouterr().err


def test_settings_of_gamma_are_refused_for_the_averaged_measure():
    with pytest.raises(ValueError, match="set algorithm"):
        picks(X60[:, None], Y60, domain="full")
