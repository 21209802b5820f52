import numpy as np
import pytest
from made_up import made_up_results, rows
from project import nested

from softcut.study.bhatt2005 import claims, evidence, figures, tables
from softcut.study.report.tables import to_markdown
from softcut.study.stages.metrics import class_scores, regression_scores

SECONDS = {"frsar": 12, "frsar_compact": 3, "proposed_full": 8, "proposed": 2}


def scores_of(method, dataset):
    """The proposed search keeps 1, 6 and 7 twice, and then 10. Tuning stops after two splits."""
    selector = method.split("+")[1] if method.count("+") == 2 else None
    splits = []
    for split in range(2 if "tuned" in method else 3):
        gain = 0.1 * split + 0.05 * ("tuned" in method)
        scores = {"test_accuracy": 0.7 + gain, "test_rmse": 1 - gain, "test_pi": 0.0015}
        if selector:
            kept, seconds = [7, 1, 6] if split < 2 else [10], SECONDS.get(selector, 1)
            scores |= {f"selected:A{column}": 1 for column in kept}
            scores |= {"n_selected": len(kept), "selection_finished": 1, "search_levels": 2}
            scores |= {"search_seconds": seconds, "search_work": seconds, "search_nodes": 9}
            for level, cost in (1, 1), (2, seconds - 1):
                scores |= {f"level{level}_seconds": cost, f"level{level}_work": cost}
        splits.append(scores)
    return splits


@pytest.fixture
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return made_up_results(tmp_path, "bhatt2005", scores_of, ["operator"])


def test_the_tables_hold_our_figures_and_the_papers(results):
    picked = rows(tables.selected(results), "dataset", "algorithm").loc["gas_furnace", "Proposed"]
    assert picked[["paper", "commonest"]].tolist() == ["1 7 6", "1 6 7 (2×)"]
    assert picked["counts"] == "1 (2), 6 (2), 7 (2), 10 (1)"
    cost = rows(tables.search(results), "dataset", "algorithm").loc["pima", "Proposed"]
    assert cost[["speed_up", "score", "before", "after"]].tolist() == pytest.approx([6, 80, 75, 80])
    parts = rows(evidence.speed_up(results), "dataset", "shape").loc["pima", "Hull"]
    assert parts[["total", "domain", "rejection", "rejection_alone"]].tolist() == [6, 4, 1.5, 1.5]
    assert "77.23" in to_markdown(tables.literature(results, regression=False))
    assert "Repeat y(t−1)" in to_markdown(evidence.baselines(results))


def test_the_operator_keeps_its_row(results):
    for table in tables.datasets(results), tables.selected(results), tables.search(results):
        assert table.rows[0]["title"] == "Operator (not available)"
    assert "data/raw/operator/operator.csv" in figures.cost_by_level(results).get_label()


def test_the_papers_own_rules(results):
    proposed = {"method": "fcm_hull+proposed+rules", "datasets": ["gas_furnace"]}
    growth = claims.slower_growth(results, **proposed, rivals=["fcm_hull+frsar+rules"], factor=1)
    assert np.exp(growth.estimate.effect) == pytest.approx(11)
    overlap = claims.same_features(results, **proposed, share=0.75)
    assert overlap.estimate.effect == pytest.approx(2 / 3)


def test_the_scores_follow_their_formulas():
    y = np.array([1.0, -2, 3, 4])
    assert regression_scores(y, y + np.array([3, 0, -4, 0])) == {"rmse": 2.5, "pi": 0.5}
    found = class_scores(np.array([*"aaab"]), np.array([*"aaac"]))
    assert found == {"accuracy": 0.75, "balanced_accuracy": 0.5}


def test_other_settings_are_noticed_wherever_they_are_set(results, tmp_path):
    assert results.settings_notes() == []
    change = nested("studies.bhatt2005.overrides.gas_furnace.params.fcm_hull.n_sets", 2)
    changed = made_up_results(tmp_path, "bhatt2005", scores_of, ["operator"], [change])
    assert changed.settings_notes() == ["Not the paper's settings: n_sets = 2 (paper: 4)."]
