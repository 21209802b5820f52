import json

import numpy as np
import pandas as pd
import pytest
from project import ROOT
from sklearn.dummy import DummyClassifier
from sklearn.preprocessing import FunctionTransformer, KBinsDiscretizer

from softcut.study.files import JobError, write_json
from softcut.study.importing import resolve
from softcut.study.stages.batch import run_tasks
from softcut.study.stages.evaluation import _fit_and_score
from softcut.study.stages.folds import Fold
from softcut.study.stages.foreign import ForeignPartitioner

X = pd.DataFrame({"kind": pd.Categorical([*"abababab"]), "x": [0, 1, 2, 3, 5, 6, 7, 8.0]})
Y = np.array([*"nnnnyyyy"])


@pytest.mark.parametrize(
    "estimator",
    [
        resolve(f"{ROOT}/examples/my_discretizer.py:MedianDiscretizer")(),
        KBinsDiscretizer(2, strategy="uniform"),
        FunctionTransformer(lambda values: values > 3.5),
    ],
)
def test_cuts_edges_or_codes_give_a_partition(estimator):
    partition = ForeignPartitioner(estimator).fit(X, Y).partition_
    assert partition.codes(X).T.tolist() == [[0, 1] * 4, [0] * 4 + [1] * 4]
    assert partition.sets(1)[0, -1] == 4


def test_a_transformer_that_is_no_discretizer_is_refused():
    with pytest.raises(JobError, match="one column of codes"):
        ForeignPartitioner(FunctionTransformer(lambda values: np.tile(values, 2))).fit(X, Y)


def test_a_failure_or_a_budget_stops_only_its_own_chain(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_json(tmp_path / "splits", {"size": {"rows": 11}})

    def work(output, *, path, **_):
        if path == "my.Broken":
            raise KeyError("x")
        output.touch()

    def run(record, tasks, keep_going=True, earlier=()):
        tasks = {name: {"path": "my.Fine", "splits": "splits"} | t for name, t in tasks.items()}
        rules = {"earlier": earlier, "budgets": {"big": {"rows": 10}}, "keep_going": keep_going}
        run_tasks(work, tmp_path / record, tasks=tasks, force=False, **rules)
        return json.loads((tmp_path / record).read_bytes())

    first = {"broken": {"path": "my.Broken"}, "big": {}, "fine": {}}
    assert run("first", first) == {
        "broken": "Broken failed. KeyError: 'x'",
        "big": "Fine was not run: 11 rows pass its budget of 10.",
    }
    models = {f"on_{name}": {"partitions": name} for name in first}
    assert set(run("second", models, earlier=["first"])) == {"on_broken", "on_big"}
    assert {path.name for path in tmp_path.glob("*fine")} == {"fine", "on_fine"}
    assert not list(tmp_path.glob("*big"))
    with pytest.raises(KeyError):
        run("strict", first, keep_going=False)


def test_a_model_that_predicts_codes_for_classes_fails():
    class Codes(DummyClassifier):
        def predict(self, X):
            return np.zeros(len(X), dtype=int)

    with pytest.raises(JobError, match="predicts 0, which is no class"):
        _fit_and_score(Codes(), Fold(0, X, Y, X, Y), {})
