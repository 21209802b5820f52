import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from sklearn.model_selection import cross_val_score

from softcut.study.comparison import Comparison

PREDICT = "predict t.comparison new.csv"
NEW = "weight,town,note\n60 kg,Ely,=1+1\n95 kg,Ayr,007\n"


@pytest.fixture
def table():
    """The weight decides the class, at 80 kg. -999 is a missing weight."""
    rng = np.random.default_rng(0)
    weights = rng.uniform(50, 110, 120).round(1)
    frame = pd.DataFrame({"weight": [f"{each} kg" for each in weights]})
    frame["town"], frame["y"] = (
        rng.choice(["Ely", "Ayr"], 120),
        np.where(weights > 80, "=big", "small"),
    )
    frame.loc[:5, ["weight", "y"]] = "-999", "=big"
    frame.to_csv("t.csv", index=False)
    Path("new.csv").write_text(NEW)
    return frame


@pytest.fixture
def compared(compare, table):
    compare("t.csv --target y --missing=-999 --folds 3 --repeats 1", models=["tree", "svm"])


def rows(name="new.predicted.csv"):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.usefixtures("compared")
def test_rows_are_written_as_they_were_with_predictions(softcut):
    for method in "tree", "svm":
        status, out, _ = softcut(PREDICT, "--force", "--method", method)
        light, heavy = rows()
        assert (status, "on the 120 rows of 't.csv'" in out) == (0, True)
        assert list(light.values())[:4] == ["60 kg", "Ely", "'=1+1", "small"]
        assert (heavy["note"], heavy["predicted"]) == ("007", "'=big")
        shares = [float(heavy[f"probability:{label}"]) for label in ("=big", "small")]
        assert (sum(shares), shares[0] > 0.8) == (pytest.approx(1), True)
    softcut(PREDICT, "--output", "new.xlsx")
    cells = load_workbook("new.xlsx").active
    assert [(cells[at].value, cells[at].data_type) for at in ("C2", "D3")] == [
        ("=1+1", "s"),
        ("=big", "s"),
    ]

    Path("new.csv").write_text(
        "y;Town;predicted;WEIGHT\n?;ely;old;60,5 kg\nother;Rye;old;95 kg\n"
        ";;old;-999\nsmall;Ayr;old;\n"
    )
    err = softcut(PREDICT, "--force").err
    assert "no such category: 'Rye'" in err
    assert [row["predicted"] for row in rows()] == ["old"] * 4
    assert [list(row.values())[4] for row in rows()] == ["small", "'=big", "'=big", "'=big"]
    assert [row["WEIGHT"] for row in rows()] == ["60,5 kg", "95 kg", "-999", ""]


@pytest.mark.usefixtures("compared")
def test_a_mistake_is_named_and_loses_nothing(softcut):
    Path("kept.csv").write_text("mine")
    for text, line, cause in [
        ("town\nEly\n", PREDICT, "needs 'weight', which the file lacks"),
        ("weight,town\n150 lb,Ely\n", PREDICT, "was learned on numbers in 'kg'"),
        (NEW + "heavy,Ely,\n", PREDICT, "line 4"),
        (NEW, f"{PREDICT} --method tre", "Did you mean 'tree'"),
        (NEW, f"{PREDICT} --output kept.csv", "--force"),
        (NEW, f"{PREDICT} --output new.csv --force", "is an input"),
        (NEW, f"{PREDICT} --output t.csv --force", "is an input"),
        (NEW, "predict new.csv t.comparison", "no finished comparison"),
    ]:
        Path("new.csv").write_text(text)
        before = {path: path.read_bytes() for path in Path().glob("*.csv")}
        status, _, err = softcut(line)
        assert (status, cause in err.partition("Error: ")[2]) == (1, True), err
        assert {path: path.read_bytes() for path in Path().glob("*.csv")} == before


@pytest.mark.usefixtures("compared")
def test_it_learns_from_the_rows_that_were_ranked(softcut, table):
    first = softcut(PREDICT, "--output", "-")
    table.assign(y=table["y"].to_numpy()[::-1]).to_csv("t.csv", index=False)
    edited = softcut(PREDICT, "--output", "-")
    assert "'t.csv' has changed since the comparison" in edited.err
    Path("t.csv").unlink()
    Path("t.comparison").rename("moved")
    assert softcut("predict moved new.csv --output -") == first
    assert edited.out == first.out != ""
    with Path("moved/results/datasets/mine.csv").open("a") as file:
        file.write("1,Ely,small\n")
    assert "not the table that was ranked" in softcut("predict moved new.csv").err


def test_each_of_several_tables_has_its_own_winner_or_none(compare, softcut, table):
    table.assign(y=np.random.default_rng(1).permutation(table["y"])).to_csv("u.csv", index=False)
    out = compare("u.csv t.csv --target y --missing=-999 --output t.comparison").out
    assert "nothing beats the baseline on u." in out
    assert "with the --dataset option: 'u.csv', 't.csv'" in softcut(PREDICT).err
    status, _, err = softcut(PREDICT, "--dataset", "u")
    assert (status, Path("new.predicted.csv").exists()) == (1, False)
    assert "Nothing beat the baseline" in err
    status, _, err = softcut(PREDICT, "--dataset", "u", "--method", "tree")
    assert (status, "CART was not shown to beat the baseline" in err) == (0, True)
    command = out.partition("own winner: softcut ")[2].splitlines()[0]
    assert softcut(command.replace("NEW_FILE", "new.csv"), "--force").status == 0
    assert [row["predicted"] for row in rows()] == ["small", "'=big"]


def test_a_folder_of_the_release_gives_its_predictions_and_scores(softcut):
    """The release's `compare` wrote the folder, and its `predict` the expected classes."""
    shutil.copytree(Path(__file__).with_name("released"), ".", dirs_exist_ok=True)
    found = Comparison("plants.comparison")
    for method, expected in pd.read_csv("predicted.csv").items():
        assert softcut("predict plants.comparison plants.csv --force --method", method).status == 0
        assert [row["predicted"] for row in rows("plants.predicted.csv")] == expected.tolist()
        pipeline = found.estimator(method)
        scores = cross_val_score(pipeline, found.X, found.y, cv=found.folds, scoring=found.scorer)
        assert scores == pytest.approx(found.scores(method)), method
    assert found.winner == found.ranking.index[0]


@pytest.mark.parametrize(
    ("stored", "params", "expected"),
    [
        ("FuzzyRuleClassifier", {"weighting": "lower"}, "RuleBaseClassifier(weighting='lower')"),
        ("FuzzyRuleClassifier", {"max_rules": 3}, "FuzzyRuleClassifier(max_rules=3)"),
        ("C45Classifier", {}, "C45Classifier(informative_missing=False)"),
    ],
)
def test_a_folder_of_the_release_rebuilds_the_model_that_it_ranked(
    stored, params, expected, tmp_path
):
    shutil.copytree(Path(__file__).with_name("released") / "plants.comparison", tmp_path / "old")
    path = tmp_path / "old/results/benchmark/study.json"
    summary = json.loads(path.read_bytes())
    trial = summary["trials"][-1]
    trial["recipe"]["stages"]["model"] |= {"path": f"softcut.{stored}", "params": params}
    path.write_text(json.dumps(summary))
    model = Comparison(tmp_path / "old").estimator(trial["method"])[-1].estimator
    assert repr(model.set_params(random_state=None)) == expected
