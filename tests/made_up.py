"""A whole study's results from made-up scores, whose statistics are known."""

import copy
import io

import pandas as pd
from project import ROOT, config

from softcut.study.files import write_json
from softcut.study.planning.config import load_config
from softcut.study.planning.plan import Plan
from softcut.study.report.tables import to_csv
from softcut.study.results import Results
from softcut.study.stages.scores import write_scores
from softcut.study.stages.significance import write_tests


def made_up_results(folder, study, scores_of, missing=(), changes=()):
    """`scores_of(method)` gives the metrics of three splits. `folder` is the working directory."""
    plan = Plan(load_config(config(*changes)), ROOT)
    orders, published = plan.orders(study, tuple(missing)), plan.studies[study].published
    settings = copy.deepcopy(orders["scores"].settings)
    for trial in filter(lambda trial: trial["files"], settings["trials"]):
        size = {"attributes": 30} | published["datasets"][trial["dataset"]]["size"]
        splits = [{"train": [0, 1, 2, 3], "test": [4]}] * 3
        write_json(folder / trial["files"]["splits"], {"size": size, "splits": splits})
        write_json(folder / trial["files"]["evaluation"], {"scores": scores_of(trial["method"])})
    write_scores(folder / "scores.csv", folder / "study.json", **settings)
    files = {"scores": "scores.csv", "summary": "study.json"}
    write_tests(folder / "tests.csv", **files, comparisons=orders["tests"].settings["comparisons"])
    return Results(**files, tests="tests.csv", published=published)


def rows(table, *index):
    return pd.read_csv(io.StringIO(to_csv(table))).set_index(list(index)).sort_index()
