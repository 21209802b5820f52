"""A whole study's results from made-up scores, whose statistics are known."""

import copy
import io

import pandas as pd
from project import NO_READINGS, ROOT, config, only

from softcut.report.tables import to_csv
from softcut.study.config.checks import load_config
from softcut.study.jobs.planning import Jobs
from softcut.study.jobs.scores import write_scored
from softcut.study.results import Results


def made_up_results(folder, study, scores_of, missing=(), changes=(), readings_of=None):
    """`scores_of(method, dataset)` gives the metrics of three splits, or a reason for failing.

    With `readings_of(trial, options)`, which does the same for a trial of study.json's readings,
    the study has its readings and verdicts too.
    """
    others = {"studies": only(study)} | ({} if readings_of else NO_READINGS)
    jobs = Jobs(load_config(config(others, *changes)), ROOT, folder)
    settings, judging = copy.deepcopy(jobs.scores(study).settings), jobs.significance(study)
    published, sample = judging.settings["published"], settings["readings"].get("sample", {})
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
    del settings["available"]
    write_scored(found=evaluations, **settings)
    judging()
    return Results(jobs.folder(study), published)


def rows(table, *index):
    return pd.read_csv(io.StringIO(to_csv(table))).set_index(list(index)).sort_index()
