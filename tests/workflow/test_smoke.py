"""The smoke DAG, and what each kind of change reruns after it."""

import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
import yaml
from browser import opened
from project import ROOT, Workflow, jobs, nested

OFP = {"partitions OFPDiscretizer": 2}
BAGOFP = {"partitions BagOFPDiscretizer": 4, "selections SelectKBest": 1, "evaluations SVC": 1}
FOREST = "evaluations FuzzyForestClassifier"
C45 = "evaluations C45Classifier"
CART = "evaluations DecisionTreeClassifier"
ON_FORDA = {CART: 1, "evaluations MLPClassifier": 1, C45: 1}


@pytest.fixture(scope="module")
def smoke(tmp_path_factory):
    """The folder of a finished smoke run, and its log."""
    folder = tmp_path_factory.mktemp("smoke")
    return folder, Workflow(folder).run()


@pytest.fixture
def finished(smoke, tmp_path):
    """A copy of the project and its run, free to change. It has none of Snakemake's own records."""
    root = tmp_path / "a folder's name"
    shutil.copytree(smoke[0], root, ignore=shutil.ignore_patterns(".snakemake"))
    for name in "rules", "scripts", "src", "profiles", "data", "examples":
        without_data = shutil.ignore_patterns("raw")
        shutil.copytree(ROOT / name, root / name, ignore=without_data, dirs_exist_ok=True)
    for name in "Snakefile", "config.yaml":
        shutil.copy(ROOT / name, root)
    return Workflow(root, root)


def fits(workflow, *arguments, **options):
    """How many files of each stage and estimator a run would have to make."""
    log = workflow.run("--dry-run", "--printshellcmds", *arguments, **options)
    named = set(re.findall(r"results/cache/\w+/\w+/\w+-[0-9a-f]+\.(?:json|csv)", log))
    records = workflow.folder.glob("results/cache/batches/*/*/*.json")
    named -= {failed for path in records for failed in json.loads(path.read_bytes())}
    new = [Path(path) for path in named if not (workflow.folder / path).exists()]
    return Counter(f"{path.parts[2]} {path.name.split('-')[0]}" for path in new)


def edit(workflow, path, addition):
    source = workflow.root / "src" / "softcut" / path
    source.write_bytes(source.read_bytes() + addition.encode())


def test_every_rule_runs(smoke):
    text = "".join(path.read_text("utf-8") for path in (ROOT / "rules").glob("*.smk"))
    rules = re.findall(r"^(?:rule|checkpoint) (\w+):", text, re.MULTILINE)
    studies = "cadenas2013", "xu2020", "bhatt2005", "benchmark"
    rules += [f"{study}_{kind}" for study in studies for kind in ("tables", "figures")]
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


def test_the_second_study_has_its_timings_and_outputs(finished):
    scores = finished.scores("xu2020").set_index(["metric", "method"]).sort_index()["value"]
    assert (scores[["fit_seconds", "fit_time_ratio", "partition_seconds"]] > 0).all()
    assert scores["test_accuracy"].mean() > 0.85
    assert set(scores["n_rounds", "forda_literal_svm"]) == {2}
    assert len(finished.times("results/xu2020/tables/*")) == 9 * 3
    assert len(finished.times("results/xu2020/figures/*")) == 3 * 2


def test_the_third_study_stores_its_stages_and_scores_a_regression(smoke):
    scores = Workflow(smoke[0]).scores("bhatt2005").set_index(["dataset", "metric", "method"])
    scores = scores["value"].sort_index()
    errors = scores["synthetic", "test_rmse"].groupby("method").mean()
    assert errors["fcm_neighbours+proposed+rules"] < errors["constant"]
    full, compact = (
        scores["iris_sklearn", "level1_score", f"fcm_hull+{name}+rules"].tolist()
        for name in ("frsar", "frsar_compact")
    )
    assert full == pytest.approx(compact)
    assert list(smoke[0].glob("results/cache/selections/synthetic/FuzzyRoughSelector-*"))


def test_the_report_works_offline_at_any_width(smoke):
    results = smoke[0] / "results"
    claims = pd.read_csv(results / "claims.csv")
    assert list(claims)[:5] == ["study", "claim", "published", "measured", "verdict"]
    with opened(results / "report.html") as (page, problems):
        assert page.locator(".claim .verdict").all_inner_texts() == claims["verdict"].tolist()
        warnings = page.inner_text("#warnings")
        for said in "n_estimators = 20 (paper: 500)", "Operator is not available", "2 of 20 runs":
            assert said in warnings
        assert "13 attributes pass its budget of 10" in page.inner_text("#study-benchmark")
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == len(list(results.glob("*/figures/*.png")))
        assert min(widths) > 1000
        links = "[...document.links].filter(link => !document.querySelector(link.hash)).length"
        assert page.evaluate(links) == 0
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        for width in 1400, 360:
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") == width
        assert problems == []


def test_snakemakes_own_report_has_the_captions(finished):
    finished.run("--report", "own.html")
    assert "Accuracy on the datasets that" in (finished.folder / "own.html").read_text("utf-8")


def test_a_local_method_joins_the_ranking_and_reruns_alone(finished):
    changes = yaml.safe_load((ROOT / "examples/own_method.yaml").read_bytes())
    changes["estimators"]["medians"]["title"] = title = "<b>$Médians_{0}$ 'x'</b>"
    changes["studies"]["benchmark"]["datasets"] = ["wine"]

    def batches(log):
        return sorted(Path(path).name.split("-")[0] for _, path in jobs(log) if "batches" in path)

    assert batches(finished.run(changes=changes)) == ["MedianDiscretizer"] * 2
    with opened(finished.folder / "results/report.html") as (page, _):
        assert f"{title} → SVM" in page.locator("#study-benchmark table").first.inner_text()
    with (finished.folder / "examples/my_discretizer.py").open("a") as file:
        file.write("\nEDITED = True\n")
    assert batches(finished.run("--dry-run", changes=changes)) == ["MedianDiscretizer"] * 2


