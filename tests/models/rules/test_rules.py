"""The rule bases against slow, obvious versions, and on odd input."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from reference import by_column, trapezoid
from sklearn.base import clone, is_classifier

from softcut import (
    FCMFuzzifier,
    MDLPDiscretizer,
    Partition,
    RuleBaseClassifier,
    WangMendelRegressor,
)
from softcut.models.rules import _tuning

X60 = np.arange(60.0).reshape(-1, 1)
Y60 = np.arange(60) >= 30


def as_published(**params):
    sets = {"partitioner": FCMFuzzifier(n_sets=5), "target_partitioner": FCMFuzzifier(n_sets=9)}
    return WangMendelRegressor(**sets | params)


@pytest.fixture(params=[RuleBaseClassifier, as_published], ids=["classes", "quantity"])
def model(request):
    return request.param(n_generations=45, population_size=12, random_state=0)


def messy(seed, classes, n=70):
    """A table with missing values and a nominal column, its target, and sets, some with gaps."""
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(n, 3)).round(1)
    y = numbers[:, 0] + numbers[:, 1] ** 2 + rng.normal(size=n)
    numbers[:, 1:][rng.random((n, 2)) < 0.05] = np.nan
    X = pd.DataFrame(numbers, columns=list("abc")).assign(kind=rng.choice([*"pqr"], n))
    shapes = [{}, {"shape": "hull"}, {"shape": "hull", "hull_level": 0.8}]
    partition = FCMFuzzifier(**shapes[seed % 3]).fit(X).partition_
    return X, np.digitize(y, [0, 1.5]) if classes else y, partition


def as_numbers(X):
    return X.assign(kind=X["kind"].map({"p": 0, "q": 1, "r": 2})).to_numpy(float)


def strengths(premises, X, t_norm):
    """By rule and row."""
    columns = as_numbers(X).T
    degrees = [
        [np.where(np.isnan(x), 1, trapezoid(x, s)) for x, s in zip(columns, premise, strict=True)]
        for premise in premises
    ]
    return t_norm(degrees, axis=1)


def slow_predict(fitted, untuned, X_train, X):
    premises, outputs, labels, n_classes = fitted.rules_
    fired = strengths(premises, X, np.min if n_classes else np.prod)
    spans = np.nanmax(as_numbers(X_train), axis=0) - np.nanmin(as_numbers(X_train), axis=0)
    predictions = []
    for row, weights in zip(as_numbers(X), fired.T, strict=True):
        if not weights.any():
            cores = untuned.rules_.premises
            gaps = np.nan_to_num(np.abs(np.clip(row, cores[:, :, 1], cores[:, :, 2]) - row))
            gaps = np.column_stack([gaps[:, :3] / spans[:3], gaps[:, 3] > 0])
            predictions.append((labels if n_classes else outputs)[gaps.sum(axis=1).argmin()])
        elif n_classes:
            votes = weights * outputs
            predictions.append(labels[votes == votes.max()].min())
        else:
            predictions.append(weights @ outputs / weights.sum())
    return np.array(predictions)


def loss(fitted, X, y):
    errors = fitted.predict(X) - y
    return np.count_nonzero(errors) if is_classifier(fitted) else errors @ errors


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("weighting", ["confidence", "lower"])
def test_classes_and_weights_follow_their_definition(seed, weighting):
    X, y, partition = messy(seed, classes=True)
    fitted = RuleBaseClassifier(partitioner=partition, weighting=weighting).fit(X, y)
    assert fitted.n_rules_ == len(np.unique(np.nan_to_num(partition.codes(X), nan=-1), axis=0))
    premises, weights, labels, _ = fitted.rules_
    members = y == np.arange(3)[:, None]
    for fired, weight, label in zip(strengths(premises, X, np.min), weights, labels, strict=True):
        if not fired.any():
            assert 1 / 3 <= weight <= 1
            continue
        support = np.maximum(1 - fired, members).min(axis=1)
        if weighting == "confidence" or not support.any():
            support = np.minimum(fired, members).sum(axis=1) / fired.sum()
        assert weight == pytest.approx(support.max()) == support[label]


@pytest.mark.parametrize("seed", [0, 3, 6])
def test_of_the_rows_with_one_premise_the_highest_degree_sets_the_output(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.random((80, 2)), rng.random(80)
    fitted = as_published().fit(X, y)
    target = FCMFuzzifier(n_sets=9).fit(y[:, None])
    best = {}
    for *sets, output in zip(
        *by_column(fitted.partition_, X), target.transform(y[:, None]), strict=True
    ):
        claim = np.prod([each.max() for each in (*sets, output)]), output.argmax()
        premise = tuple(each.argmax() for each in sets)
        best[premise] = max(best.get(premise, claim), claim)
    expected = [target.centres_[0][best[premise][1]] for premise in sorted(best)]
    np.testing.assert_allclose(fitted.rules_.outputs, expected)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("tune", [False, True])
def test_predictions_follow_their_definition(model, seed, tune):
    X, y, partition = messy(seed, is_classifier(model))
    untuned = clone(model.set_params(partitioner=partition)).fit(X, y)
    model.set_params(tune=tune).fit(X, y)
    unseen = messy(seed + 100, classes=False)[0]
    np.testing.assert_allclose(model.predict(unseen), slow_predict(model, untuned, X, unseen))


@pytest.mark.parametrize("seed", range(6))
def test_tuning_never_worsens_the_training_score(model, seed):
    X, y, partition = messy(seed, is_classifier(model))
    before = loss(model.set_params(partitioner=partition).fit(X, y), X, y)
    assert len(model.tuning_losses_) == 0
    losses = model.set_params(tune=True, n_generations=301).fit(X, y).tuning_losses_
    assert len(losses) == 302
    assert (np.diff(losses) <= 0).all()
    np.testing.assert_allclose(losses[[0, -1]], [before, loss(model, X, y)], rtol=1e-9)
    assert losses[-1] < before or before == 0


@pytest.mark.parametrize("seed", range(3))
def test_every_individuals_amended_loss_is_that_of_its_rules(model, seed, monkeypatch):
    X, y, partition = messy(seed, is_classifier(model))
    untuned = clone(model.set_params(partitioner=partition, mutation_rate=0.9)).fit(X, y)
    evolve, seen = _tuning.evolve, []

    def checked(problem, versions, free, parents, *rest):
        evolve(problem, versions, free, parents, *rest)
        for genes, amended in zip(parents.genes, parents.losses, strict=True):
            rules = {"premises": versions.premises[genes], "outputs": versions.outputs[genes]}
            untuned._keep(replace(untuned._model, rules=untuned.rules_._replace(**rules)))
            seen.append((amended, loss(untuned, X, y)))

    monkeypatch.setattr(_tuning, "evolve", checked)
    model.set_params(tune=True, n_generations=80).fit(X, y)
    assert len(set(seen)) > 1
    np.testing.assert_allclose(*np.transpose(seen), rtol=1e-9)


def test_tuning_keeps_shapes_and_categories_and_follows_its_seed(model):
    X, y, _ = messy(0, is_classifier(model))
    before = model.fit(X, y).rules_.premises
    after = model.set_params(tune=True).fit(X, y).rules_.premises
    assert (after[..., 1:] >= after[..., :-1]).all()
    np.testing.assert_array_equal(np.isinf(after), np.isinf(before))
    np.testing.assert_array_equal(after[..., 1] == after[..., 2], before[..., 1] == before[..., 2])
    np.testing.assert_array_equal(after[:, 3], before[:, 3])
    np.testing.assert_array_equal(model.fit(X, y).rules_.premises, after)
    assert not np.array_equal(model.set_params(random_state=1).fit(X, y).rules_.premises, after)
    np.testing.assert_array_equal(model.set_params(mutation_rate=0).fit(X, y).rules_[0], before)


def test_tuning_shows_progress_only_on_request(model, capsys):
    model.set_params(tune=True).fit(X60, Y60)
    assert capsys.readouterr().err == ""
    model.set_params(verbose=True).fit(X60, Y60)
    assert "45/45" in capsys.readouterr().err


def test_tuning_that_would_exhaust_memory_is_refused(model):
    with pytest.raises(ValueError, match="would take over 4 GiB"):
        model.set_params(tune=True, population_size=10**7).fit(X60, Y60)


@pytest.mark.parametrize("tune", [False, True])
def test_scale_offset_and_empty_rows_do_not_matter(model, tune):
    y = Y60 if is_classifier(model) else np.sin(X60[:, 0] / 9)
    expected = model.set_params(tune=tune).fit(X60, y).predict(X60)
    for X in X60 * 1e-10, X60 + 1.7e9:
        np.testing.assert_allclose(model.fit(X, y).predict(X), expected, atol=1e-4)
    if is_classifier(model):
        model.fit(np.vstack([np.full((20, 1), np.nan), X60]), [*[True] * 20, *y])
        np.testing.assert_array_equal(model.predict(X60), expected)
    assert np.isfinite(model.predict([[np.nan]])).all()


def test_far_values_take_the_outermost_rule_even_of_closed_sets(model):
    closed = Partition([[[-1, 5, 25, 30], [29, 35, 55, 60]]])
    for partitioner in model.partitioner, closed:
        model.set_params(partitioner=partitioner).fit(X60, Y60)
        assert model.predict([[-999], [999]]).tolist() == [0, 1]


@pytest.mark.parametrize("tune", [False, True])
def test_nominal_and_constant_tables(model, tune):
    X = pd.DataFrame({"kind": np.where(Y60, "p", "q"), "one": 1.0, "empty": np.nan})
    model.set_params(tune=tune)
    np.testing.assert_array_equal(model.fit(X, Y60).predict(X), Y60)
    assert model.to_text().startswith("IF kind is p THEN")
    assert np.isfinite(model.predict(X.assign(kind="new", empty=1.0))).all()
    assert model.fit(X[["one"]], Y60).to_text().startswith("IF anything THEN")


def test_tied_rows_give_the_same_rules_in_any_order(model):
    X, y = pd.DataFrame({"kind": [*"pq"] * 15}), np.arange(30) // 2 % 3
    assert model.fit(X, y).to_text() == model.fit(X[::-1], y[::-1]).to_text()


def test_a_constant_or_shifted_target_is_predicted():
    regressor, y = as_published(tune=True, n_generations=50, random_state=0), X60[:, 0] ** 2
    np.testing.assert_allclose(regressor.fit(X60, np.full(60, 7.0)).predict(X60), 7)
    expected = regressor.fit(X60, y).predict(X60)
    shifted = regressor.fit(X60, y + 1.7e9).predict(X60)
    np.testing.assert_allclose(shifted - 1.7e9, expected, atol=1e-3)


def test_a_value_on_a_crisp_cut_belongs_to_the_lower_rule():
    classifier = RuleBaseClassifier(partitioner=MDLPDiscretizer()).fit(X60, Y60)
    assert classifier.predict([[29.5], [29.500001]]).tolist() == [False, True]
    assert classifier.to_text().splitlines() == [
        "IF x0 is at most 29.5 THEN False (weight 1.00)",
        "IF x0 is above 29.5 THEN True (weight 1.00)",
    ]
    assert "at most 1700000029.5 " in classifier.fit(X60 + 1.7e9, Y60).to_text()


def test_text_keeps_close_cuts_apart():
    close = Partition.from_cuts([[1.0000001, 1.0000002]])
    fitted = RuleBaseClassifier(partitioner=close).fit([[0], [1.00000015], [2]], [*"aba"])
    assert [line.split(" THEN")[0] for line in fitted.to_text().splitlines()] == [
        "IF x0 is at most 1.0000001",
        "IF x0 is from 1.0000001 to 1.0000002",
        "IF x0 is above 1.0000002",
    ]
