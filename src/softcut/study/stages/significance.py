"""Tests pairs of methods on the splits of each dataset."""

import pandas as pd

from softcut.study.files import check_intact, read_json, write_atomically
from softcut.study.results import Results
from softcut.study.statistics import holm, wilcoxon_as_in_r

COLUMNS = ["dataset", "method", "rival", "mean_difference", "p_folds", "p_corrected"]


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
