"""The tables that the paper does not have."""

import math
from typing import Any

import numpy as np

from softcut.study.report.tables import (
    DATASET,
    Column,
    Table,
    one_place,
    p_value,
    significant,
    whole,
)
from softcut.study.results import Results, Row
from softcut.study.statistics import holm, least_p, wilcoxon_exact
from softcut.study.xu2020 import comparison
from softcut.study.xu2020.comparison import LABELS, MAIN, MODELS, OTHERS, SEARCHES

_MEASURES = {
    "accuracy": ("test_accuracy", 100, "SVM accuracy (%)", one_place),
    "cuts": ("n_cuts", 1, "Cuts", one_place),
    "ms": ("partition_seconds", 1000, "Own CPU time (ms)", significant),
}


def _measured(results: Results, dataset: str, method: str) -> Row:
    row: Row = {}
    for key, (metric, scale, _, _) in _MEASURES.items():
        row |= results.cell(dataset, method, metric, key, scale)
    return row


def discretizers(results: Results) -> Table:
    members, rows = comparison.datasets_for(results, "svm"), []
    for key, (_, _, header, _) in _MEASURES.items():
        for name, label in LABELS.items():
            row = {"measure": header, "discretizer": label}
            for dataset in members:
                figures = _measured(results, dataset, f"{name}_svm")
                row |= {dataset: figures[key], f"{dataset}_sd": figures[f"{key}_sd"]}
            if name != "none" or key == "accuracy":
                rows.append(row)
    columns = [Column("measure", "Measure"), Column("discretizer", "Discretizer")]
    columns += [Column(name, results.named(name)["title"], significant) for name in members]
    legend = "Mean ± standard deviation over the splits. Cuts are summed over the attributes."
    notes = comparison.notes(results, members, legend, svm=True)
    return Table("Every discretizer's accuracy, cuts and own time", columns, rows, notes)


def readings(results: Results) -> Table:
    members, rows = comparison.datasets_for(results, "svm"), []
    for dataset in results.available(members):
        for search in SEARCHES:
            for objective, suffix in ("product", ""), ("sum", "_sum"):
                method = f"{search}{suffix}_svm"
                row = results.named(dataset) | _measured(results, dataset, method)
                row |= {"search": search.removeprefix("forda_"), "objective": objective}
                row["train"] = results.percent(dataset, method, "train_accuracy")[0]
                row["rounds"] = results.summary(dataset, method, "n_rounds")[0]
                row["converged"] = results.percent(dataset, method, "converged")[0]
                rows.append(row)
    columns = [
        *DATASET,
        Column("search", "Search"),
        Column("objective", "Objective"),
        Column("accuracy", "SVM test (%)", one_place),
        Column("train", "SVM train (%)", one_place),
        Column("cuts", "Cuts", one_place),
        Column("rounds", "Rounds", whole),
        Column("converged", "Ended by its rule (%)", whole),
    ]
    legend = (
        "The literal search starts from half of all candidate cuts, and stops by the paper's rule. "
        "The converged one starts from a cut an attribute, and stops when it no longer improves. "
        "The fitness is λ times, or plus, the share of candidates dropped."
    )
    notes = comparison.notes(results, members, legend, svm=True)
    return Table("Four readings of FORDA†", columns, rows, notes)


