"""Reads the searches and scores. A method is named FUZZIFIER+SELECTOR+MODEL."""

import re
from collections import Counter

import numpy as np

from softcut.study.results import Results, Row

SHAPES = {"hull": "Hull", "neighbours": "Neighbours"}
ALGORITHMS = {"frsar": "FRSAR", "proposed": "Proposed"}
RECONSTRUCTED = "The triangles and the classification rules are reconstructions."


def method(selector: str | None, model: str = "rules", shape: str = "hull") -> str:
    return "+".join(filter(None, [f"fcm_{shape}", selector, model]))


def score(results: Results, dataset: str, name: str, key: str, splits: int | None = None) -> Row:
    """Test accuracy in percent, or RMSE, as a table's cell. `splits` keeps to the first few."""
    metric = results.main_metric(dataset)
    values = results.values(dataset, name, metric)[:splits] * (1 if "rmse" in metric else 100)
    if len(values) == 0:
        return {}
    return {key: values.mean(), f"{key}_sd": values.std(ddof=1) if len(values) > 1 else np.nan}


def measure(results: Results, dataset: str) -> str:
    return "RMSE" if results.datasets[dataset]["regression"] else "Accuracy (%)"


def selections(results: Results, dataset: str, name: str) -> list[list[str]]:
    """The attributes kept on each split, numbered as in the paper."""
    chosen = results.by_split(dataset, name).filter(like="selected:")
    chosen.columns = [re.sub(r"^selected:(A(?=\d+$))?", "", column) for column in chosen]
    natural = sorted(chosen, key=lambda column: (len(column), column))
    return [row.dropna().index.tolist() for _, row in chosen[natural].iterrows()]


def commonest(results: Results, dataset: str, name: str) -> str | None:
    sets = Counter(" ".join(kept) or "none" for kept in selections(results, dataset, name))
    return "{} ({}×)".format(*sets.most_common(1)[0]) if sets else None


def by_level(results: Results, dataset: str, name: str, quantity: str) -> list[float]:
    """The mean over the splits whose search reached each level."""
    levels = int(results.values(dataset, name, "search_levels").max(initial=0))
    return [results.mean(dataset, name, f"level{k + 1}_{quantity}") for k in range(levels)]


def ratio(results: Results, dataset: str, slow: str, fast: str, quantity: str = "seconds") -> float:
    metric = f"search_{quantity}"
    return results.mean(dataset, slow, metric) / results.mean(dataset, fast, metric)


def notes(results: Results, datasets: list[str], *legends: str) -> list[str]:
    stopped = [
        f"{trial['method']} on {results.datasets[trial['dataset']]['title']}"
        for trial in results.trials
        if trial["dataset"] in datasets
        and results.mean(trial["dataset"], trial["method"], "selection_finished") < 1
    ]
    budget = f"Stopped at the work budget, so costs are lower bounds: {', '.join(stopped)}."
    warnings = [*results.settings_notes(), *results.missing_notes(datasets)]
    return [*warnings, *([budget] if stopped else []), *legends]
