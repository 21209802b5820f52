import html
from pathlib import Path

import project
import pytest
import yaml

from softcut.cli import workflow
from softcut.study.config.checks import load_config

COMPARE = "compare plants.csv --target species"
METHOD = """\
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin


class Halves(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.array([y[X[:, 0].argmin()], y[X[:, 0].argmax()]])
        return self

    def predict(self, X):
        return self.classes_[(X[:, 0] > 0.5).astype(int)]
"""


def written():
    return yaml.safe_load(Path("plants.comparison/config.yaml").read_bytes())


def test_the_config_runs_only_the_benchmark_on_the_table(softcut, calls):
    status, _, err = softcut(f"{COMPARE} --drop noise --missing=-1 --folds 4 --seed 7 --cores 3")
    config = load_config(project.config(written()))
    (study,) = config.studies.values()
    (table,) = (config.datasets[name] for name in study.datasets)
    assert (status, list(config.studies), config.seed) == (0, ["benchmark"], 7)
    assert (table.path, table.drop, table.missing) == ("../plants.csv", ["noise"], ["-1"])
    assert config.plans[study.plan].params["n_splits"] == 4
    assert "--cores=3" in calls[0]
    assert "1 column as numeric: 'length'" in err


def test_a_config_of_the_users_keeps_its_paths_but_not_its_datasets(softcut, calls):
    mine = {
        "estimators": {
            "a": {"path": "my/a.py:A", "params": {"path": "b.py:B"}},
            "b": {"path": "p.B"},
        },
        "studies": {"benchmark": {"datasets": ["iris"]}, "other": {"blocks": {}}},
    }
    Path("mine.yaml").write_text(yaml.safe_dump(mine))
    softcut(f"{COMPARE} --configfile mine.yaml")
    mine["estimators"]["a"]["path"] = "../my/a.py:A"
    assert written()["estimators"] == mine["estimators"]
    assert {k: v for k, v in written()["studies"].items() if v} == {
        "benchmark": {"datasets": ["mine"]}
    }


def test_small_classes_get_a_clear_answer(softcut, calls, plants):
    lines = plants.read_text("utf-8").splitlines(keepends=True)
    plants.write_text("".join(lines[:24]), "utf-8")
    status, _, err = softcut(COMPARE)
    assert (status, calls) == (1, [])
    assert "Error: Too few rows for 5 folds: 'elm' (3 rows)" in err
    assert "--folds 3" in err
    assert softcut(COMPARE, "--folds", 3).status == 0
    plants.write_text("".join(lines) + "41,3,1,Ely,ash\n", "utf-8")
    status, _, err = softcut(COMPARE)
    assert status == 0
    assert "Warning: Too few rows for 5 folds: 'ash' (1 row)" in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare plants.csv", "--target"),
        ("compare plants.csv --target specie", "Did you mean 'species'"),
        ("compare plants.csv --target length", "is for classification"),
        (f"{COMPARE} --output .", "holds other files"),
        (f"{COMPARE} --output plants.csv", "is a file"),
        (f"{COMPARE} --folds 1", "a whole number from 2"),
        (f"{COMPARE} --configfile absent.yaml", "no config file"),
        (f"{COMPARE} --configfile plants.csv", "must map keys"),
    ],
)
def test_a_mistake_is_found_before_anything_is_written(softcut, calls, plants, line, cause):
    status, _, err = softcut(line)
    assert status in (1, 2)
    assert cause in err.partition("Error: ")[2]
    assert (calls, list(Path().iterdir())) == ([], [plants])


def test_it_does_not_replace_its_own_input(softcut, calls):
    softcut(COMPARE)
    err = softcut(COMPARE, "--configfile", "plants.comparison/config.yaml").err
    assert "could replace its input" in err


def test_a_failure_shows_its_cause(softcut, monkeypatch):
    def fail(arguments, read):
        read("Error in rule table: \x1b[2J\n")
        return 1

    monkeypatch.setattr(workflow, "run_snakemake", fail)
    status, out, err = softcut(COMPARE)
    assert (status, out) == (1, "")
    assert "Error in rule table: \\x1b[2J\nError: The benchmark stopped" in err


def test_from_awkward_names_and_a_method_of_ones_own_to_the_report(softcut, plants):
    name, target, label = "=Meß {a} $x_$ <b> '数\"", "=`Art` {0} $HOME", "=<i>$é_良$"
    text = plants.read_text("utf-8").replace(",", ";").replace(".", ",")
    text = text.replace("species", target).replace("oak", label).replace("noise", "{input} 'n'")
    Path(f"{name}.csv").write_text(text, "utf-8-sig")
    Path("my method.py").write_text(METHOD)
    blocks = dict.fromkeys(project.config()["studies"]["benchmark"]["blocks"])
    blocks["mine"] = {"grid": {"models": ["majority", "halves"]}}
    settings = {
        "estimators": {"halves": {"path": "my method.py:Halves", "title": "My halves"}},
        "studies": {"benchmark": {"blocks": blocks}},
    }
    Path("mine.yaml").write_text(yaml.safe_dump(settings))
    status, out, err = softcut(
        "compare --folds 2 --repeats 1 --cores 2 --configfile mine.yaml --target",
        target,
        f"{name}.csv",
    )
    assert status == 0, err
    assert out.splitlines()[2].startswith("My halves")
    assert "Did not finish" not in out
    report = Path(out.splitlines()[-1].removeprefix("Report: "))
    assert report == Path(f"{name}.comparison/results/report.html")
    page = report.read_text("utf-8")
    assert all(each in html.unescape(page) for each in (name, target, label, "My halves"))
    assert label not in page
