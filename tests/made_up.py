"""A whole study's results from made-up scores, whose statistics are known."""

import copy
import io
from pathlib import Path

import pandas as pd
from project import NO_READINGS, ROOT, config, only

from softcut.study.config.checks import load_config
from softcut.study.jobs.settings import Jobs
from softcut.study.paths import results_of
from softcut.study.report.tables import to_csv
from softcut.study.results import Results
from softcut.study.stages.scores import write_study
from softcut.study.stages.significance import write_tests_and_verdicts


def made_up_results(folder, study, scores_of, missing=(), changes=(), readings_of=None):
    """`scores_of(method, dataset)` gives the metrics of three splits, or a reason for failing.

    With `readings_of(trial, options)`, which does the same for a trial of study.json's readings,
    the study has its readings and verdicts too.
    """
    others = {"studies": only(study)} | ({} if readings_of else NO_READINGS)
    jobs = Jobs(load_config(config(others, *changes)), ROOT)
    settings, judging = copy.deepcopy(jobs.scores(study)), jobs.significance(study)
    published, sample = judging["published"], settings["readings"].get("sample", {})
    evaluations = {name: {} for name in settings["datasets"] if name not in missing}
    for name in evaluations:
        size = {"attributes": 30} | published.get("datasets", {}).get(name, {}).get("size", {})
        settings["datasets"][name] |= {"size": size, "notes": [], "test_to_train": 0.25}
    for reading in sample.values():
        reading["test_to_train"] = dict.fromkeys(evaluations, 0.25)
    for trial in *settings["trials"], *settings["readings"].get("trials", []):
        if trial["dataset"] in evaluations:
            if "reading" in trial:
                scores = readings_of(trial, sample[trial["reading"]]["options"])
            else:
                scores = scores_of(trial["method"], trial["dataset"])
            failure, metrics = (scores, []) if isinstance(scores, str) else (None, scores)
            key = trial.get("key", trial["method"])
            evaluations[trial["dataset"]][key] = {"failure": failure, "metrics": metrics}
    files = {role: str(folder / Path(path).name) for role, path in results_of(study).items()}
    written = {role: files[role] for role in ("scores", "reading_scores", "summary")}
    write_study(evaluations, **written, **settings)
    del judging["depends_on"]
    write_tests_and_verdicts(**files, readings=folder / "readings.csv", **judging)
    return Results(**files, published=published)


def rows(table, *index):
    return pd.read_csv(io.StringIO(to_csv(table))).set_index(list(index)).sort_index()
