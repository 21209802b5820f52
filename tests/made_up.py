"""A whole study's results from made-up scores, whose statistics are known."""

import copy
import io

import pandas as pd
from project import ROOT, config, only

from softcut.study.config.checks import load_config
from softcut.study.config.claims import read_published
from softcut.study.jobs.settings import Jobs
from softcut.study.report.tables import to_csv
from softcut.study.results import Results
from softcut.study.stages.scores import write_study
from softcut.study.stages.significance import write_tests


def made_up_results(folder, study, scores_of, missing=(), changes=()):
    """`scores_of(method, dataset)` gives the metrics of three splits, or a reason for failing."""
    others = {"studies": only(study)}
    jobs = Jobs(load_config(config(others, *changes)), ROOT)
    settings, published = (
        copy.deepcopy(jobs.scores(study)),
        read_published(jobs.config, ROOT, study),
    )
    evaluations = {name: {} for name in settings["datasets"] if name not in missing}
    for name in evaluations:
        size = {"attributes": 30} | published.get("datasets", {}).get(name, {}).get("size", {})
        settings["datasets"][name] |= {"size": size, "notes": [], "test_to_train": 0.25}
    for trial in filter(lambda trial: trial["dataset"] in evaluations, settings["trials"]):
        scores = scores_of(trial["method"], trial["dataset"])
        failure, metrics = (scores, []) if isinstance(scores, str) else (None, scores)
        evaluations[trial["dataset"]][trial["method"]] = {"failure": failure, "metrics": metrics}
    files = {"scores": str(folder / "scores.csv"), "summary": str(folder / "study.json")}
    write_study(*files.values(), evaluations, **settings)
    write_tests(tests=folder / "tests.csv", **files, **jobs.significance(study))
    return Results(**files, tests=folder / "tests.csv", published=published)


def rows(table, *index):
    return pd.read_csv(io.StringIO(to_csv(table))).set_index(list(index)).sort_index()
