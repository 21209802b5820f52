"""Scores a study's predictions into scores.csv, and describes the run in study.json."""

import csv
import io
from pathlib import Path
from statistics import fmean
from typing import Any

from softcut.study.data.table_file import load_target
from softcut.study.files import JobError, file_sha256, read_json, write_atomically, write_json
from softcut.study.metrics.named import OWN, metric_named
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
        name = Path(path).stem
        _score(path, found[name], study["datasets"][name]["metric"])
    ratios = {}
    for name, by_method in found.items():
        drawn = read_json(next(iter(by_method.values()))["files"]["splits"])
        ratios[name] = {
            reading: fmean(len(split["test"]) / len(split["train"]) for split in splits)
            for reading, splits in by_reading(drawn).items()
        }
        dataset = study["datasets"][name]
        dataset |= {key: drawn[key] for key in ("size", "split", "warnings", "table_sha256")}
        dataset["notes"] = [*drawn["notes"], *dataset.get("notes", [])]
        dataset["test_to_train"] = ratios[name][""]
    for name, reading in study["readings"].get("sample", {}).items():
        reading["test_to_train"] = {d: each[name] for d, each in ratios.items() if name in each}
    write_study(found, **study)


def _score(predictions: str, evaluations: dict[str, dict[str, Any]], name: str) -> None:
    """Adds to one dataset's evaluations. A method that cannot give the metric has failed."""
    metric, scorer = metric_named(name), None
    if name not in OWN:
        from softcut.study.metrics.scorers import Scorer  # which imports scikit-learn

        table = next(iter(evaluations.values()))["files"]["table"]
        scorer = Scorer.for_table(name, load_target(table))
    scored = {}
    for method, rows in read_predictions(predictions):
        by_split = metrics_by_split(rows, scorer)
        for split, metrics in by_split.items():
            evaluations[method]["metrics"][split] |= metrics
        scored[method] = {split: metric.column in each for split, each in by_split.items()}
    # A split that no method has a value on lacks a class. That is no method's fault.
    telling = {split for each in scored.values() for split, has in each.items() if has}
    if scored and not telling:
        raise JobError(
            f"No split of {Path(predictions).stem} has a value of {name}. Choose another `metric`, "
            "or a plan with more test rows."
        )
    for method, each in scored.items():
        if gaps := sum(split in telling and not has for split, has in each.items()):
            first = evaluations[method]["metrics"][0]
            failure = f"It has no {metric.title} on {gaps} of {len(each)} splits"
            if "test_accuracy" in first and "test_log_loss" not in first:
                failure += ", since its model gives no probabilities"
            evaluations[method] |= {"metrics": [], "failure": f"{failure}."}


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
    control: str | None = None,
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
    described |= {"control": control, "readings": readings, "scores_sha256": file_sha256(scores)}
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
