"""Leaks, missing datasets and interruptions, on small studies of generated data."""

import contextlib
import os
import re
import signal
import subprocess
import time

import numpy as np
import psutil
from filelock import FileLock
from project import Workflow, csv, has_ended, jobs, small_csv, small_study

from softcut import BagOFPDiscretizer, FuzzyForestClassifier

TABLE = "softcut.study.cadenas2013.tables.datasets"


def test_shuffled_labels_on_wide_data_score_at_chance(tmp_path):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(80, 2000)).round(3), rng.permutation(80) % 2
    workflow = Workflow(tmp_path)
    workflow.supply("noise", csv(X, y))
    changes = small_study({"noise": csv(X, y)}, ["ofp", "bagofp", "full_chain"])
    changes["plans"] = {"cv3x5": {"params": {"n_splits": 5, "n_repeats": 2}}}
    workflow.run_here("small", changes)
    means = workflow.scores("small").query("metric == 'test_accuracy'").groupby("method")["value"]
    assert len(means) == 3
    # Guessing 80 labels has a standard error of 0.056.
    assert means.mean().between(0.35, 0.65).all(), means.mean()

    # The check can fail: a partition that has seen the test rows scores far above chance.
    seen = BagOFPDiscretizer(delta=5, n_generations=10, random_state=0).fit(X, y).partition_
    leaky = FuzzyForestClassifier(
        splits="multiway", n_estimators=20, partitioner=seen, random_state=0
    )
    assert leaky.fit(X[:60], y[:60]).score(X[60:], y[60:]) > 0.65


def test_a_missing_dataset_is_named_retried_and_added_once_it_appears(tmp_path):
    contents = {"here": small_csv(0), "late": small_csv(1)}
    published = "data/published/cadenas2013.yaml"
    changes = small_study(
        contents, ["random_forest"], published=published, tables={"t": {"path": TABLE}}
    )
    workflow, table = Workflow(tmp_path), tmp_path / "results/small/tables/t.csv"
    workflow.supply("here", contents["here"])
    supply = "To supply late, put data.csv in data/raw/late/"

    assert supply in workflow.run("small", changes=changes)
    assert supply in table.read_text("utf-8")
    assert set(workflow.scores("small")["dataset"]) == {"here"}

    before = workflow.fits() | workflow.times("results/small/**/*.*")
    assert supply in workflow.run("small", changes=changes)
    assert jobs(workflow.log()) == {("download", "results/downloads/late.json")}
    assert workflow.fits() | workflow.times("results/small/**/*.*") == before

    workflow.run("small", "--touch", changes=changes)  # which must not pass for another try
    assert ("download", "results/downloads/late.json") in jobs(
        workflow.run("small", "-n", changes=changes)
    )

    log = workflow.run("small", changes=changes | {"strict": True}, succeeds=False)
    assert "No source has late" in log
    assert '"function"' not in log  # the job's command, which has pages of settings

    workflow.supply("late", contents["late"])
    log = workflow.run("small", changes=changes)
    assert supply not in log + table.read_text("utf-8")
    assert not [output for _, output in jobs(workflow.log()) if "/here." in output]
    assert set(workflow.scores("small")["dataset"]) == {"here", "late"}


def test_an_interrupted_run_resumes_and_gives_the_scores_of_any_other(tmp_path):
    contents = {"one": small_csv(0), "two": small_csv(1)}
    changes = small_study(contents, ["bagofp"])
    stopped, whole = Workflow(tmp_path / "stopped"), Workflow(tmp_path / "whole")
    for workflow in stopped, whole:
        for name, content in contents.items():
            workflow.supply(name, content)

    kept = {}
    stops = ("splits", "splits", signal.SIGINT), ("fuzzy", "fuzzify", signal.SIGKILL)
    for stage, rule, how in stops:
        command = stopped.command("small", "--printshellcmds", changes=changes, cores=1)
        log = tmp_path / f"{stage}.log"
        with log.open("w") as output:
            run = subprocess.Popen(
                command, env=stopped.env, stdout=output, stderr=output, start_new_session=True
            )
        try:
            # Stop it once a job of this stage is over, and the next job is under way.
            while not _has_moved_on(log.read_text(), rule):
                assert run.poll() is None, log.read_text()
                time.sleep(0.05)
            os.killpg(run.pid, how)
            assert run.wait(timeout=60) != 0
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
        kept |= dict([min(stopped.times(f"results/small/{stage}/[!.]*").items(), key=_time)])
        assert not (stopped.folder / "results/small/scores.csv").exists()

    stopped.run("results/small/scores.csv", changes=changes, cores=4)
    assert kept.items() <= stopped.times("results/small/*/*").items()

    # The other run has one process for all its jobs, and takes them in the opposite order.
    whole.run_here("small", small_study(dict(reversed(contents.items())), ["bagofp"]))
    first, second = (
        run.scores("small")
        .query("not metric.str.endswith('seconds')")
        .set_index(["dataset", "split", "metric"])
        for run in (stopped, whole)
    )
    assert first.sort_index().equals(second.sort_index())


MOODY = """\
import os, signal, time
from pathlib import Path
from sklearn.dummy import DummyClassifier

class Moody(DummyClassifier):
    def fit(self, X, y):
        mood = Path("mood").read_text()
        if mood == "hangs":
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            Path("hanging").touch()
            time.sleep(600)
        if mood == "starves":
            raise MemoryError
        return super().fit(X, y)
"""


def test_a_failure_is_tried_again_and_a_signal_ends_a_hang(tmp_path):
    workflow, target = Workflow(tmp_path), "results/small/evaluations/one.json"
    workflow.supply("one", small_csv(0))
    (tmp_path / "moody.py").write_text(MOODY)
    changes = small_study({"one": small_csv(0)}, ["constant"], ranking=True)
    changes["estimators"] = {"majority": {"path": "moody.py:Moody"}}
    (tmp_path / "mood").write_text("starves")
    workflow.run(target, changes=changes)
    assert "MemoryError" in (tmp_path / target).read_text()

    (tmp_path / "mood").write_text("hangs")
    with subprocess.Popen(workflow.command(target, changes=changes), env=workflow.env) as run:
        while not (tmp_path / "hanging").exists():
            assert run.poll() is None
            time.sleep(0.05)
        started = psutil.Process(run.pid).children(recursive=True)
        run.terminate()
        assert run.wait(timeout=60) != 0
    assert len(started) == 2
    assert not list(tmp_path.glob("results/**/*.part"))
    assert all(map(has_ended, (process.pid for process in started)))


def test_no_more_jobs_run_at_once_than_the_machine_has_cores(tmp_path):
    workflow = Workflow(tmp_path)
    workflow.env["LOKY_MAX_CPU_COUNT"] = "1"
    contents = {"one": small_csv(0), "two": small_csv(1)}
    for name, content in contents.items():
        workflow.supply(name, content)
    tables = (f"results/datasets/{name}.csv" for name in contents)
    workflow.run(*tables, changes=small_study(contents, ["constant"]), cores=8)
    events = re.findall(r"localrule (table):|Rule: (table)\)", workflow.log())
    assert events == [("table", ""), ("", "table")] * 2


def _has_moved_on(log, rule):
    return "localrule" in log.partition(f"(Rule: {rule}")[2]


def _time(item):
    return item[1]


def test_two_runs_cannot_share_a_folder(tmp_path):
    changes = small_study({"one": small_csv(0)}, ["constant"])
    with FileLock(tmp_path / "results" / ".lock"):
        log = Workflow(tmp_path).run("small", changes=changes, succeeds=False)
    assert "Another run is using this folder" in log
