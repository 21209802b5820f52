import html
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import project
import pytest
import yaml
from filelock import FileLock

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


def test_the_config_runs_only_the_benchmark_on_the_table(softcut, planned):
    status, _, err = softcut(
        f"{COMPARE} --drop noise --missing=-1 --folds 4 --seed 7 --cores 3 --metric auc "
        "--control mdlp+svm --time-limit 9 --group none"
    )
    config = planned[0].config
    (study,) = config.studies.values()
    (table,) = (config.datasets[name] for name in study.datasets)
    assert (status, list(config.studies), config.seed) == (0, ["benchmark"], 7)
    assert (table.path, table.drop, table.missing) == ("plants.csv", ["noise"], ["-1"])
    assert config.plans[study.plan].params["n_splits"] == 4
    assert (study.metric, study.control, study.time_limit) == ("auc", "mdlp+svm", 9)
    assert (table.group, table.regression) == ("none", False)
    assert len(planned[0].trials["benchmark"]) == 19
    assert "1 column as numeric: 'length'" in err


def test_methods_come_from_the_option_or_else_from_a_config(softcut, planned):
    def methods(*more):
        assert softcut(COMPARE, *more).status == 0
        assert (list(planned[-1].trials), planned[-1].datasets_of(None)) == (
            ["benchmark"],
            ["mine"],
        )
        return [trial.name for trial in planned[-1].trials["benchmark"]]

    study = {
        "datasets": ["iris"],
        "methods": ["none|caim + knn"],
        "blocks": {"b": {"methods": ["c45"]}},
    }
    Path("mine.yaml").write_text(yaml.safe_dump({"studies": {"benchmark": study, "other": {}}}))
    assert methods("--configfile", "mine.yaml") == ["knn", "caim+knn", "c45", "constant"]
    assert methods("--configfile", "mine.yaml", "--methods", "tree,mdlp+svm") == [
        "tree",
        "mdlp+svm",
        "constant",
    ]
    every = methods("--methods", "all")
    assert len(every) == 116
    assert {"average", "fcm_neighbours+knn", "gradient_boosting"} < {*methods()} < {*every}


@pytest.mark.parametrize(
    "dataset",
    ["mine: {group: town}", "p: {path: ./plants.csv, target: species, group: town}"],
)
def test_a_configs_options_for_the_table_are_not_dropped_in_silence(softcut, planned, dataset):
    Path("mine.yaml").write_text(f"datasets: {{{dataset}}}")
    status, _, err = softcut(f"{COMPARE} --configfile mine.yaml")
    assert (status, planned, "Give --group on the command line" in err) == (1, [], True)
    assert softcut(f"{COMPARE} --configfile mine.yaml --group town").status == 0


def test_small_classes_get_a_clear_answer(softcut, planned, plants):
    lines = plants.read_text("utf-8").splitlines(keepends=True)
    plants.write_text("".join(lines[:24]), "utf-8")
    status, _, err = softcut(COMPARE)
    assert (status, planned) == (1, [])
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
        (f"{COMPARE} --metric rmse", "rmse scores a quantity"),
        (f"{COMPARE} --methods mdlp+svn", "Did you mean 'svm'"),
        (f"{COMPARE} --methods svm+mdlp", "must end in a model"),
        (f"{COMPARE} --metric acuracy", "Did you mean 'accuracy'"),
        (f"{COMPARE} --group twon", "Did you mean 'town'"),
        ("compare absent.csv plants.csv --target species", "no file 'absent.csv'"),
        (f"{COMPARE} --output .", "holds other files"),
        (f"{COMPARE} --output plants.csv", "is a file"),
        (f"{COMPARE} --folds 1", "a whole number from 2"),
        (f"{COMPARE} --configfile absent.yaml", "no config file"),
        (f"{COMPARE} --configfile plants.csv", "must map keys"),
    ],
)
def test_a_mistake_is_found_before_anything_is_written(softcut, planned, plants, line, cause):
    status, _, err = softcut(line)
    assert status in (1, 2)
    assert cause in err.partition("Error: ")[2]
    assert (planned, list(Path().iterdir())) == ([], [plants])


def test_it_does_not_replace_its_own_input(softcut, planned):
    softcut(COMPARE)
    err = softcut(COMPARE, "--configfile", "plants.comparison/config.yaml").err
    assert "could replace its input" in err


def test_a_second_run_in_a_busy_folder_changes_nothing(softcut, planned):
    def contents():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    softcut(COMPARE)
    with FileLock("plants.comparison/results/.lock"):
        before = contents()
        status, _, err = softcut(COMPARE, "--seed", 1)
        assert (status, len(planned), contents()) == (1, 1, before)
    assert "Another run is using 'plants.comparison'" in err
    assert softcut(COMPARE).status == 0


