"""Tests pairs of methods on the splits of each dataset, and judges the paper's claims."""

from typing import Any

import pandas as pd

from softcut.study.claims.tables import write_readings
from softcut.study.claims.verdicts import judge
from softcut.study.files import check_intact, read_json, write_atomically, write_json
from softcut.study.readings.scores import readings_of
from softcut.study.results import Results, Row
from softcut.study.statistics import holm, wilcoxon_as_in_r

COLUMNS = ["dataset", "method", "rival", "mean_difference", "p_folds", "p_corrected"]


def write_tests_and_verdicts(
    *,
    reading_scores: str,
    readings: str,
    verdicts: str,
    claims: list[Row],
    published: Row,
    **tests: Any,
) -> None:
    write_tests(**tests)
    scores, summary = tests["scores"], tests["summary"]
    check_intact(reading_scores, read_json(summary)["reading_scores_sha256"])
    judged, choices = [], {}
    if claims:
        results = Results(scores, summary, published=published, reading_scores=reading_scores)
        sample, choices = readings_of(results), results.readings.get("choices", {})
        judged = [judge(claim, sample, results.readings) for claim in claims]
    write_json(verdicts, judged, indent=1)
    write_readings(readings, judged, choices)


def write_tests(*, tests: str, scores: str, summary: str, comparisons: list[list[str]]) -> None:
    check_intact(scores, read_json(summary)["scores_sha256"])
    results, rows = Results(scores, summary), []
    for method, rival in comparisons:
        for name in results.datasets:
            differences = results.differences(name, method, rival)
            if len(differences):
                p_corrected = results.corrected_p(name, method, rival)
                p_folds = wilcoxon_as_in_r(differences)
                rows.append([name, method, rival, differences.mean(), p_folds, p_corrected])
    table = pd.DataFrame(rows, columns=COLUMNS)
    # A family is one method against all its rivals on one dataset.
    for test in "p_folds", "p_corrected":
        table[f"{test}_holm"] = table.groupby(["dataset", "method"])[test].transform(holm)
    write_atomically(tests, table.to_csv(index=False, lineterminator="\n"))
