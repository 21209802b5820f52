"""Python, the saved file, the command and the SQL give one answer, on seeded awkward tables."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from databases import DIALECTS, run

import softcut as library
from softcut import PartitionTransformer
from softcut.evaluation.comparison import Comparison

NAMES = ['net "pay"; --', "größe", "select", "it's", "code", "flag"]
WORDS = ["it's", "b\\c", "x, y", "東京", "Mg", "mg"]
CLASSES = np.array(["bad", "it's good", "fair"])
EXPORT = "export t.comparison --force"


def awkward(seed, n, n_classes):
    """With gaps, the code -999, a long tail, tenths, awkward words, and a rare class."""
    rng = np.random.default_rng(seed)
    pay, size, word = (
        rng.lognormal(8, 1, n).round(),
        rng.normal(size=n).round(1),
        rng.integers(6, size=n),
    )
    two, code, flag = rng.integers(2, size=n), rng.integers(1, 4, n), rng.random(n) < 0.4
    X = pd.DataFrame(
        dict(zip(NAMES, [pay, size, two, np.array(WORDS)[word], code, flag], strict=True))
    )
    X = X.mask((rng.random(X.shape) < 0.1) & X.columns.isin(["größe", "it's"]))
    X.loc[rng.random(n) < 0.1, NAMES[0]] = -999
    signs = [
        np.log(pay) - 8,
        size,
        two,
        word % 2,
        code == 2,
        flag,
        X[NAMES[0]] < 0,
        X["it's"].isna(),
    ]
    y = (rng.uniform(1, 2, 8) * rng.choice([-1, 1], 8)) @ np.array(signs, float) + rng.normal(
        size=n
    )
    return X, CLASSES[
        np.digitize(y, np.quantile(y, [0.2, 0.7][: n_classes - 1]))
    ] if n_classes else y


def new_rows(seed):
    """Some have an unseen category or a far value. The second frame has categories as text."""
    rows = awkward(seed + 100, 80, 0)[0].assign(id=range(80))
    rows.loc[:5, "it's"], rows.loc[3:8, "code"], rows.loc[7:9, "größe"] = "new", 9, 300
    rows.loc[10:12, "it's"] = "-999"
    rows.to_csv("new.csv", index=False)
    return rows, rows[NAMES].astype({"code": str, "flag": str})


def assert_same(found, expected):
    for name, values in expected.items():
        if values.dtype.kind in "fi":
            np.testing.assert_allclose(found[name].astype(float), values, 1e-9, 1e-10, err_msg=name)
        else:
            assert found[name].fillna("").tolist() == values.fillna("").tolist(), name


@pytest.mark.parametrize(
    ("seed", "n_classes", "methods"),
    [
        (0, 2, ["scorecard", "optimal+scorecard", "fuzzy_rules"]),
        (1, 3, ["scorecard", "f_test+fuzzy_rules"]),
        (2, 0, ["scorecard", "fuzzy_rules"]),
    ],
)
def test_a_model_gives_one_answer(compare, softcut, seed, n_classes, methods):
    X, y = awkward(seed, 400, n_classes)
    X.assign(y=y).to_csv("t.csv", index=False)
    compare("t.csv --target y --missing=-999 --nominal code --folds 3 --repeats 1", models=methods)
    (rows, as_text), comparison = new_rows(seed), Comparison("t.comparison")
    for method in methods:
        assert softcut("predict t.comparison new.csv --force --method", method).status == 0
        written = pd.read_csv("new.predicted.csv").iloc[:, rows.shape[1] :]
        pipeline = comparison.estimator(method).fit(comparison.X, comparison.y)
        assert_same(written, pd.DataFrame({"predicted": pipeline.predict(rows)}))

        out = softcut(EXPORT, "--method", method, "--output", "m.json").out
        model = getattr(library, out.split()[-3]).load("m.json")
        own = as_text[model.feature_names_in_]
        loaded = pd.DataFrame({"predicted": model.predict(own)})
        if n_classes:
            shares = model.predict_proba(own)
            loaded[[f"probability:{label}" for label in model.classes_]] = shares
            # Balanced accuracy decided, so the threshold matters here.
            assert (loaded["predicted"] != model.classes_[shares.argmax(axis=1)]).any()
        else:
            loaded[["predicted:low", "predicted:high"]] = model.predict_range(own)
        assert list(written) == [*loaded, "far_outside"]
        assert_same(written, loaded)

        far = model.far_values(own)
        loaded["far_outside"] = far.idxmax(axis=1).where(far.any(axis=1))
        assert_same(written, loaded if own.shape == X[:80].shape else loaded.iloc[:, :-1])
        for dialect in DIALECTS:
            softcut(EXPORT, "--method", method, "--keep", "id", "--mark-far", "--dialect", dialect)
            assert_same(run(dialect, Path("model.sql").read_text("utf-8"), rows), loaded)


@pytest.mark.parametrize(("seed", "method"), [(3, "optimal --param special=[0]"), (4, "mdlp")])
def test_bins_give_one_answer(softcut, seed, method):
    X, y = awkward(seed, 600, 2)
    X.assign(y=y).to_csv("t.csv", index=False)
    softcut(f"discretize t.csv --target y --missing=-999 --nominal code --method {method}")
    rows, as_text = new_rows(seed)
    for encode in "woe", "ordinal", "onehot":
        bins = PartitionTransformer.load("t.partition.json", encode).set_output(transform="pandas")
        expected = bins.transform(as_text)
        pd.testing.assert_frame_equal(
            bins.transform(as_text.replace([-999, "-999"], np.nan)), expected
        )
        softcut("discretize new.csv --partition t.partition.json --force --encode", encode)
        assert_same(pd.read_csv("new.discretized.csv"), expected)
        for dialect in DIALECTS:
            assert_same(run(dialect, bins.to_sql("t", ["id"], dialect), rows), expected)
        if encode == "woe":
            assert expected["it's"][0] == 0 != expected["it's"][10]


def test_far_values_are_marked_and_named_for_any_method(compare, softcut):
    X, y = awkward(5, 200, 0)
    X.assign(y=y).to_csv("t.csv", index=False)
    compare("t.csv --target y --missing=-999 --folds 3 --repeats 2", models=["logistic"])
    softcut("predict t.comparison t.csv --level 0.8")
    known = pd.read_csv("t.predicted.csv")
    assert "far_outside" not in known
    assert known["y"].between(
        known["predicted:low"], known["predicted:high"]
    ).mean() == pytest.approx(0.8, abs=0.07)
    shutil.rmtree("t.comparison/results/benchmark/predictions")
    softcut("predict t.comparison t.csv --level 0.8 --force")
    pd.testing.assert_frame_equal(pd.read_csv("t.predicted.csv"), known)
    X.loc[1, "größe"], X.loc[2, NAMES[0]] = 300, -5
    X[:4].to_csv("new.csv", index=False)
    err = softcut("predict t.comparison new.csv").err
    assert pd.read_csv("new.predicted.csv")["far_outside"].fillna("").tolist() == [
        "",
        "größe",
        NAMES[0],
        "",
    ]
    assert "but is 300 in line 3" in err


def test_export_takes_the_best_readable_method_and_names_a_mistake(compare, softcut):
    compare("plants.csv --target species --folds 2 --repeats 1", models=["tree", "scorecard"])
    assert softcut("export plants.comparison --points").status == 0
    assert 'AS "points:length"' in (query := Path("model.sql").read_text("utf-8"))
    assert 'FROM "plants" t' in query
    softcut("export plants.comparison --output m.txt")
    assert "The log-odds of oak" in Path("m.txt").read_text("utf-8")
    softcut("export plants.comparison --output m.sql --table a.b --keep id,town --dialect bigquery")
    assert "t.`id`,\n  t.`town`\nFROM `a`.`b` t" in Path("m.sql").read_text("utf-8")
    for more, cause in [
        ("", "--force"),
        ("--output m.csv", "Name a .sql, .json or .txt file"),
        ("--output m.json --keep id", "--keep is for SQL"),
        ("--force --method tree", "tree is no rule model or scorecard"),
        ("--force --method scorcard", "Did you mean 'scorecard'"),
        ("--force --dialect postgresql", "Did you mean postgres"),
        ("--force --keep predicted", "also the name of an output"),
    ]:
        status, _, err = softcut(f"export plants.comparison {more}")
        assert (status, cause in err) == (1, True), err
    assert Path("model.sql").read_text("utf-8") == query
