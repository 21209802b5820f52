"""Our accuracies and the paper's, side by side."""

from typing import Any

import pandas as pd

from softcut.study.results import Results

METHODS = {"ofp": "OFP", "bagofp": "BAGOFP"}
RULE = "|E| ≥ 10·|A|·|C|"

Row = dict[str, Any]


def rows_needed(size: dict[str, int]) -> int:
    return 10 * size["attributes"] * size["classes"]


def has_enough_rows(size: dict[str, int]) -> bool:
    return size["rows"] >= rows_needed(size)


def describe_group(enough_rows: bool) -> str:
    return f"datasets that {'meet' if enough_rows else 'do not meet'} {RULE}"


def published(results: Results, dataset: str) -> Row:
    return results.published["datasets"].get(dataset, {})


def group(results: Results, enough_rows: bool) -> list[str]:
    """The datasets on one side of the rule. A missing one is placed by its published size."""
    compared = {trial["dataset"] for trial in results.trials if trial["method"] in METHODS}
    members = []
    for name, dataset in results.datasets.items():
        size = dataset.get("size") or published(results, name).get("size")
        if name in compared and (size is None or has_enough_rows(size) == enough_rows):
            members.append(name)
    return members


def available(results: Results, datasets: list[str]) -> list[str]:
    return [name for name in datasets if results.datasets[name]["available"]]


def comparable(results: Results, datasets: list[str]) -> list[str]:
    """The datasets that both we and the paper have results for."""
    return [name for name in available(results, datasets) if published(results, name)]


def our_accuracies(results: Results, dataset: str) -> Row:
    row: Row = {}
    for method in *METHODS, "random_forest":
        for part in "train", "test":
            key = f"{method}_{part}"
            row[key], row[f"{key}_sd"] = results.percent(dataset, method, f"{part}_accuracy")
    return row


def paper_accuracies(results: Results, dataset: str) -> Row:
    row: Row = {}
    for method in METHODS:
        for part, figures in published(results, dataset).get(method, {}).items():
            row[f"{method}_{part}"], row[f"{method}_{part}_sd"] = figures
    return row


def average(rows: list[Row]) -> Row:
    """The mean of each figure. It is left out if some row lacks it."""
    return pd.DataFrame(rows, dtype=float).mean(skipna=False).to_dict()


def sweep_trials(results: Results, dataset: str) -> list[Row]:
    """The swept trials on a dataset, each with the `delta` and `beta` that it used."""
    return [
        {"method": trial["method"], "delta": params["delta"], "beta": params["beta"]}
        for trial in results.trials
        if trial["dataset"] == dataset
        and trial["swept"]
        and {"delta", "beta"} <= (params := trial.get("partitioner", {}).get("params", {})).keys()
    ]