def test_an_own_file_runs_only_its_own_jobs(finished):
    subprocess.run([sys.executable, "examples/write_table.py"], cwd=finished.folder, check=True)
    changes = yaml.safe_load((ROOT / "examples/own_dataset.yaml").read_bytes())
    changes["studies"]["benchmark"]["datasets"] += ["iris_sklearn", "wine"]
    log = finished.run("--dry-run", changes=changes)
    fitted = [path for _, path in jobs(log) if "/cache/" in path and "/orders/" not in path]
    assert {Path(path).parent.name for path in fitted if "/captions/" not in path} == {"wines"}


def test_a_second_run_does_nothing(smoke):
    assert "Nothing to be done" in Workflow(smoke[0]).run()


def test_the_number_of_trees_reruns_no_genetic_algorithm(finished):
    changes = nested("estimators.fuzzy_forest.params.n_estimators", 21)
    assert fits(finished, changes=changes) == {FOREST: 7}


def test_beta_leaves_ofp_alone(finished):
    found = fits(finished, "--config", "estimators={bagofp: {params: {beta: 3}}}")
    # The sweep sets its own beta, so its two points stay too.
    assert found == BAGOFP | {"partitions BagOFPDiscretizer": 2, FOREST: 3}


def test_lsc_refits_only_forda_and_leaves_the_other_files_untouched(finished):
    changes, before = (
        nested("estimators.forda.params.lsc", 4),
        finished.times("results/cache/*/*/*.*"),
    )
    expected = {"partitions FORDADiscretizer": 2, "evaluations SVC": 2} | ON_FORDA
    assert fits(finished, changes=changes) == expected
    finished.run("results/xu2020/scores.csv", changes=changes)
    after = finished.times("results/cache/*/*/*.*")
    assert before.items() <= after.items()
    assert len(after) - len(before) == sum(expected.values())


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("forest/_voting.py", {FOREST: 7 + 4}),
        ("ofp/_bagofp.py", BAGOFP | {FOREST: 5}),
        ("ofp/_genetic.py", OFP | BAGOFP | {FOREST: 7}),
        (
            "crisp/_caim.py",
            {"partitions CAIMDiscretizer": 3, "evaluations SVC": 3, C45: 1, CART: 2},
        ),
    ],
)
def test_editing_an_algorithm_reruns_the_jobs_that_use_it(finished, path, expected):
    edit(finished, path, "\nEDITED = True\n")
    assert fits(finished) == expected


def test_a_deleted_file_is_made_again_when_it_is_needed(finished):
    for path in finished.folder.glob("results/cache/partitions/wine/OFP*"):
        path.unlink()
    changes = nested("estimators.fuzzy_forest.params.n_estimators", 21)
    log = finished.run("--dry-run", changes=changes)
    assert [output.split("/")[4] for rule, output in jobs(log) if rule == "fuzzify"] == ["wine"]


def test_comments_plots_and_new_sources_refit_nothing(finished):
    edit(finished, "ofp/_genetic.py", "\n# A remark.\n")
    edit(finished, "partition/_plot.py", "\nEDITED = True\n")
    changes = nested("datasets.wine.files", {"wine.data": {"urls": []}})
    # The report quotes the config.
    assert {rule for rule, _ in jobs(finished.run("--dry-run", changes=changes))} == {
        "order",
        "report",
    }


def test_editing_the_layout_refits_nothing(finished):
    edit(finished, "study/layout.py", "\nEDITED = True\n")
    kinds = {rule.rpartition("_")[2] for rule, _ in jobs(finished.run("--dry-run"))}
    assert kinds == {"order", "tables", "figures", "claims", "report"}


def test_editing_a_figure_redraws_only_figures(finished):
    edit(finished, "study/cadenas2013/figures.py", "\nEDITED = True\n")
    rules = Counter(rule for rule, _ in jobs(finished.run("--dry-run")))
    assert rules == {"order": 1, "cadenas2013_figures": 1, "report": 1}


def test_going_back_to_earlier_settings_restores_the_scores_without_fitting(finished):
    before = finished.scores("cadenas2013")
    fewer = nested("studies.cadenas2013.blocks.main.methods", ["ofp"])
    fitted = finished.times("results/cache/*/*/*.*")
    finished.run("--until", "scores", changes=fewer)
    assert "random_forest" not in set(finished.scores("cadenas2013")["method"])
    shutil.rmtree(finished.folder / ".snakemake")
    finished.run("--until", "scores")
    assert finished.times("results/cache/*/*/*.*") == fitted
    assert finished.scores("cadenas2013").equals(before)


def test_a_change_is_noticed_when_one_file_is_the_target(smoke):
    changes = nested("estimators.random_forest.params.n_estimators", 21)
    target = "results/cadenas2013/tables/table3.md"
    found = fits(Workflow(smoke[0]), target, changes=changes)
    assert found == {"evaluations RandomForestClassifier": 2}


def test_a_typo_fails_before_any_job_and_names_the_key(tmp_path):
    changes = nested("estimators.fuzzy_forest.params.n_estimator", 5)
    log = Workflow(tmp_path).run(changes=changes, succeeds=False)
    assert "estimators.fuzzy_forest.params: unknown parameter 'n_estimator'" in log
    assert "Traceback" not in log
    assert not (tmp_path / "results").exists()
