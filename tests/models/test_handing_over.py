"""The text, the SQL and the JSON of rules and scorecards each give the model's predictions."""

import json
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
import sqlglot
from databases import DIALECTS, every_dialect, run
from read_text import evaluate
from sklearn.base import is_classifier
from sklearn.exceptions import NotFittedError

from softcut import (
    FCMFuzzifier,
    FuzzyRuleClassifier,
    FuzzyRuleRegressor,
    Partition,
    RuleBaseClassifier,
    ScorecardClassifier,
    ScorecardRegressor,
    WangMendelRegressor,
)

NAMES = ['net "pay"; --', "größe AND mass", "hour", "it's", "select"]
KINDS = ["a, b", "missing", "it's", "x'); DROP TABLE t; --", "two\nlines", "plain"]
CLASSES = np.array(["a: 1", "it's", "well"])
CATEGORIES = [None, None, None, [KINDS[:2], *KINDS[2:]], [False, True]]
CUTS = [[-1, 0, 0.1 + 0.2, 1], [0.5], [7, 8, 16.5], [], []]
PARTITIONERS = {
    "own": None,
    "crisp": Partition.from_cuts(CUTS, names=NAMES, categories=CATEGORIES),
    "hulls": FCMFuzzifier(n_sets=4, shape="hull", hull_level=0.8),
}
TUNED = {"tune": True, "n_generations": 20, "random_state": 0}
ADDITIVE = {
    "rules 2": (FuzzyRuleClassifier, 2, {}),
    "rules 3": (FuzzyRuleClassifier, 3, {}),
    "rules 0": (FuzzyRuleRegressor, 0, {}),
    "card 2": (ScorecardClassifier, 2, {}),
    "card 3": (ScorecardClassifier, 3, {}),
    "card 0": (ScorecardRegressor, 0, {}),
}
MODELS = ADDITIVE | {
    "base 2": (RuleBaseClassifier, 2, {"weighting": "lower"}),
    "base 3": (RuleBaseClassifier, 3, TUNED),
    "base 0": (WangMendelRegressor, 0, TUNED),
}
every_partitioner = pytest.mark.parametrize("sets", PARTITIONERS)


def table(seed, n):
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(2, n)).round(1)
    hour, kind, flag = rng.integers(24, size=n), rng.integers(6, size=n), rng.random(n) < 0.3
    b[rng.random(n) < 0.2] = np.nan
    y = a * ~flag + np.isnan(b) + np.nan_to_num(b) / 2 + 3 * (hour == 8) + (kind % 2) * (a > 0)
    kinds = pd.Series(np.array(KINDS)[kind]).mask(rng.random(n) < 0.1)
    frame = pd.DataFrame(dict(zip(NAMES, [a, b, hour, kinds, flag], strict=True)))
    return frame, y + rng.normal(0, 0.2, n)


@cache
def fitted(name, sets):
    (kind, n_classes, params), (X, y) = MODELS[name], table(0, 300)
    if n_classes:
        y = CLASSES[np.digitize(y, [0.3, 1.2][: n_classes - 1])]
    return kind(partitioner=PARTITIONERS[sets], **params).fit(X, y)


def hard_rows(model):
    """With gaps, an unseen category, far values, and values on and beside the model's numbers."""
    rng, rows = np.random.default_rng(1), table(1, 150)[0].astype({"hour": float, "select": object})
    numbers = np.unique(np.array(re.findall(r"-?\d+\.?\d*", model.to_text()), float))
    numbers = np.concatenate([numbers, np.nextafter(numbers, np.inf) + 1e-100, [-999, 999]])
    for name in NAMES[:3]:
        rows.loc[50:, name] = rng.choice(numbers, 100)
    rows.loc[:20, "it's"] = "unseen"
    return rows.mask(rng.random(rows.shape) < 0.1)


def output(model, rows):
    return model.predict_proba(rows) if is_classifier(model) else model.predict(rows)


