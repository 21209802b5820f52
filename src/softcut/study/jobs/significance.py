"""Tests pairs of methods on the splits of each dataset, and judges the paper's claims."""

import pandas as pd

from softcut.evaluation.files import check_intact, read_json, write_atomically, write_json
from softcut.evaluation.folder import Folder
from softcut.evaluation.statistics import holm, wilcoxon_as_in_r
from softcut.study.claims.tables import COLUMNS, write_readings, write_rows
from softcut.study.claims.verdicts import judge
from softcut.study.readings.scores import readings_of
from softcut.study.results import Results, Row

_TESTS = ["dataset", "method", "rival", "mean_difference", "p_folds", "p_corrected"]


def write_tests_and_verdicts(
    folder: Folder, published: Row, comparisons: list[tuple[str, str]], claims: list[Row]
) -> None:
    for name in "scores", "reading_scores":
        sha256 = read_json(folder.file("summary"))[f"{name}_sha256"]
        check_intact(folder.beside_scores(f"{name}.csv"), sha256)
    results, rows = Results(folder, published), []
    for method, rival in comparisons:
        for name in results.datasets:
            if len(differences := results.differences(name, method, rival)):
                p_values = wilcoxon_as_in_r(differences), results.corrected_p(name, method, rival)
                rows.append([name, method, rival, differences.mean(), *p_values])
    table = pd.DataFrame(rows, columns=_TESTS)
    # A family is one method against all its rivals on one dataset.
    for test in "p_folds", "p_corrected":
        table[f"{test}_holm"] = table.groupby(["dataset", "method"])[test].transform(holm)
    text = table.to_csv(index=False, lineterminator="\n")
    write_atomically(folder.beside_scores("tests.csv"), text)
    sample = readings_of(results) if claims else []
    judged = [judge(claim, sample, results.readings) for claim in claims]
    write_json(folder.beside_scores("verdicts.json"), judged, indent=1)
    choices = results.readings.get("choices", {}) if claims else {}
    write_readings(folder.beside_scores("readings.csv"), judged, choices)


def write_claims(folders: list[Folder]) -> None:
    """Joins the papers' verdicts."""
    rows = (
        claim | {"study": folder.study, "evidence": " ".join(claim["evidence"]), "main": place == 0}
        for folder in folders
        for place, claim in enumerate(read_json(folder.beside_scores("verdicts.json")))
    )
    write_rows("results/claims.csv", COLUMNS, rows)
