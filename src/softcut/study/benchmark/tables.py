"""The ranking, its tests, and what did not finish."""

from collections import Counter

from softcut.study.benchmark.standings import Standings
from softcut.study.report.tables import (
    DATASET,
    Column,
    Table,
    one_place,
    p_value,
    two_places,
    whole,
)
from softcut.study.results import Results, Row
from softcut.study.statistics import ALPHA, critical_difference, friedman, least_p

METHOD = [Column("method", None), Column("label", "Method")]


def datasets(results: Results) -> Table:
    rows = [results.named(name) | entry.get("size", {}) for name, entry in results.datasets.items()]
    sizes = [Column(key, key.capitalize(), whole) for key in ("rows", "attributes", "classes")]
    notes = results.missing_notes(list(results.datasets))
    return Table("The datasets", [*DATASET, *sizes], rows, notes)


def ranking(results: Results, *, every_method: bool = False) -> Table:
    standings, title = Standings(results, every_method=every_method), "The ranking"
    if every_method:
        title += " on the datasets that every method finished"
        if standings.datasets in ([], Standings(results).datasets):
            return Table(title, METHOD, [], ["It would add nothing to the main ranking."])
    rows = [
        {"method": method, "label": standings.labels[method], **figures}
        for method, figures in standings.figures.to_dict("index").items()
    ]
    for row in rows if standings.is_single else []:
        row["accuracy_sd"] = results.percent(standings.datasets[0], row["method"])[1]
    columns = [
        Column("place", "#", whole),
        *METHOD,
        Column("mean_rank", "Mean rank", one_place),
        Column("accuracy", "Accuracy (%)", two_places),
        Column("balanced_accuracy", "Balanced (%)", two_places),
        Column("cuts", "Cuts", one_place),
        Column("features", "Features", one_place),
        Column("seconds", "CPU (s)", "{:.3f}".format),
    ]
    scores = standings.accuracies(standings.methods)
    legend = (
        f"Means over {len(scores)} {'splits' if standings.is_single else 'datasets'}, on test "
        "rows. Methods are ranked by accuracy on each. Cuts are counted before selection. CPU time "
        "is for one fit of all stages."
    )
    if not standings.is_single and len(standings.methods) > 2:
        statistic, p = friedman(scores)
        legend += f" Friedman's test over all methods: χ² = {statistic:.1f}, p = {p_value(p)}."
    return Table(title, columns, rows, standings.notes(legend))


def families(results: Results) -> Table:
    standings, rows = Standings(results), []
    for family, methods in standings.families.items():
        best = standings.mean_ranks(methods).index[0]
        row = {"family": family, "methods": len(methods), "best": standings.labels[best]}
        if not standings.is_single:
            row["statistic"], row["p"] = friedman(standings.accuracies(methods))
            row["critical_difference"] = critical_difference(len(methods), len(standings.datasets))
        rows.append(row)
    columns = [
        Column("family", "Family"),
        Column("methods", "Methods", whole),
        Column("best", "Best mean rank"),
    ]
    if standings.is_single:
        legend = "Friedman's test needs several datasets, since the splits of one overlap."
    else:
        columns += [
            Column("statistic", "Friedman χ²", one_place),
            Column("p", "p", p_value),
            Column("critical_difference", "Critical difference", two_places),
        ]
        legend = "The critical difference is Nemenyi's, in mean rank, at the 5% level."
    return Table("The families of methods", columns, rows, standings.notes(legend))


def pairs(results: Results, *, against_plain: bool) -> Table:
    standings, rows = Standings(results), []
    for family in standings.families:
        for test in (standings.against_plain if against_plain else standings.all_pairs)(family):
            labels = {f"{role}_label": standings.labels[test[role]] for role in ("method", "rival")}
            rows.append({"family": family} | test | labels)
    columns = [
        Column("family", None if against_plain else "Family"),
        Column("method", None),
        Column("method_label", "Method"),
        Column("rival", None),
        Column("rival_label", "Rival"),
        Column("lead", "Lead (points)", "{:z.2f}".format),
        Column("record", "Wins / ties / losses"),
        Column("p", "p", p_value),
        Column("p_holm", "Holm p", p_value),
    ]
    if standings.is_single:
        legend = "Nadeau and Bengio's corrected t-test on the splits' test accuracy."
    else:
        legend = "The exact Wilcoxon test on the datasets' mean accuracy."
        for family, count in Counter(row["family"] for row in rows).items():
            if (floor := least_p(len(standings.datasets), count)) >= ALPHA:
                legend += (
                    f" For {family}, Holm's p over {count} pair{'s' * (count > 1)} cannot go below "
                    f"{p_value(floor)} on so few datasets, so no difference can be significant."
                )
    legend += " Holm's method adjusts over the pairs of a family in this table."
    title = "Each preprocessing against none" if against_plain else "All pairs within each family"
    return Table(title, columns, rows, standings.notes(legend))


def by_dataset(results: Results) -> Table:
    standings, rows = Standings(results), []
    for method in dict.fromkeys([*standings.figures.index, *standings.stages]):
        row: Row = {"method": method, "label": standings.labels[method]}
        for name in standings.tried:
            if standings.finished(name, method):
                row[f"accuracy:{name}"] = results.percent(name, method)[0]
        rows.append(row)
    columns = METHOD + [
        Column(f"accuracy:{name}", results.datasets[name]["title"], one_place)
        for name in standings.tried
    ]
    legend = "Mean test accuracy in percent. An empty cell did not run or did not finish."
    return Table("Accuracy on each dataset", columns, rows, standings.notes(legend))


def failures(results: Results) -> Table:
    standings = Standings(results)
    rows = [
        results.named(dataset) | {"method": method, "label": standings.labels[method], "why": why}
        for (dataset, method), why in standings.failures.items()
    ]
    legend = "These have no score and no rank there." if rows else "Every method finished."
    return Table(
        "What did not finish", [*DATASET, *METHOD, Column("why", "Reason")], rows, [legend]
    )