@every_partitioner
@pytest.mark.parametrize("name", ADDITIVE)
def test_the_text_is_the_whole_model(name, sets):
    model = fitted(name, sets)
    rows = hard_rows(model)
    found = [evaluate(model.to_text(), row) for row in rows.to_dict("records")]
    if is_classifier(model):
        found = [[row[label] for label in model.classes_] for row in found]
    np.testing.assert_allclose(found, output(model, rows), atol=1e-10)


def test_those_texts_hold_every_kind_of_phrase():
    text = "\n".join(fitted(name, sets).to_text() for name in ADDITIVE for sets in PARTITIONERS)
    phrases = "rising from|fading by|about|above|is missing|is not|one of| AND |other than| to "
    assert set(re.findall(phrases, text)) == set(phrases.split("|"))


def test_a_scorecard_speaks_of_lines_only_if_it_has_some():
    for sets in PARTITIONERS:
        assert ("straight line" in fitted("card 0", sets).to_text()) == (sets != "crisp")


def test_a_rule_base_quotes_awkward_names():
    model = fitted("base 2", "crisp")
    assert len(model.to_text().splitlines()) == model.n_rules_
    assert '"größe AND mass" is at most 0.5' in model.to_text()
    assert 'THEN "a: 1" (weight' in model.to_text()


def test_a_rule_covers_its_mean_degree():
    hours = np.arange(24).repeat(10)[:, None]
    text = FuzzyRuleClassifier(class_weight="balanced").fit(hours, hours[:, 0] >= 18).to_text()
    assert re.search(r"IF x0 is at least 18 \(rising from 17\) THEN \+[\d.]+ \(covers 25%\)", text)


@pytest.mark.parametrize("dialect", ["bigquery", "snowflake", "spark", "tsql"])
@pytest.mark.parametrize("name", ["card 3", "rules 0", "base 2"])
def test_the_sql_of_other_dialects_can_be_parsed_and_has_no_limit(name, dialect):
    query = sqlglot.parse_one(fitted(name, "crisp").to_sql("t", ["id"], dialect), dialect)
    assert query.named_selects[:2] == ["id", "predicted"]
    assert not query.find(sqlglot.exp.Limit)


@every_dialect
@every_partitioner
@pytest.mark.parametrize("name", MODELS)
def test_the_sql_gives_the_predictions(name, sets, dialect):
    model = fitted(name, sets)
    rows = hard_rows(model)
    query = model.to_sql('my "rows"', dialect=dialect)
    found = run(dialect, query, rows.assign(id=range(len(rows))), 'my "rows"')
    if not is_classifier(model):
        np.testing.assert_allclose(found["predicted"], model.predict(rows), atol=1e-10)
        return
    assert found["predicted"].tolist() == model.predict(rows).tolist()
    if name in ADDITIVE:
        shares = found[[f"probability:{label}" for label in model.classes_]]
        np.testing.assert_allclose(shares, model.predict_proba(rows), atol=1e-10)


@pytest.mark.parametrize("dialect", sorted({*DIALECTS} & {"duckdb", "postgres"}))
@pytest.mark.parametrize("name", ["card 3", "rules 2", "base 2", "base 0"])
def test_the_default_query_also_runs_elsewhere(name, dialect):
    model, rows = fitted(name, "crisp"), table(2, 40)[0].dropna()
    found = run(dialect, model.to_sql("t"), rows.assign(id=range(len(rows))))["predicted"]
    expected = model.predict(rows)
    assert found.astype(expected.dtype).tolist() == pytest.approx(expected.tolist())


@pytest.mark.parametrize("name", MODELS)
def test_a_model_without_terms_or_names_is_handed_over_too(name):
    (kind, n_classes, params), rows = MODELS[name], np.ones((12, 1))
    model = kind(**params).fit(rows, np.arange(12) % (n_classes or 5) - 1)
    found = run("sqlite", model.to_sql("t"), pd.DataFrame({"x0": rows[:, 0]}))["predicted"]
    np.testing.assert_allclose(found, model.predict(rows))
    np.testing.assert_array_equal(kind.from_json(model.to_json()).predict(rows), found)
    with pytest.raises(NotFittedError):
        kind().to_sql("t")


