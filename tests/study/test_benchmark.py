import numpy as np
import pytest
from made_up import made_up_results, rows
from project import nested
from scipy import stats

from softcut.study.benchmark import advice, ranks, tables, trade_offs
from softcut.study.benchmark.standings import PLAIN, Standings
from softcut.study.report.tables import to_markdown

DATASETS = ["iris", "wine", "glass", "pima", "wdbc", "vehicle", "australian", "ionosphere"]
METHODS = ["svm", "mdlp+svm", "caim+svm", "ofp+svm", "tree", "mdlp+tree", "caim+tree", "ofp+tree"]
MEANS = np.random.default_rng(0).uniform(0.6, 0.8, (8, 8)) + 0.2 * (np.arange(8) == 1)


def scores_of(method, dataset):
    mean = MEANS[DATASETS.index(dataset), METHODS.index(method)]
    cuts = {"n_cuts": len(method), "partition_seconds": 2} if "+" in method else {}
    spread = np.array([-0.01, 0, 0.01]) * METHODS.index(method) / 8
    return [
        {"test_accuracy": mean + step, "test_balanced_accuracy": 0.5, "fit_seconds": 1, **cuts}
        for step in spread
    ]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = {"forests": None, "selection": None, "references": None}
    blocks["partitions"] = {"grid": {"partitioners": ["none", "mdlp", "caim", "ofp"]}}

    def results(datasets=DATASETS, scores=scores_of):
        change = nested("studies.benchmark", {"datasets": datasets, "blocks": blocks})
        return made_up_results(tmp_path, "benchmark", scores, changes=[change])

    return results


def test_ranks_and_tests_agree_with_scipy(run):
    results = run()
    ranking = tables.ranking(results)
    table = rows(ranking, "method").loc[METHODS]
    assert table["mean_rank"].tolist() == stats.rankdata(-MEANS, axis=1).mean(axis=0).tolist()
    np.testing.assert_allclose(table["accuracy"], 100 * MEANS.mean(axis=0))
    assert table["seconds"].tolist() == [1, 3, 3, 3] * 2
    assert f"χ² = {stats.friedmanchisquare(*MEANS.T).statistic:.1f}" in ranking.notes[0]

    svm = rows(tables.families(results), "family").loc["SVM"]
    assert svm["p"] == pytest.approx(stats.friedmanchisquare(*MEANS.T[:4]).pvalue)
    pair = rows(tables.pairs(results, against_plain=True), "method").loc["mdlp+svm"]
    expected = stats.wilcoxon(MEANS[:, 1], MEANS[:, 0]).pvalue
    assert (pair["p"], pair["p_holm"]) == pytest.approx((expected, 3 * expected))
    assert len(tables.pairs(results, against_plain=False).rows) == 1 + 6 + 6
    few = tables.pairs(run(DATASETS[:7]), against_plain=False)
    assert "For SVM, Holm's p over 6 pairs cannot go below 0.0938" in few.notes[0]

    needs = dict(advice.which_method(results))
    assert needs["The highest accuracy"].startswith("MDLP → SVM")
    assert "is a significant gain" in needs["Preprocessing for SVM"]
    assert "is a significant gain" not in needs["Preprocessing for CART"]


def failing(condition):
    return lambda method, dataset: (
        "Too big." if condition(method, dataset) else scores_of(method, dataset)
    )


def test_a_failure_is_named_and_never_ranked(run):
    results = run(scores=failing(lambda m, d: m == "ofp+svm" and d in DATASETS[:3]))
    standings = Standings(results)
    assert (standings.datasets, len(standings.methods)) == (DATASETS, 7)
    assert "did not finish on every ranked dataset: OFP → SVM" in to_markdown(
        tables.ranking(results)
    )
    assert len(tables.ranking(results, every_method=True).rows) == 8
    assert [row["why"] for row in tables.failures(results).rows] == ["Too big."] * 3


def test_one_hard_dataset_does_not_unrank_many_methods(run):
    results = run(scores=failing(lambda m, d: "+" in m and d == "iris"))
    standings = Standings(results)
    assert (standings.datasets, len(standings.methods)) == (DATASETS[1:], 8)
    assert "did not finish on them: Iris" in tables.ranking(results).notes[0]


def test_a_search_that_stopped_at_its_budget_is_a_failure(run):
    def scores(method, dataset):
        ended = {"selection_finished": int(method != "caim+svm")}
        return [split | ended for split in scores_of(method, dataset)]

    assert "caim+svm" not in Standings(run(scores=scores)).methods


def test_one_dataset_is_tested_on_its_splits(run):
    results = run(["iris"])
    pair = rows(tables.pairs(results, against_plain=True), "method").loc["caim+svm"]
    leads = results.values("iris", "caim+svm") - results.values("iris", "svm")
    t = stats.ttest_1samp(leads, 0).statistic / np.sqrt(1 + 3 / 4)
    assert pair["p"] == pytest.approx(2 * stats.t.sf(abs(t), 2))
    assert ranks.ranks(results).get_label().startswith("Accuracy on Iris")


def test_a_run_in_which_nothing_finishes_says_so(run):
    results = run(scores=failing(lambda m, d: True))
    assert tables.ranking(results).rows == tables.families(results).rows == []
    assert "too few methods" in ranks.ranks(results).get_label()
    assert "no such method" in trade_offs.accuracy_against(results, cost="cuts").get_label()
    assert "None finished" in advice.which_method(results)[0][1]


def test_families_cliques_and_the_frontier(run):
    standings = Standings(run())
    assert list(standings.families) == [PLAIN, "SVM", "CART"]
    assert ranks.cliques(np.array([1, 1.5, 2.2, 2.4, 5]), 1) == [(0, 1), (1, 3)]
    best = trade_offs.frontier(standings.figures, "seconds")
    assert list(best.index) == [METHODS[4 * MEANS[:, [0, 4]].mean(axis=0).argmax()], "mdlp+svm"]