def test_a_folder_gives_each_table_once_under_a_name_of_its_own(softcut, planned, plants):
    lines = plants.read_text("utf-8").splitlines(keepends=True)
    for at, name in enumerate(["a/Iris.csv", "b/Iris.csv", "1 é.tsv", "notes.md", ".old.csv"]):
        Path("all", name).parent.mkdir(exist_ok=True, parents=True)
        Path("all", name).write_text("".join(lines[: 40 - at]), "utf-8")
    for _ in range(2):  # the second time, the comparison is among the folder's files
        status, _, err = softcut("compare all all/a/Iris.csv --target species --output all/out")
        found = planned[-1].config.datasets
        assert {name: found[name].title for name in planned[-1].datasets_of(None)} == {
            "my_1": "1 é.tsv",
            "my_iris": "a/Iris.csv",
            "my_iris_3": "b/Iris.csv",
        }
    assert (status, "Did not take 'notes.md' for tables" in err) == (0, True)
    Path("all/copy.csv").write_text("".join([lines[0], *lines[1:40]]), "utf-8")
    assert "hold the same table" in softcut("compare all --target species").err


def test_classes_and_quantities_are_not_compared_together(softcut, planned, plants):
    text = plants.read_text("utf-8")
    Path("b.csv").write_text(text.replace("species", "x").replace("length", "species"), "utf-8")
    assert "Compare the two kinds apart" in softcut(f"{COMPARE.replace('.csv', '.csv b.csv')}").err


HANGS = """\
import os, time
from pathlib import Path
from sklearn.dummy import DummyClassifier
class Hangs(DummyClassifier):
    def fit(self, X, y):
        Path("pid.part").write_text(str(os.getpid()))
        Path("pid.part").rename("pid")
        time.sleep(600)
"""


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("reproduce", signal.SIGTERM),
        ("reproduce", signal.SIGHUP),
        (COMPARE, signal.SIGINT),
        (COMPARE, signal.SIGTERM),
    ],
)
def test_a_signal_ends_all_the_work(tmp_path, line, ending):
    Path("hangs.py").write_text(HANGS)
    Path("mine.yaml").write_text("estimators: {hangs: {path: 'hangs.py:Hangs'}}")
    if line == COMPARE:
        line += " --configfile mine.yaml --methods hangs --cores 2"
    else:  # in Snakemake's place stands a program that hangs
        Path("snakemake.py").write_text(
            "DummyClassifier = object\n" + re.sub("from sklearn.*", "", HANGS) + "Hangs().fit(0, 0)"
        )
    program = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL); from softcut.cli.main import main;"
        "sys.exit(main())"
    )
    env = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{project.ROOT / 'src'}"}
    command = [sys.executable, "-c", program, *line.split()]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as run:
        while not Path("pid").exists():
            assert run.poll() is None
            time.sleep(0.05)
        run.send_signal(ending)
        assert "Traceback" not in run.communicate(timeout=60)[1]
    assert run.returncode == 128 + ending
    assert project.has_ended(int(Path("pid").read_text()))


def test_from_awkward_names_and_a_method_of_ones_own_to_the_report(softcut, plants):
    name, target, label = "=Meß {a} `$x_$ <b> '数\"", "=`Art` {0} $HOME", "=<i>$é_良$"
    text = plants.read_text("utf-8").replace(",", ";").replace(".", ",")
    text = text.replace("species", target).replace("oak", label).replace("noise", "{input} 'n'")
    Path(f"{name}.csv").write_text(text, "utf-8-sig")
    Path("my method.py").write_text(METHOD)
    Path("probe.py").write_text("def rows(found): found.metrics['rows'] = len(found.fold.y_test)")
    settings = {
        "estimators": {
            "halves": {
                "path": "my method.py:Halves",
                "title": "My halves",
                "probes": [{"path": "probe.py:rows"}],
            }
        },
        "studies": {"benchmark": {"methods": ["halves"]}},
    }
    Path("mine.yaml").write_text(yaml.safe_dump(settings))
    line = "compare --folds 2 --repeats 1 --cores 2 --configfile mine.yaml --target"
    status, out, err = softcut(line, target, f"{name}.csv")
    assert status == 0, err
    assert out.splitlines()[1].startswith("Winner: My halves, with balanced accuracy")
    assert "Left out" not in out
    report = Path(out.splitlines()[-1].removeprefix("Report: "))
    assert report == Path(f"{name}.comparison/results/report.html")
    page = report.read_text("utf-8")
    assert all(each in html.unescape(page) for each in (name, target, label, "My halves"))
    assert label not in page
    assert "mine,halves,1,rows,20" in (report.parent / "benchmark/scores.csv").read_text("utf-8")

    def times():
        kept = *report.parent.glob("cache/*/*/*.gz"), *report.parent.glob("*/figures/*"), report
        return {path: path.stat().st_mtime_ns for path in kept}

    before = times()
    assert (softcut(line, target, f"{name}.csv").out, times()) == (out, before)
    command = out.partition("To predict new rows: ")[2].splitlines()[0]
    assert command in html.unescape(page)
    words = [f"{name}.csv" if word == "NEW_FILE" else word for word in shlex.split(command)]
    status, out, err = softcut("", *words[1:], "--output", "-")
    assert "This method gives no probabilities" in err
    assert out.splitlines()[1].endswith(f",'{label},'{label}")
