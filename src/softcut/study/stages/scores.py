"""Gathers a study's evaluations into scores.csv, and describes the run in study.json."""

import csv
import io
from pathlib import Path
from statistics import fmean
from typing import Any

from softcut.study.files import read_json, write_atomically, write_json

FORMAT_VERSION = 1


def write_scores(
    scores: Path,
    summary: Path,
    *,
    seed: int,
    versions: dict[str, str],
    datasets: dict[str, dict[str, Any]],
    trials: list[dict[str, Any]],
) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["dataset", "method", "split", "metric", "value"])
    for trial in trials:
        if trial["files"] is None:
            continue
        dataset = datasets[trial["dataset"]]
        if "size" not in dataset:
            drawn = read_json(trial["files"]["splits"])
            dataset |= {"size": drawn["size"], "notes": drawn["notes"]}
            dataset["test_to_train"] = fmean(
                len(s["test"]) / len(s["train"]) for s in drawn["splits"]
            )
        evaluation = trial["files"]["evaluation"]
        trial["failure"] = read_json(trial.pop("record")).get(evaluation)
        for split, metrics in enumerate(
            [] if trial["failure"] else read_json(evaluation)["scores"]
        ):
            writer.writerows(
                [trial["dataset"], trial["method"], split, *metric] for metric in metrics.items()
            )
    write_atomically(scores, text.getvalue())
    described = {"seed": seed, "versions": versions, "datasets": datasets, "trials": trials}
    write_json(summary, {"version": FORMAT_VERSION, **described}, indent=1)