@every_partitioner
@pytest.mark.parametrize("name", MODELS)
def test_a_loaded_model_is_the_saved_one(name, sets, tmp_path):
    model = fitted(name, sets)
    model.save(tmp_path / "model.json")
    loaded, rows = type(model).load(tmp_path / "model.json"), hard_rows(model)
    np.testing.assert_array_equal(output(loaded, rows), output(model, rows))
    np.testing.assert_array_equal(loaded.predict(rows), model.predict(rows))
    assert loaded.to_text() == model.to_text()
    assert loaded.to_sql("t") == model.to_sql("t")
    assert loaded.to_json() == model.to_json()
    with pytest.raises(ValueError, match="not in the fitted order"):
        loaded.predict(rows[NAMES[::-1]])


def test_classes_that_json_cannot_hold_are_saved_as_text():
    rows = np.arange(30.0)[:, None]
    model = ScorecardClassifier().fit(rows, pd.cut(rows[:, 0], [-1, 9, 29]))
    assert model.from_json(model.to_json()).predict([[0], [29]]).tolist() == ["(-1, 9]", "(9, 29]"]


def test_a_version_1_file_keeps_its_meaning():
    text = """{"format": "softcut.model", "version": 1, "kind": "rules", "classes": [],
      "columns": [{"name": "age"}, {"name": "smoker", "categories": ["no", "yes"]}],
      "base": [10], "rules": [{"effects": [4], "coverage": 0.2, "conditions": [
        {"column": 0, "low": 30, "high": 50, "usual": 45, "negated": false},
        {"column": 1, "codes": [1], "negated": false}]}]}"""
    rows = pd.DataFrame({"age": [40, None, 60], "smoker": ["yes", "yes", "no"]})
    assert FuzzyRuleRegressor.from_json(text).predict(rows).tolist() == [12, 13, 10]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not valid JSON"),
        (b"\xff\x00\x01", "not valid JSON"),
        ("[1]", "not a softcut model"),
        (Partition([None]).to_json(), "not a softcut model"),
        ('{"format": "softcut.model", "version": 3}', "version 3.*A newer softcut"),
        ('{"format": "softcut.model", "version": 1}', "damaged: kind"),
    ],
)
def test_a_file_that_is_no_model_says_so(text, message):
    with pytest.raises(ValueError, match=message):
        ScorecardRegressor.from_json(text)


def test_another_estimators_model_is_refused():
    for name in "rules 0", "card 2":
        with pytest.raises(ValueError, match=r"ScorecardRegressor cannot load.*that saved it"):
            ScorecardRegressor.from_json(fitted(name, "own").to_json())


def damaged(value):
    """Copies with one fault each. Of a list, only the first entry is entered."""
    yield from ("text", -7, 99, [], float("nan"))
    if isinstance(value, dict):
        for key, inner in value.items():
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: each} for each in damaged(inner))
    elif isinstance(value, list) and value:
        yield value[1:]
        yield from ([each, *value[1:]] for each in damaged(value[0]))


@pytest.mark.parametrize("name", ["rules 3", "card 2", "base 3"])
def test_a_damaged_file_is_refused_or_is_still_a_model(name):
    model, n_refused = fitted(name, "own"), 0
    document, rows = json.loads(model.to_json()), hard_rows(model)[:9].to_numpy()
    document.get("rules", [])[3:] = []
    for each in damaged(
        document | {"columns": [{"categories": c.get("categories")} for c in document["columns"]]}
    ):
        try:
            loaded = type(model).from_json(json.dumps(each))
        except ValueError as error:
            n_refused += bool(re.search("This (model|is not)|cannot load", str(error))) or np.nan
            continue
        assert loaded.to_text()
        if loaded.n_features_in_ == rows.shape[1]:
            np.testing.assert_allclose(loaded.predict_proba(rows).sum(axis=1), 1)
    assert n_refused > 80
