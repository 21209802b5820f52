"""One job's fits: the cache, failures and budgets, and what a model must predict."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from softcut.study.data.table_file import as_csv, save_table
from softcut.study.files import JobError, read_json, write_json
from softcut.study.stages.cache import cached
from softcut.study.stages.fits import write_fits, write_predictions
from softcut.study.stages.metrics import metrics_by_split
from softcut.study.stages.predictions import read_predictions
from softcut.study.stages.scores import write_study
from softcut.study.stages.significance import write_tests
from softcut.study.stages.splits import write_splits

JOB = {"table": "table.csv", "splits": "splits.json", "cache": "cache", "keep_going": True}
JOB["retry"] = {"file": "retry.json"}
MODELS = """\
import numpy as np
from sklearn.dummy import DummyClassifier

class Broken:
    def fit(self, X, y):
        raise KeyError("x")

class Codes(DummyClassifier):
    def predict(self, X):
        return np.zeros(len(X), dtype=int)

class Unsure(DummyClassifier):
    def predict(self, X):
        return ["b"] * len(X)

    def predict_proba(self, X):
        raise NotImplementedError
"""


@pytest.fixture(autouse=True)
def _a_table_whose_first_class_is_only_tested(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("models.py").write_text(MODELS)
    save_table(Path("table.csv"), as_csv(["x", "y"], enumerate("bbbcab")), regression=False)
    drawn = [{"train": [0, 1, 2, 3], "test": [4, 5]}]
    write_json("splits.json", {"size": {"rows": 6}, "splits": drawn})


def fit(method, function, path, budget=(), **more):
    settings = {"path": path, "params": {}, "seed": 0, "nominal": [], **more}
    listed = {"methods": [method], "code": "", "budget": dict(budget), "settings": settings}
    return listed | {"function": f"softcut.study.stages.{function}"}


def evaluate(models, **more):
    how = {"encoding": "ordinal", "probes": [], "n_splits": None}
    fits = [fit(name, "evaluation.fit_models", path, **how) for name, path in models.items()]
    write_predictions(predictions="rows.parquet", evaluations="e.json", fits=fits, **JOB, **more)
    failures = {method: found["failure"] for method, found in read_json("e.json").items()}
    return failures, dict(read_predictions("rows.parquet"))


def test_a_failure_or_a_budget_stops_only_its_own_chain():
    function, bins = "partitions.fit_partitions", "softcut.EqualFrequencyDiscretizer"
    fits = [fit("broken", function, "models.py:Broken"), fit("big", function, bins, {"rows": 5})]
    write_fits(result="crisp.json", fits=[*fits, fit("fine", function, bins)], **JOB)
    models = dict.fromkeys(["broken", "big", "fine"], "sklearn.dummy.DummyClassifier")
    failures, predictions = evaluate(models, partitions=["crisp.json"])
    assert failures == {
        "broken": "Broken failed. KeyError: 'x'",
        "big": "EqualFrequencyDiscretizer was not run: 6 rows pass its budget of 5.",
        "fine": None,
    }
    assert list(predictions) == ["fine"]
    with pytest.raises(JobError, match=r"broken on table .* KeyError"):
        write_fits(result="strict.json", fits=fits, **JOB | {"keep_going": False})


def test_a_model_that_predicts_codes_for_classes_fails():
    failures, predictions = evaluate({"codes": "models.py:Codes"})
    assert "predicts 0, which is no class" in failures["codes"]
    assert predictions == {}


def test_probabilities_have_a_column_for_each_class_and_are_optional():
    _, found = evaluate({"prior": "sklearn.dummy.DummyClassifier", "unsure": "models.py:Unsure"})
    prior, unsure = (rows.query("part == 'test'") for rows in found.values())
    assert prior.filter(like="probability").to_numpy().tolist() == [[0, 0.75, 0.25]] * 2
    assert unsure.filter(like="probability").isna().all(axis=None)
    assert metrics_by_split(found["unsure"])[0] == {
        "train_accuracy": 0.75,
        "train_balanced_accuracy": 0.5,
        "test_accuracy": 0.5,
        "test_balanced_accuracy": 0.5,
        "test_kappa": 0,
    }


@pytest.mark.parametrize("kept", [0, 12, -3])
def test_a_truncated_entry_is_fitted_again(kept):
    entry = Path("cache/entry.gz")
    cached(entry, lambda: ({"fit": 1}, b"a\nb"))
    assert cached(entry, lambda: ({"fit": 2}, b"")) == ({"fit": 1}, b"a\nb")
    entry.write_bytes(entry.read_bytes()[:kept])
    assert cached(entry, lambda: ({"fit": 3}, b"")) == ({"fit": 3}, b"")


def test_jobs_that_run_at_once_share_a_fit():
    fitted, together = [], threading.Barrier(4)

    def slow_fit():
        fitted.append(threading.get_ident())
        threading.Event().wait(0.2)  # the others arrive meanwhile
        return {"by": fitted[-1]}, b""

    def job(_):
        together.wait()
        return cached(Path("cache/entry.gz"), slow_fit)[0]["by"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(job, range(4))) == fitted * 4


def test_a_damaged_result_is_named():
    Path("crisp.json").write_text('[{"meth')
    with pytest.raises(JobError, match=r"crisp\.json is damaged"):
        evaluate({}, partitions=["crisp.json"])
    Path("rows.parquet").write_text("PAR1")
    with pytest.raises(JobError, match=r"rows\.parquet is damaged"):
        list(read_predictions("rows.parquet"))


def test_a_table_that_lost_rows_is_refused():
    Path("table.csv").write_bytes(Path("table.csv").read_bytes().removesuffix(b"5,b\r\n"))
    plan = {"path": "sklearn.model_selection.KFold", "params": {}, "seed": 0}
    with pytest.raises(JobError, match=r"table\.csv is damaged"):
        write_splits(table="table.csv", splits="splits.json", nominal=[], **plan)


def test_scores_that_lost_rows_are_refused():
    files = {"scores": "scores.csv", "reading_scores": "others.csv", "summary": "study.json"}
    write_study({}, **files, seed=0, versions={}, datasets={}, trials=[], readings={})
    Path("scores.csv").write_text("")
    with pytest.raises(JobError, match=r"scores\.csv is damaged"):
        write_tests(tests="tests.csv", scores="scores.csv", summary="study.json", comparisons=[])