def tests(results: Results, *, models: list[str]) -> Table:
    rows, floors = [], []
    for model in models:
        rivals = [
            name for name in (MAIN if model in ("svm", "cart") else OTHERS) if name not in SEARCHES
        ]
        ran = results.available(comparison.datasets_for(results, model))
        lines: dict[tuple[str | None, str], Row] = {
            (d, r): {} for d in [*ran, None] for r in rivals
        }
        for search in SEARCHES:
            across = []
            for rival in rivals:
                found = {d: results.tests(d, f"{search}_{model}", f"{rival}_{model}") for d in ran}
                leads = [100 * test["mean_difference"] for test in found.values() if test]
                for dataset, test in found.items():
                    lines[dataset, rival] |= {f"{search}_{key}": test[key] for key in test}
                    lines[dataset, rival][f"{search}_lead"] = 100 * test.get(
                        "mean_difference", math.nan
                    )
                lines[None, rival][f"{search}_lead"] = np.mean(leads) if leads else math.nan
                across.append(wilcoxon_exact(leads)[0] if leads else math.nan)
            for rival, raw, adjusted in zip(rivals, across, holm(across), strict=True):
                lines[None, rival] |= {f"{search}_p_folds": raw, f"{search}_p_folds_holm": adjusted}
        for (name, rival), figures in lines.items() if ran else ():
            opening = (
                results.named(name) if name else {"dataset": "all", "title": "Across datasets"}
            )
            rows.append({"model": MODELS[model], **opening, "rival": LABELS[rival], **figures})
        if ran:
            floors.append(f"{p_value(least_p(len(ran)))} for {MODELS[model]}")
    columns = [Column("model", "Model"), *DATASET, Column("rival", "Rival")]
    for search in SEARCHES:
        columns += [
            Column(
                f"{search}_lead", f"{search.removeprefix('forda_').capitalize()} lead", one_place
            ),
            Column(f"{search}_p_folds", None),
            Column(f"{search}_p_folds_holm", "Wilcoxon p", p_value),
            Column(f"{search}_p_corrected", None),
            Column(f"{search}_p_corrected_holm", "Corrected p", p_value),
        ]
    legend = (
        "FORDA's lead in test accuracy, in points. On a dataset, Wilcoxon's test pairs the splits, "
        "which overlap, so it is optimistic; Nadeau and Bengio's corrected t-test allows for that. "
        "Across datasets the exact Wilcoxon test pairs their means, and unadjusted cannot go "
        f"below {', '.join(floors) or '1'}. Every p is adjusted over the rivals by Holm's method."
    )
    members = comparison.datasets_for(results, *models)
    notes = comparison.notes(results, members, legend, svm="svm" in models)
    return Table("FORDA† against each rival", columns, rows, notes)


def is_possible(percent: float, n_rows: int) -> bool:
    """Whether some number of hits among `n_rows` rounds to this figure, at one decimal place."""
    return abs(100 * round(percent * n_rows / 100) / n_rows - percent) <= 0.05 + 1e-9


def plausibility(results: Results) -> Table:
    members, rows = comparison.datasets_for(results, "svm"), []
    for dataset in filter(results.paper, members):
        paper = results.paper(dataset)
        n_rows = paper["size"]["rows"]
        held_out = n_rows * results.published["settings"]["plan"]["ShuffleSplit"]["test_size"]
        sizes = sorted({math.floor(round(held_out, 6)), math.ceil(round(held_out, 6))})
        references: Row = {}
        for key in "gradient_boosting", "random_forest":
            references |= results.cell(dataset, key, "test_accuracy", key, 100)
        for name, percent in paper["svm"].items():
            # Of our two searches, the one that is kinder to the paper.
            methods = [f"{each}_svm" for each in MAIN if comparison.paper_name(each) == name]
            row: dict[str, Any] = {
                "discretizer": LABELS.get(name, "FORDA†"),
                "published": percent,
                "test_rows": " or ".join(map(str, sizes)),
                "possible": "yes" if any(is_possible(percent, size) for size in sizes) else "no",
                "possible_on_all": "yes" if is_possible(percent, n_rows) else "no",
                **references,
            }
            for part in "test", "train":
                means = [
                    results.percent(dataset, method, f"{part}_accuracy")[0] for method in methods
                ]
                row[part] = np.fmax.reduce(means)
            rows.append(results.named(dataset) | row)
    columns = [
        *DATASET,
        Column("discretizer", "Discretizer"),
        Column("published", "Paper", one_place),
        Column("test", "Our test", one_place),
        Column("train", "Our train", one_place),
        Column("gradient_boosting", "Boosting test", one_place),
        Column("random_forest", "Forest test", one_place),
        Column("test_rows", "Test rows"),
        Column("possible", "Possible on them"),
        Column("possible_on_all", "On all rows"),
    ]
    legend = (
        "SVM accuracy in percent; for FORDA, the better of our two searches. Boosting and the "
        "random forest are scikit-learn's, on the raw attributes. A figure is possible if "
        "a whole number of hits rounds to it: on the one test set that the paper describes, or on "
        "all rows. A mean over several splits could give any figure, and so can a large test set."
    )
    notes = comparison.notes(results, members, legend, svm=True)
    return Table("Are the figures of the paper's Table 2 within reach?", columns, rows, notes)
