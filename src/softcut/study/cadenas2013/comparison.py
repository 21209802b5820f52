"""Our accuracies and the paper's, side by side."""

from softcut.study.results import Results, Row

METHODS = {"ofp": "OFP", "bagofp": "BAGOFP"}
RULE = "|E| ≥ 10·|A|·|C|"


def rows_needed(size: dict[str, int]) -> int:
    return 10 * size["attributes"] * size["classes"]


def has_enough_rows(size: dict[str, int]) -> bool:
    return size["rows"] >= rows_needed(size)


def describe_group(enough_rows: bool) -> str:
    return f"datasets that {'meet' if enough_rows else 'do not meet'} {RULE}"


def group(results: Results, enough_rows: bool) -> list[str]:
    """The datasets on one side of the rule. A missing one is placed by its published size."""
    members = []
    for name in results.datasets_of(METHODS):
        size = results.datasets[name].get("size") or results.paper(name).get("size")
        if size is None or has_enough_rows(size) == enough_rows:
            members.append(name)
    return members


def our_accuracies(results: Results, dataset: str) -> Row:
    row: Row = {}
    for method in *METHODS, "random_forest":
        for part in "train", "test":
            row |= results.cell(dataset, method, f"{part}_accuracy", f"{method}_{part}", 100)
    return row


def paper_accuracies(results: Results, dataset: str) -> Row:
    row: Row = {}
    for method in METHODS:
        for part, figures in results.paper(dataset).get(method, {}).items():
            row[f"{method}_{part}"], row[f"{method}_{part}_sd"] = figures
    return row


def sweep_trials(results: Results, dataset: str) -> list[Row]:
    """The swept trials on a dataset, each with the `delta` and `beta` that it used."""
    return [
        {"method": trial["method"], "delta": params["delta"], "beta": params["beta"]}
        for trial in results.trials
        if trial["dataset"] == dataset
        and trial["swept"]
        and {"delta", "beta"} <= (params := trial.get("partitioner", {}).get("params", {})).keys()
    ]
