"""What each kind of change really refits, after a run of a small study."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from project import ROOT, Workflow, jobs, nested, small_csv, small_study, source_of

from softcut.evaluation.folder import Folder
from softcut.study.results import Results

SCORES = "results/small/scores.csv"
METHODS = ["ofp", "bagofp", "forda_svm"]
FOREST, BAGOFP, FORDA = "FuzzyForestClassifier", "BagOFPDiscretizer", "FORDADiscretizer"
FIGURE = "softcut.study.cadenas2013.figures.sweep"
RELEASED = Path(__file__).with_name("released")


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    workflow = Workflow(tmp_path_factory.mktemp("first"))
    figures = {"sweep": {"path": FIGURE, "params": {"dataset": "one"}}}
    base = small_study({"one": small_csv(0), "two": small_csv(1)}, METHODS, figures=figures)
    base["studies"]["small"]["blocks"]["main"]["datasets"] = ["one"]
    (workflow.folder / "base.yaml").write_text(yaml.safe_dump(base))
    workflow.supply("one", small_csv(0))
    workflow.supply("two", small_csv(1))
    return workflow, workflow.refits()


@pytest.fixture
def finished(first, tmp_path):
    """A copy of the project and its run, free to change."""
    root = shutil.copytree(first[0].folder, tmp_path / "a folder's name")
    for name in "rules", "scripts", "src", "profiles", "data":
        # Another worker may be writing bytecode or kernels, under names that soon vanish.
        ignore = shutil.ignore_patterns("raw", "*.pyc.*", "*.tmp.*")
        shutil.copytree(ROOT / name, root / name, ignore=ignore, dirs_exist_ok=True)
    for name in "Snakefile", "config.yaml":
        shutil.copy(ROOT / name, root)
    return Workflow(root, root)


def edit(workflow, name, change=lambda text: text + "\nEDITED = True\n"):
    source = workflow.root / source_of(name)
    source.write_text(change(source.read_text("utf-8")), "utf-8")


def rules(log):
    return {rule for rule, _ in jobs(log)}


def untimed(scores):
    scores = scores[~scores["metric"].str.endswith(("seconds", "time_ratio"))]
    return scores.set_index(["dataset", "method", "split", "metric"])["value"].to_dict()


def test_studies_share_their_equal_fits(first, finished):
    assert first[1] == {"OFPDiscretizer": 1, BAGOFP: 1, FORDA: 1, FOREST: 2, "SVC": 1}
    before, block = finished.fits(), {"datasets": ["one"], "methods": ["ofp"], "plan": "cv3x5"}
    finished.run_here("twin", nested("studies.twin.blocks.main", block))
    assert finished.fits() == before
    # Even the timings are the same.
    shared = finished.scores("small").query("method == 'ofp'").reset_index(drop=True)
    assert shared.equals(finished.scores("twin"))


def test_the_number_of_trees_refits_only_forests_and_going_back_refits_nothing(finished):
    before = finished.scores("small")
    changes = nested("estimators.fuzzy_forest.params.n_estimators", 1)
    assert finished.refits(SCORES, changes=changes) == {FOREST: 2}
    assert rules(finished.log()) == {"evaluate", "scores"}
    assert untimed(finished.scores("small")) != untimed(before)
    shutil.rmtree(finished.folder / ".snakemake")  # with its record of the changed setting
    assert not finished.refits(SCORES)
    assert finished.scores("small").equals(before)


def test_an_edit_a_setting_and_a_new_dataset_or_method_refit_only_what_they_reach(finished):
    """Each change starts a job that no other does, and shows in classes of its own."""
    edit(finished, f"softcut.{BAGOFP}")
    setting = "--config", "estimators={forda: {params: {lsc: 4}}}"
    block = {"datasets": ["one", "two"], "methods": ["constant"], "plan": "cv3x5"}
    found = finished.refits(SCORES, *setting, changes=nested("studies.small.blocks.more", block))
    assert found == {BAGOFP: 1, FOREST: 1} | {FORDA: 1, "SVC": 1} | {"DummyClassifier": 2}


def test_an_edit_is_not_forgotten_when_its_job_fails(finished):
    breaks = f"\n{BAGOFP}.fit = lambda *_: 1 / 0\n"
    edit(finished, f"softcut.{BAGOFP}", lambda text: text + breaks)
    assert "ZeroDivisionError" in finished.run(SCORES, succeeds=False)
    assert {"fuzzify", "evaluate", "scores"} <= rules(finished.run(SCORES, "--dry-run"))


def test_a_new_metric_refits_nothing(finished):
    def with_errors(text):
        return text.replace(
            'Metric("kappa",', 'Metric("errors", "errors", accuracy), Metric("kappa",'
        )

    edit(finished, "softcut.evaluation.metrics.accuracy", with_errors)
    assert not finished.refits(SCORES)
    assert rules(finished.log()) == {"scores"}
    assert "test_errors" in set(finished.scores("small")["metric"])


def test_a_comment_and_new_urls_redo_only_the_report_and_a_figure_only_itself(finished):
    edit(finished, f"softcut.{BAGOFP}", lambda text: text + "\n# A remark.\n")
    edit(finished, FIGURE)
    changes = nested("datasets.one.files", {"data.csv": {"urls": ["http://127.0.0.1/new"]}})
    before = finished.times("results/**/*")
    assert rules(finished.run("--dry-run", changes=changes)) == {"small_figures", "report"}
    assert finished.times("results/**/*") == before


def test_a_forced_rule_or_file_refits(finished):
    before = untimed(finished.scores("small"))
    forced = "--forcerun", "discretize", "results/small/predictions/one.parquet"
    assert finished.refits(SCORES, *forced) == {FORDA: 1, FOREST: 2, "SVC": 1}
    assert untimed(finished.scores("small")) == before


def test_the_cache_may_be_damaged_or_deleted(finished):
    before = untimed(finished.scores("small"))
    (entry,) = finished.folder.glob(f"results/cache/fuzzify/one/{BAGOFP}-*")
    entry.write_bytes(entry.read_bytes()[:50])
    for path in "fuzzy/one.json", "scores.csv", "predictions/one.parquet":
        (finished.folder / "results/small" / path).unlink()
    assert finished.refits(SCORES) == {BAGOFP: 1}
    assert untimed(finished.scores("small")) == before
    shutil.rmtree(finished.folder / "results/cache")
    assert "Nothing to be done" in finished.run(SCORES)


def test_the_results_of_the_first_release_open_and_are_reproduced(tmp_path):
    stored = shutil.copytree(RELEASED / "results", tmp_path / "results") / "kept"
    before = untimed(pd.read_csv(stored / "scores.csv"))
    old = Results(Folder(tmp_path, "kept"))
    assert len(old.values("iris_sklearn", "forest", "test_accuracy_mwf1")) == 3

    workflow = Workflow(tmp_path)
    changes = yaml.safe_load((RELEASED / "config.yaml").read_bytes())
    assert workflow.refits("kept", changes=changes)
    assert untimed(workflow.scores("kept")).items() >= before.items()
    new, pair = Results(Folder(tmp_path, "kept")), ("iris_sklearn", "forest", "caim_cart")
    assert new.tests(*pair) == old.tests(*pair)
    now, then = (results.datasets["iris_sklearn"] for results in (new, old))
    assert now.pop("size").items() >= then.pop("size").items()
    assert now.items() >= then.items()
    assert [{*trial, "varied"} for trial in new.trials] == [set(trial) for trial in old.trials]
    assert (new.values("iris_sklearn", "caim_cart", "fit_time_ratio") > 0).tolist() == [True] * 3
