import pytest
from made_up import made_up_results
from project import ROOT, config

from softcut.study.claims import rules
from softcut.study.claims.verdicts import judge
from softcut.study.config.checks import load_config
from softcut.study.config.claims import read_papers
from softcut.study.config.trials import study_trials

CONFIG = load_config(config())
PAPERS = read_papers(CONFIG, ROOT)
CLAIMS = [claim.model_dump() for claim in PAPERS["cadenas2013"].claims]
TEN = CLAIMS[0]["params"]["datasets"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def results(leads, noise=0.001, missing=()):
        """OFP scores 85%, and BAGOFP that many points more on each of the ten datasets."""

        def scores_of(method, dataset):
            is_ahead = method == "bagofp" and dataset in TEN
            lead, step = (leads[TEN.index(dataset)] / 100, noise) if is_ahead else (0, 0)
            return [{"test_accuracy": 0.85 + lead + sign * step} for sign in (-1, 0, 1)]

        return made_up_results(tmp_path, "cadenas2013", scores_of, missing)

    return results


@pytest.mark.parametrize(
    ("leads", "noise", "lead", "on_each", "level"),
    [
        ([4] * 10, 0.001, "reproduced", "partly", "reproduced"),
        ([1] * 10, 0.05, "reproduced", "partly", "partly"),
        ([2] * 6 + [-1] * 4, 0.05, "partly", "not reproduced", "partly"),
        ([1] * 6 + [-9] * 4, 0.05, "not reproduced", "not reproduced", "not reproduced"),
        ([0] * 10, 0, "not reproduced", "not reproduced", "partly"),
    ],
)
def test_verdicts_follow_the_scores(run, leads, noise, lead, on_each, level):
    results = run(leads, noise)
    assert [judge(results, claim)["verdict"] for claim in CLAIMS[:3]] == [lead, on_each, level]


def test_a_claim_shows_its_other_readings_and_joins_its_parts(run):
    results = run([4] * 10)
    # Wilcoxon's test on three splits cannot find a lead, but the corrected one does.
    assert "overlapping folds: reproduced" in judge(results, CLAIMS[1])["other_readings"]
    parts = {"A": {}, "B": {"method": "ofp", "rivals": ["bagofp"]}}
    assert judge(results, CLAIMS[0] | {"parts": parts})["verdict"] == "partly"
    assert judge(results, CLAIMS[5])["measured"] == "This run does not record train_accuracy"


def test_few_datasets_rest_on_the_corrected_test(run):
    def verdict(noise):
        results = run([3] * 10, noise)
        return rules.lead(results, method="bagofp", rivals=["ofp"], datasets=TEN[:5]).verdict

    assert (verdict(0.001), verdict(0.05)) == ("reproduced", "partly")


def test_no_difference_and_extremes(run):
    results, pair = run([5] * 8 + [-1] * 2), {"method": "bagofp", "datasets": TEN}
    for points, expected in (2, "not reproduced"), (4, "partly"):
        assert rules.no_difference(results, rival="ofp", points=points, **pair).verdict == expected
    assert judge(results, CLAIMS[4])["verdict"] == "reproduced"
    pair |= {"rivals": ["ofp"], "metric": "test_accuracy", "unit": ""}
    assert rules.extreme(results, **pair).verdict == "partly"
    assert rules.extreme(results, exceptions=2, **pair).verdict == "reproduced"
    assert rules.extreme(results, lowest=True, **pair).verdict == "not reproduced"


def test_missing_datasets_are_left_out_on_both_sides_or_leave_no_verdict(run):
    row = judge(run([0] * 10, missing=["srbct"]), CLAIMS[2])
    assert row["measured"] == "85.00% on 9 of 10 datasets, where the paper has 88.34%"
    assert row["rests_on"] == "a reconstruction of the forest"
    assert judge(run([0] * 10, missing=TEN[:5]), CLAIMS[2])["verdict"] == "not testable"


def test_every_claim_names_methods_that_its_study_runs():
    assert sum(len(paper.claims) for paper in PAPERS.values()) >= 15
    for study, paper in PAPERS.items():
        planned = {(trial.dataset, trial.method) for trial in study_trials(CONFIG, study)}
        for claim in paper.claims:
            for params in (
                claim.params | changes
                for changes in [{}, *claim.readings.values(), *claim.parts.values()]
            ):
                methods = [params.get("method"), params.get("rival"), *params.get("rivals", [])]
                needed = {(d, m) for d in params.get("datasets", []) for m in methods if m}
                assert needed <= planned, claim.claim
