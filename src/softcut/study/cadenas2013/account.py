"""Which of BAGOFP's parts gives its gain: a table, and the same in words."""

import numpy as np

from softcut.report.tables import Column, Table, one_place, whole
from softcut.study.cadenas2013 import comparison
from softcut.study.claims.finding import Finding, estimate
from softcut.study.claims.pooling import weigh
from softcut.study.readings.scores import Reading, readings_of
from softcut.study.results import Results, Row

_PARTS = {
    "one_tree": "the pooled cuts",
    "crisp": "fuzziness",
    "no_search": "the genetic search",
    "one_sample": "the bagged fitness",
}
_OTHERS = {"ofp": "OFP", "exact_samples": "BAGOFP with the paper's exact resampling"}


def _against_bagofp(results: Results, readings: list[Reading], run: str) -> Row:
    """On the datasets and readings that have the run."""
    few, findings, means = comparison.group(results, enough_rows=False), [], []
    is_control = run in results.readings["controls"]
    if not is_control and run not in ("ofp", "crisp"):
        return {}
    method = "ofp" if run == "ofp" else "bagofp"
    metric = "test_accuracy_crisp" if run == "crisp" else "test_accuracy"
    for reading in readings:
        view = reading.under(run) if is_control else reading.results
        scores = {
            d: 100 * view.values(d, method, metric) for d in (view.datasets if is_control else few)
        }
        if scores := {d: each for d, each in scores.items() if len(each) > 1}:
            gaps = {
                d: each - 100 * reading.results.values(d, "bagofp") for d, each in scores.items()
            }
            findings.append(Finding(estimate(view, gaps), "points"))
            means.append(np.mean([*scores.values()]))
            count = len(scores)
    if not findings:
        return {}
    found = weigh(findings, [True] * len(findings)).pooled
    row = {"run": run, "accuracy": np.mean(means), "bagofp": np.mean(means) - found.effect}
    return row | found._asdict() | {"datasets": count, "readings": len(findings)}


def ablation(results: Results) -> Table:
    readings = readings_of(results)
    titles = {run: f"BAGOFP without {part}" for run, part in _PARTS.items()} | _OTHERS
    found = (_against_bagofp(results, readings, run) for run in titles if readings)
    rows = [row | {"title": titles[row["run"]]} for row in found if row]
    figures = {"accuracy": "Accuracy", "bagofp": "BAGOFP's", "effect": "Difference"}
    figures |= {"low": "From", "high": "To"}
    columns = [Column("run", None), Column("title", "Run")]
    columns += [Column(key, header, one_place) for key, header in figures.items()]
    columns += [Column(key, key.capitalize(), whole) for key in ("datasets", "readings")]
    legend = (
        "Test accuracy in percent on the datasets with few rows, beside BAGOFP's on the same "
        "splits, with a 90% interval. Without the pooled cuts, δ is 1, and without the bagged "
        "fitness, β is 1. Without fuzziness, the chosen cuts are crisp. Without the search, all "
        "candidates are kept, and are crisp too. The exact resampling has datasets of its own."
    )
    return Table("Which part of BAGOFP gives the gain?", columns, rows, [legend])


def account(results: Results, claim: Row) -> str:
    rows = {row["run"]: row for row in ablation(results).rows}
    parts, said = {part: rows[run] for run, part in _PARTS.items() if run in rows}, []
    if parts:
        worth = ", ".join(f"{-row['effect']:z.1f} for {part}" for part, row in parts.items())
        clear = " and ".join(part for part, row in parts.items() if row["high"] < 0)
        said.append(f"The gain clearly needs {clear}." if clear else "No one part clearly helps.")
        said.append(f"Taking a part out costs, in points: {worth}.")
    few = results.available(comparison.group(results, enough_rows=False))
    if "ofp" in rows and all(results.has(name, "random_forest") for name in few):
        plain = np.mean([results.percent(name, "random_forest")[0] for name in few])
        ours = rows["ofp"]["bagofp"]
        said.append(f"A plain random forest scores {plain:.1f}%, against {ours:.1f}% for BAGOFP.")
    return " ".join(said)
