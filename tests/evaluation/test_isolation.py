"""A method that crashes, exits, hangs or fails once costs only itself."""

import numpy as np
import pandas as pd
from project import ROOT, config, has_ended, own_table, run_here

from softcut.evaluation import isolation
from softcut.study.config.checks import load_config
from softcut.study.jobs.planning import Jobs

MODELS = """\
import faulthandler, os, signal, subprocess, sys, time
from pathlib import Path
from sklearn.dummy import DummyClassifier

class Crashes(DummyClassifier):
    def fit(self, X, y):
        faulthandler.disable()
        os.kill(os.getpid(), signal.SIGSEGV)

class Fine(DummyClassifier):
    pass

class Exits(DummyClassifier):
    def fit(self, X, y):
        sys.exit(3)

class Vanishes(DummyClassifier):
    def fit(self, X, y):
        os._exit(0)

class Hangs(DummyClassifier):
    def fit(self, X, y):
        Path("child").write_text(str(subprocess.Popen(["sleep", "600"]).pid))
        time.sleep(600)

class Starves(DummyClassifier):
    def fit(self, X, y):
        if not Path("fed").exists():
            raise MemoryError
        return super().fit(X, y)
"""


def with_models(folder, *names, **study):
    (folder / "models.py").write_text(MODELS)
    frame = pd.DataFrame({"x": np.arange(20) * 7 % 11 / 3, "y": [*"ab"] * 10})
    study["methods"] = list(names)
    estimators = {name: {"path": f"models.py:{name}"} for name in names}
    return own_table(folder, frame, study) | {"estimators": estimators}


def failures(folder, *changes):
    results = run_here(folder, *changes, isolated=True)
    return {trial["method"]: trial["failure"] for trial in results.trials}


def test_each_cause_is_recorded_and_the_rest_goes_on(tmp_path):
    assert failures(tmp_path, with_models(tmp_path, "Crashes", "Exits", "Vanishes")) == {
        "Crashes": "Crashes failed. It crashed with SIGSEGV (Segmentation fault).",
        "Exits": "Exits failed. It called exit(3).",
        "Vanishes": "Vanishes failed. It ended its process, with status 0.",
        "constant": None,
    }


def test_a_hang_is_named_and_the_time_limit_ends_it_with_its_children(tmp_path, monkeypatch, capfd):
    run_here(tmp_path, with_models(tmp_path, "Fine"))  # so that the baseline is in the cache
    monkeypatch.setattr(isolation, "LONG_SECONDS", 0.1)
    found = failures(tmp_path, with_models(tmp_path, "Hangs", time_limit=1))
    assert found == {"Hangs": "Hangs failed. It passed the time limit of 1 s.", "constant": None}
    assert "Still running after 0.1 s: Hangs on mine" in capfd.readouterr().err
    for child in tmp_path.glob("child"):  # a busy machine may not have got that far
        assert has_ended(int(child.read_text()))


def test_a_failure_changes_its_jobs_params_until_it_passes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    changes = with_models(tmp_path, "Starves")

    def params():
        return Jobs(load_config(config(changes)), ROOT).fits("evaluate", "benchmark", "mine").text

    first = params()
    assert failures(tmp_path, changes)["Starves"] == "Starves failed. MemoryError"
    second = params()
    (tmp_path / "fed").touch()
    assert failures(tmp_path, changes)["Starves"] is None
    assert second != first == params()
