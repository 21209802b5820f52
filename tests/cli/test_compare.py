import html
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import project
import pytest
import yaml
from filelock import FileLock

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
    status, _, err = softcut(
        f"{COMPARE} --drop noise --missing=-1 --folds 4 --seed 7 --cores 3 --metric auc "
        "--control mdlp+svm --time-limit 9 --group none"
    )
    config = load_config(project.config(written()))
    (study,) = config.studies.values()
    (table,) = (config.datasets[name] for name in study.datasets)
    assert (status, list(config.studies), config.seed) == (0, ["benchmark"], 7)
    assert (table.path, table.drop, table.missing) == ("../plants.csv", ["noise"], ["-1"])
    assert config.plans[study.plan].params["n_splits"] == 4
    assert (study.metric, study.control, study.time_limit) == ("auc", "mdlp+svm", 9)
    assert (table.group, table.regression) == ("none", False)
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
    assert {k: v["datasets"] for k, v in written()["studies"].items() if v} == {
        "benchmark": ["mine"]
    }


@pytest.mark.parametrize(
    "dataset",
    ["mine: {group: town}", "p: {path: ./plants.csv, target: species, group: town}"],
)
def test_a_configs_options_for_the_table_are_not_dropped_in_silence(softcut, calls, dataset):
    Path("mine.yaml").write_text(f"datasets: {{{dataset}}}")
    status, _, err = softcut(f"{COMPARE} --configfile mine.yaml")
    assert (status, calls, "Give --group on the command line" in err) == (1, [], True)
    assert softcut(f"{COMPARE} --configfile mine.yaml --group town").status == 0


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
        (f"{COMPARE} --metric rmse", "--metric"),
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
def test_a_mistake_is_found_before_anything_is_written(softcut, calls, plants, line, cause):
    status, _, err = softcut(line)
    assert status in (1, 2)
    assert cause in err.partition("Error: ")[2]
    assert (calls, list(Path().iterdir())) == ([], [plants])


def test_it_does_not_replace_its_own_input(softcut, calls):
    softcut(COMPARE)
    err = softcut(COMPARE, "--configfile", "plants.comparison/config.yaml").err
    assert "could replace its input" in err


@pytest.mark.parametrize("lock", [".lock", "results/.lock"])
def test_a_second_run_in_a_busy_folder_changes_nothing(softcut, calls, lock):
    def contents():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    softcut(COMPARE)
    with FileLock(Path("plants.comparison", lock)):
        before = contents()
        status, _, err = softcut(COMPARE, "--seed", 1)
        assert (status, len(calls), contents()) == (1, 1, before)
    assert "Another run is using 'plants.comparison'" in err
    assert softcut(COMPARE).status == 0


def test_a_folder_gives_each_table_once_under_a_name_of_its_own(softcut, calls, plants):
    lines = plants.read_text("utf-8").splitlines(keepends=True)
    for at, name in enumerate(["a/Iris.csv", "b/Iris.csv", "1 é.tsv", "notes.md", ".old.csv"]):
        Path("all", name).parent.mkdir(exist_ok=True, parents=True)
        Path("all", name).write_text("".join(lines[: 40 - at]), "utf-8")
    for _ in range(2):  # the second time, the comparison is among the folder's files
        status, _, err = softcut("compare all all/a/Iris.csv --target species --output all/out")
        found = yaml.safe_load(Path("all/out/config.yaml").read_bytes())["datasets"]
        assert {name: entry["title"] for name, entry in found.items()} == {
            "my_1": "1 é.tsv",
            "my_iris": "a/Iris.csv",
            "my_iris_3": "b/Iris.csv",
        }
    assert (status, "Did not take 'notes.md' for tables" in err) == (0, True)
    Path("all/copy.csv").write_text("".join([lines[0], *lines[1:40]]), "utf-8")
    assert "hold the same table" in softcut("compare all --target species").err


def test_classes_and_quantities_are_not_compared_together(softcut, calls, plants):
    text = plants.read_text("utf-8")
    Path("b.csv").write_text(text.replace("species", "x").replace("length", "species"), "utf-8")
    assert "Compare the two kinds apart" in softcut(f"{COMPARE.replace('.csv', '.csv b.csv')}").err


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_ends_the_workflow_too(tmp_path, ending):
    # In Snakemake's place stands a program that says who it is, and hangs.
    Path("snakemake.py").write_text(
        "import os, time\nprint(os.getpid(), flush=True)\ntime.sleep(99)"
    )
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL); from softcut.cli import workflow;"
        "workflow.run_snakemake([], lambda line: print(line, flush=True))"
    )
    env = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{project.ROOT / 'src'}"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", program], env=env, **pipes) as command:
        child = int(command.stdout.readline())
        command.send_signal(ending)
        assert command.wait(60) in (128 + ending, -ending)
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


def test_a_failure_shows_its_cause(softcut, monkeypatch):
    def fail(arguments, read):
        read("Still running after 30 s: ofp+svm on mine (OFPDiscretizer).\n")
        read("Error in rule table: \x1b[2J\n")
        return 1

    monkeypatch.setattr(workflow, "run_snakemake", fail)
    status, out, err = softcut(COMPARE)
    assert (status, out) == (1, "")
    assert err.count("Still running after 30 s: ofp+svm") == 2  # at once, and among the last lines
    assert "Error in rule table: \\x1b[2J\nError: The benchmark stopped" in err


def test_from_awkward_names_and_a_method_of_ones_own_to_the_report(softcut, plants):
    name, target, label = "=Meß {a} `$x_$ <b> '数\"", "=`Art` {0} $HOME", "=<i>$é_良$"
    text = plants.read_text("utf-8").replace(",", ";").replace(".", ",")
    text = text.replace("species", target).replace("oak", label).replace("noise", "{input} 'n'")
    Path(f"{name}.csv").write_text(text, "utf-8-sig")
    Path("my method.py").write_text(METHOD)
    blocks = dict.fromkeys(project.config()["studies"]["benchmark"]["blocks"])
    blocks["mine"] = {"grid": {"models": ["halves"]}}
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
    assert out.splitlines()[1].startswith("Winner: My halves, with balanced accuracy")
    assert "Left out" not in out
    report = Path(out.splitlines()[-1].removeprefix("Report: "))
    assert report == Path(f"{name}.comparison/results/report.html")
    page = report.read_text("utf-8")
    assert all(each in html.unescape(page) for each in (name, target, label, "My halves"))
    assert label not in page

    command = out.partition("To predict new rows: ")[2].splitlines()[0]
    assert command in html.unescape(page)
    words = [f"{name}.csv" if word == "NEW_FILE" else word for word in shlex.split(command)]
    status, out, err = softcut("", *words[1:], "--output", "-")
    assert "This method gives no probabilities" in err
    assert out.splitlines()[1].endswith(f",'{label},'{label}")
