"""Scores a study's predictions into scores.csv, and describes the run in study.json."""

import csv
import io
from pathlib import Path
from statistics import fmean
from typing import Any

from softcut.study.files import file_sha256, read_json, write_atomically, write_json
from softcut.study.stages.metrics import metrics_by_split
from softcut.study.stages.predictions import read_predictions

FORMAT_VERSION = 1


def write_scores(
    *, predictions: list[str], evaluations: list[str], scores: str, summary: str, **study: Any
) -> None:
    """There is a file of each kind for each dataset that could be had."""
    found = {Path(path).stem: read_json(path) for path in evaluations}
    for path in predictions:
        for method, rows in read_predictions(path):
            for split, metrics in metrics_by_split(rows).items():
                found[Path(path).stem][method]["metrics"][split] |= metrics
    for name, by_method in found.items():
        drawn = read_json(next(iter(by_method.values()))["files"]["splits"])
        ratio = fmean(len(split["test"]) / len(split["train"]) for split in drawn["splits"])
        dataset = study["datasets"][name]
        dataset |= {"size": drawn["size"], "notes": drawn["notes"], "test_to_train": ratio}
    write_study(scores, summary, found, **study)


def write_study(
    scores: str,
    summary: str,
    evaluations: dict[str, dict[str, dict[str, Any]]],
    *,
    seed: int,
    versions: dict[str, str],
    datasets: dict[str, dict[str, Any]],
    trials: list[dict[str, Any]],
) -> None:
    """`evaluations` has the files, failure and metrics of each method, by dataset."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["dataset", "method", "split", "metric", "value"])
    for name, dataset in datasets.items():
        dataset["available"] = name in evaluations
        if dataset["available"]:
            del dataset["absence"]
    for trial in trials:
        run = [trial["dataset"], trial["method"]]
        trial |= evaluations[run[0]][run[1]] if run[0] in evaluations else {"files": None}
        for split, metrics in enumerate(trial.pop("metrics", [])):
            writer.writerows([*run, split, *metric] for metric in metrics.items())
    write_atomically(scores, text.getvalue())
    described = {"seed": seed, "versions": versions, "datasets": datasets, "trials": trials}
    described["scores_sha256"] = file_sha256(scores)
    write_json(summary, {"version": FORMAT_VERSION, **described}, indent=1)
