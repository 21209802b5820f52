"""The tables that the paper does not have."""

from itertools import product

from softcut.study.bhatt2005 import comparison
from softcut.study.bhatt2005.comparison import RECONSTRUCTED, SHAPES, method
from softcut.study.report.tables import DATASET, Column, Table, one_place, p_value, significant
from softcut.study.results import Results, Row
from softcut.study.statistics import least_p

_RIVALS = {
    method("frsar"): "FRSAR",
    method(None): "All features",
    "constant": "Majority class or mean",
    "persistence": "Repeat y(t−1)",
}
_READINGS = {
    ("frsar", "rules"): "FRSAR",
    ("proposed", "rules"): "Proposed",
    ("proposed", "confidence_rules"): "Proposed, rules by confidence",
    ("proposed_lookahead", "rules"): "Proposed, ties by lookahead",
    ("proposed_listing", "rules"): "Proposed, as in the pseudocode",
    ("selector", "rules"): "Our selector, first round",
    (None, "rules"): "All features",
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
        Column("proposed", "Proposed", significant),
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
    return Table("The proposed selection against FRSAR and the baselines", columns, rows, notes)


def readings(results: Results) -> Table:
    rows = []
    for name, ((selector, model), label) in product(results.datasets, _READINGS.items()):
        row: Row = {}
        for shape in SHAPES:
            each = method(selector, model, shape)
            if scored := comparison.score(results, name, each, f"{shape}_score"):
                row |= scored | {f"{shape}_kept": results.mean(name, each, "n_selected")}
                row[f"{shape}_set"] = selector and comparison.commonest(results, name, each)
        if row:
            rows.append(results.named(name) | {"reading": label} | row)
    columns = [*DATASET, Column("reading", "Selection")]
    for shape, label in SHAPES.items():
        columns += [
            Column(f"{shape}_kept", f"{label}: kept", one_place),
            Column(f"{shape}_set", "Commonest set"),
            Column(f"{shape}_score", "Score", significant),
        ]
    legend = (
        "The score is that of untuned rules: test RMSE, or test accuracy in percent. "
        "Hull triangles have their feet at a cluster's extreme rows, which is how we read "
        "the paper. The others have them at the neighbouring centres."
    )
    notes = comparison.notes(results, list(results.datasets), legend)
    return Table("How the triangles and other readings change the selection", columns, rows, notes)


def speed_up(results: Results) -> Table:
    parts = {
        "total": ("Speed-up", "frsar", "proposed", "seconds"),
        "domain": ("From the compact domain", "frsar", "frsar_compact", "seconds"),
        "rejection": ("Then from rejection", "frsar_compact", "proposed", "seconds"),
        "rejection_alone": ("Rejection alone", "frsar", "proposed_full", "seconds"),
        "work": ("Ratio of work", "frsar", "proposed", "work"),
    }
    rows = []
    for name, shape in product(results.available(list(results.datasets)), SHAPES):
        row = results.named(name) | {"shape": SHAPES[shape]}
        row["ms"] = 1000 * results.mean(name, method("frsar", shape=shape), "search_seconds")
        for key, (_, slow, fast, quantity) in parts.items():
            pair = method(slow, shape=shape), method(fast, shape=shape)
            row[key] = comparison.ratio(results, name, *pair, quantity)
        rows.append(row)
    if "speed_up" in results.published:
        rows.append({"dataset": "paper", "title": "Paper", "total": results.published["speed_up"]})
    columns = [*DATASET, Column("shape", "Triangles"), Column("ms", "FRSAR (ms)", significant)]
    columns += [Column(key, header, significant) for key, (header, *_) in parts.items()]
    legend = (
        "Ratios of mean CPU time; both searches are compiled. The speed-up is the product of the "
        "next two columns. Rejection alone is on the full Cartesian product. Work counts pairs of "
        "a term and a row, so it is the same on any machine. A level also has a fixed cost, "
        "which is most of a short search's time."
    )
    notes = comparison.notes(results, list(results.datasets), legend)
    return Table("Where the speed-up over FRSAR comes from", columns, rows, notes)
