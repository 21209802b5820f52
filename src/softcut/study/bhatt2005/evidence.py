"""The tables that the paper does not have."""

from itertools import product

from softcut.evaluation.statistics import least_p
from softcut.report.tables import DATASET, Column, Table, p_value, significant
from softcut.study.bhatt2005 import comparison
from softcut.study.bhatt2005.comparison import RECONSTRUCTED, WORK, method
from softcut.study.results import Results

_RIVALS = {
    method("frsar"): "FRSAR",
    method(None): "All features",
    "constant": "Majority class or mean",
    "persistence": "Repeat y(t−1)",
}


def baselines(results: Results) -> Table:
    rows, proposed = [], method("proposed")
    for name, (rival, label) in product(results.datasets, _RIVALS.items()):
        if tests := results.tests(name, proposed, rival):
            row = results.named(name) | {"measure": comparison.measure(results, name)}
            row |= comparison.score(results, name, proposed, "proposed") | {"rival": label}
            rows.append(row | comparison.score(results, name, rival, "rival_score") | tests)
    columns = [
        *DATASET,
        Column("measure", "Measure"),
        Column("proposed", "New search", significant),
        Column("rival", "Rival"),
        Column("rival_score", "Its score", significant),
        Column("p_folds", None),
        Column("p_folds_holm", "Wilcoxon p", p_value),
        Column("p_corrected", None),
        Column("p_corrected_holm", "Corrected p", p_value),
    ]
    n_datasets = len(results.available(list(results.datasets)))
    legend = (
        "Untuned rules on hull triangles, scored on test rows. Wilcoxon's test pairs the splits, "
        "which overlap, so it is optimistic; Nadeau and Bengio's corrected t-test allows for that. "
        "Both are adjusted over a dataset's rivals by Holm's method. A test across "
        f"{n_datasets} datasets could not go below p = {p_value(least_p(n_datasets))}. "
        f"{RECONSTRUCTED}"
    )
    notes = comparison.notes(results, list(results.datasets), legend)
    return Table("The new search's features against FRSAR and the baselines", columns, rows, notes)


def speed_up(results: Results) -> Table:
    parts = {
        "total": ("Times less work", "frsar", "proposed"),
        "domain": ("From the compact domain", "frsar", "frsar_compact"),
        "rejection": ("Then from rejection", "frsar_compact", "proposed"),
    }
    rows = []
    for name in results.available(list(results.datasets)):
        ratios = {
            key: comparison.work_ratios(results, name, method(slow), method(fast))
            for key, (_, slow, fast) in parts.items()
        }
        row = {key: comparison.geometric_mean(each) for key, each in ratios.items()}
        if len(ratios["total"]):
            row |= {"least": ratios["total"].min(), "most": ratios["total"].max()}
        rows.append(results.named(name) | row)
    if "speed_up" in results.published:
        paper = {"dataset": "paper", "title": "The paper's largest, in time"}
        rows.append(paper | {"most": results.published["speed_up"]})
    columns = [*DATASET, *(Column(key, header, significant) for key, (header, *_) in parts.items())]
    columns += [
        Column(key, f"{key.capitalize()} on a split", significant) for key in ("least", "most")
    ]
    legend = (
        f"{WORK} The compact domain leaves out the pairs with no membership. The first ratio is "
        "the product of the next two, and all three are geometric means over the splits."
    )
    notes = comparison.notes(results, list(results.datasets), legend)
    return Table("Where the saving over FRSAR comes from", columns, rows, notes)
