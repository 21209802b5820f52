"""A whole study's results from made-up scores, whose statistics are known."""

import copy
import io

import pandas as pd
from project import ROOT, config, only

from softcut.study.files import write_json
from softcut.study.planning.config import load_config
from softcut.study.planning.plan import Plan
from softcut.study.report.tables import to_csv
from softcut.study.results import Results
from softcut.study.stages.scores import write_scores
from softcut.study.stages.significance import write_tests


def made_up_results(folder, study, scores_of, missing=(), changes=()):
    """`scores_of(method, dataset)` gives the metrics of three splits, or a reason for failing.

    `folder` is the working directory.
    """
    others = {"studies": only(study)}
    plan = Plan(load_config(config(others, *changes)), ROOT)
    orders, published = plan.orders(study, tuple(missing)), plan.studies[study].published
    settings, records = copy.deepcopy(orders["scores"].settings), {}
    for trial in filter(lambda trial: trial["files"], settings["trials"]):
        paper = published.get("datasets", {}).get(trial["dataset"], {})
        drawn = {"size": {"attributes": 30} | paper.get("size", {}), "notes": []}
        drawn["splits"] = [{"train": [0, 1, 2, 3], "test": [4]}] * 3
        write_json(folder / trial["files"]["splits"], drawn)
        scores, path = scores_of(trial["method"], trial["dataset"]), trial["files"]["evaluation"]
        write_json(folder / path, {"scores": scores})
        record = records.setdefault(trial["record"], {})
        record |= {path: scores} if isinstance(scores, str) else {}
    for path, record in records.items():
        write_json(folder / path, record)
    write_scores(folder / "scores.csv", folder / "study.json", **settings)
    files = {"scores": "scores.csv", "summary": "study.json"}
    write_tests(folder / "tests.csv", **files, comparisons=orders["tests"].settings["comparisons"])
    return Results(**files, tests="tests.csv", published=published)


def rows(table, *index):
    return pd.read_csv(io.StringIO(to_csv(table))).set_index(list(index)).sort_index()
