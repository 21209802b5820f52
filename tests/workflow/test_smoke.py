"""The smoke DAG, and what each kind of change reruns after it."""

import re
import shutil
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from project import ROOT, Workflow, jobs, nested

FITTING_RULES = {"table", "splits", "partition", "select", "evaluate"}
OFP = {"partition OFPDiscretizer": 2}
BAGOFP = {"partition BagOFPDiscretizer": 4, "select SelectKBest": 1, "evaluate SVC": 1}
FOREST = "evaluate FuzzyForestClassifier"


@pytest.fixture(scope="module")
def smoke(tmp_path_factory):
    """A finished smoke run in a copy of the project, and its log."""
    root = tmp_path_factory.mktemp("smoke") / "a folder's name"
    for name in "rules", "scripts", "src", "profiles", "data":
        shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("raw"))
    for name in "Snakefile", "config.yaml":
        shutil.copy(ROOT / name, root)
    return root, Workflow(root, root).run()


@pytest.fixture
def finished(smoke, tmp_path):
    """A copy of the finished run, free to change. It has none of Snakemake's own records."""
    root = shutil.copytree(smoke[0], tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))
    return Workflow(root, root)


def fits(log):
    """How many jobs of each rule and estimator would fit something."""
    return Counter(
        f"{rule} {Path(output).name.split('-')[0]}"
        for rule, output in jobs(log)
        if rule in FITTING_RULES
    )


def edit(workflow, path, addition):
    source = workflow.root / "src" / "softcut" / path
    source.write_bytes(source.read_bytes() + addition.encode())


def test_every_rule_runs(smoke):
    text = "".join(path.read_text("utf-8") for path in (ROOT / "rules").glob("*.smk"))
    rules = re.findall(r"^(?:rule|checkpoint) (\w+):", text, re.MULTILINE)
    assert {rule for rule, _ in jobs(smoke[1])} == set(rules)


def test_the_outputs_agree_with_the_scores(finished):
    scores = finished.scores("cadenas2013")
    assert list(scores) == ["dataset", "method", "split", "metric", "value"]
    accuracy = scores.query("metric == 'test_accuracy'").groupby(["dataset", "method"])["value"]
    assert set(accuracy.size()) == {3}
    assert accuracy.mean().between(0.75, 1).all()
    assert set(scores.query("metric == 'n_selected'")["value"]) == {3}

    results = finished.folder / "results" / "cadenas2013"
    ours = pd.read_csv(results / "tables" / "table3.csv").iloc[0]
    assert ours["bagofp_test"] == pytest.approx(100 * accuracy.mean()["wine", "bagofp"])
    assert "n_estimators = 20 (paper: 500)" in (results / "tables" / "table3.md").read_text("utf-8")
    for number in 2, 3, 4, 5:
        assert (results / "figures" / f"figure{number}.png").read_bytes().startswith(b"\x89PNG")
        assert (results / "figures" / f"figure{number}.pdf").read_bytes().startswith(b"%PDF")


def test_a_second_run_does_nothing(smoke):
    assert "Nothing to be done" in Workflow(smoke[0], smoke[0]).run()


def test_the_number_of_trees_reruns_no_genetic_algorithm(finished):
    changes = nested("estimators.fuzzy_forest.params.n_estimators", 21)
    assert fits(finished.run("--dry-run", changes=changes)) == {FOREST: 7}


def test_beta_leaves_ofp_alone(finished):
    log = finished.run("--dry-run", "--config", "estimators={bagofp: {params: {beta: 3}}}")
    # The sweep sets its own beta, so its two points stay too.
    assert fits(log) == BAGOFP | {"partition BagOFPDiscretizer": 2, FOREST: 3}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("forest/_voting.py", {FOREST: 7}),
        ("ofp/_bagofp.py", BAGOFP | {FOREST: 5}),
        ("ofp/_genetic.py", OFP | BAGOFP | {FOREST: 7}),
    ],
)
def test_editing_an_algorithm_reruns_the_jobs_that_use_it(finished, path, expected):
    edit(finished, path, "\nEDITED = True\n")
    log = finished.run("--dry-run")
    assert fits(log) == expected
    assert ("scores", "results/cadenas2013/scores.csv") in jobs(log)


def test_comments_plots_and_new_sources_rerun_nothing(finished):
    edit(finished, "ofp/_genetic.py", "\n# A remark.\n")
    edit(finished, "partition/_plot.py", "\nEDITED = True\n")
    changes = nested("datasets.wine.files", {"wine.data": {"urls": []}})
    assert "Nothing to be done" in finished.run("--dry-run", changes=changes)


def test_editing_a_figure_redraws_only_figures(finished):
    edit(finished, "study/cadenas2013/figures.py", "\nEDITED = True\n")
    rules = Counter(rule for rule, _ in jobs(finished.run("--dry-run")))
    assert rules == {"order": 4, "report_figure": 4}


def test_going_back_to_earlier_settings_restores_the_scores_without_fitting(finished):
    before = finished.scores("cadenas2013")
    fewer = nested("studies.cadenas2013.blocks.main.methods", ["ofp"])
    assert not fits(finished.run("--until", "scores", changes=fewer))
    assert "random_forest" not in set(finished.scores("cadenas2013")["method"])
    shutil.rmtree(finished.folder / ".snakemake")
    assert not fits(finished.run("--until", "scores"))
    assert finished.scores("cadenas2013").equals(before)


def test_a_change_is_noticed_when_one_file_is_the_target(smoke):
    changes = nested("estimators.random_forest.params.n_estimators", 21)
    target = "results/cadenas2013/tables/table3.md"
    log = Workflow(smoke[0], smoke[0]).run("--dry-run", target, changes=changes)
    assert fits(log) == {"evaluate RandomForestClassifier": 2}


def test_a_typo_fails_before_any_job_and_names_the_key(tmp_path):
    changes = nested("estimators.fuzzy_forest.params.n_estimator", 5)
    log = Workflow(tmp_path).run(changes=changes, succeeds=False)
    assert "estimators.fuzzy_forest.params: unknown parameter 'n_estimator'" in log
    assert "Traceback" not in log
    assert not (tmp_path / "results").exists()
