"""Scores a study's predictions into scores.csv, and describes the run in study.json."""

import csv
import io
from pathlib import Path
from statistics import fmean
from typing import Any

from softcut.study.files import file_sha256, read_json, write_atomically, write_json
from softcut.study.stages.fits import by_reading
from softcut.study.stages.metrics import metrics_by_split
from softcut.study.stages.predictions import read_predictions

FORMAT_VERSION = 1
# How the name of a metric ends if a clock gave it.
TIMES = "seconds", "time_ratio"


def write_scores(*, predictions: list[str], evaluations: list[str], **study: Any) -> None:
    """There is a file of each kind for each dataset that could be had."""
    found = {Path(path).stem: read_json(path) for path in evaluations}
    for path in predictions:
        for method, rows in read_predictions(path):
            for split, metrics in metrics_by_split(rows).items():
                found[Path(path).stem][method]["metrics"][split] |= metrics
    ratios = {}
    for name, by_method in found.items():
        drawn = read_json(next(iter(by_method.values()))["files"]["splits"])
        ratios[name] = {
            reading: fmean(len(split["test"]) / len(split["train"]) for split in splits)
            for reading, splits in by_reading(drawn).items()
        }
        dataset = study["datasets"][name]
        dataset |= {"size": drawn["size"], "notes": drawn["notes"]}
        dataset["test_to_train"] = ratios[name][""]
    for name, reading in study["readings"].get("sample", {}).items():
        reading["test_to_train"] = {d: each[name] for d, each in ratios.items() if name in each}
    write_study(found, **study)


def write_study(
    evaluations: dict[str, dict[str, dict[str, Any]]],
    *,
    scores: str,
    reading_scores: str,
    summary: str,
    seed: int,
    versions: dict[str, str],
    datasets: dict[str, dict[str, Any]],
    trials: list[dict[str, Any]],
    readings: dict[str, Any],
) -> None:
    """`evaluations` has the files, failure and metrics of each trial, by dataset.

    Readings, controls and leaks have a file and a list of their own, which no ranking reads.
    """
    for name, dataset in datasets.items():
        dataset["available"] = name in evaluations
        if dataset["available"]:
            del dataset["absence"]
    for trial in *trials, *readings.get("trials", []):
        found, key = evaluations.get(trial["dataset"]), trial.get("key", trial["method"])
        trial |= found[key] if found else {"files": None}
    write_atomically(scores, _as_csv(trials, ["dataset", "method"], timed=True))
    labels = ["reading", "role", "control", "dataset", "method"]
    # Without times, no rule can rest a verdict on one.
    write_atomically(reading_scores, _as_csv(readings.get("trials", []), labels, timed=False))
    described = {"seed": seed, "versions": versions, "datasets": datasets, "trials": trials}
    described |= {"readings": readings, "scores_sha256": file_sha256(scores)}
    described["reading_scores_sha256"] = file_sha256(reading_scores)
    write_json(summary, {"version": FORMAT_VERSION, **described}, indent=1)


def _as_csv(trials: list[dict[str, Any]], labels: list[str], *, timed: bool) -> str:
    """Takes the metrics out of the trials."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*labels, "split", "metric", "value"])
    for trial in trials:
        run = [trial[label] for label in labels]
        for split, metrics in enumerate(trial.pop("metrics", [])):
            kept = (item for item in metrics.items() if timed or not item[0].endswith(TIMES))
            writer.writerows([*run, split, *item] for item in kept)
    return text.getvalue()
