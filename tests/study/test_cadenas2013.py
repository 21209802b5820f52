import pandas as pd
import pytest
from made_up import made_up_results, rows
from matplotlib.text import Text
from project import config, nested

from softcut.study.cadenas2013 import figures, tables
from softcut.study.report.tables import Column, Table, to_csv, to_latex, to_markdown

DATASETS = config()["studies"]["cadenas2013"]["blocks"]["main"]["datasets"]


def scores_of(method, dataset):
    """BAGOFP scores 80, 85 and 90, and leads by 1, 2 and 3."""
    values = [0.8, 0.85, 0.9] if "bagofp" in method else [0.79, 0.83, 0.87]
    return [{"train_accuracy": 1, "test_accuracy": value, "n_cuts": 3} for value in values]


@pytest.fixture
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *missing, changes=(): made_up_results(
        tmp_path, "cadenas2013", scores_of, missing, changes
    )


@pytest.mark.parametrize(
    ("enough_rows", "printed", "floor"),
    [(True, [85.88, 85.95, 0.5805], 0.0625), (False, [84.88, 89.19, 2.2e-16], 0.001953125)],
)
def test_averages_match_the_papers_own(results, enough_rows, printed, floor):
    table = tables.accuracy(results(), enough_rows=enough_rows)
    ours, paper = (
        rows(table, "dataset", "source").loc["average", source] for source in ("ours", "paper")
    )
    assert [*paper[["ofp_test", "bagofp_test", "p_folds"]]] == pytest.approx(printed, abs=0.0051)
    assert [*ours[["ofp_test", "bagofp_test", "bagofp_test_sd"]]] == pytest.approx([83, 85, 5])
    assert ours["p_datasets"] == ours["p_datasets_floor"] == floor
    assert "Not the paper's settings" not in to_markdown(table)


def test_each_dataset_gets_both_tests(results):
    wine = rows(tables.accuracy(results(), enough_rows=False), "dataset", "source").loc[
        "wine", "ours"
    ]
    assert wine["p_folds"] == 0.25
    t = 2 / (1 / 3 + 1 / 4) ** 0.5
    assert wine["p_corrected"] == pytest.approx(1 - t / (2 + t * t) ** 0.5)  # 2 degrees of freedom


def test_a_missing_dataset_is_named_and_leaves_both_averages(results):
    partial = results("glass", "sonar")
    table = tables.accuracy(partial, enough_rows=False)
    paper = rows(table, "dataset", "source").loc["average", "paper"]
    assert paper["n_datasets"] == 8
    assert paper["bagofp_test"] == pytest.approx((891.89 - 73.38 - 83.68) / 8)
    assert pd.isna(paper["p_folds"])
    for affected in (
        table,
        tables.datasets(partial),
        tables.readings(partial),
        tables.sweep(partial),
    ):
        for render in to_csv, to_markdown, to_latex:
            assert "put glass.data in data/raw/glass/" in render(affected)
    assert "missing" not in to_markdown(tables.accuracy(partial, enough_rows=True))
    for figure in (
        figures.sweep(partial, dataset="glass"),
        figures.accuracy(partial, enough_rows=False),
    ):
        assert any("Glass is missing" in text.get_text() for text in figure.findobj(Text))


def test_a_study_without_any_dataset_still_says_how_to_supply_them(results):
    empty = results(*DATASETS)
    for table in (
        tables.accuracy(empty, enough_rows=True),
        tables.readings(empty),
        tables.sweep(empty),
    ):
        assert "To supply" in to_markdown(table)
    assert not figures.accuracy(empty, enough_rows=True).axes


def test_other_settings_are_stated(results):
    changes = [
        nested("estimators.ofp.params.crisp", True),
        nested("estimators.fuzzy_forest.params", {"max_features": 1, "combiner": "SM1"}),
        nested("studies.cadenas2013.overrides.iris.plan", "holdout3"),
    ]
    text = to_markdown(tables.accuracy(results(changes=changes), enough_rows=True))
    for part in "crisp = True", "max_features = 1 (paper: sqrt)", "by ShuffleSplit", "combiner SM1":
        assert part in text


def test_figures_plot_the_scores_and_the_published_values(results):
    full = results()
    test_panel = figures.accuracy(full, enough_rows=True).axes[1]
    points = {line.get_label(): list(line.get_xdata()) for line in test_panel.lines}
    assert points["BAGOFP, ours"] == pytest.approx([85] * 6)
    assert points["OFP, paper"] == pytest.approx([86.42, 96.13, 79.01, 96.67, 71.16, 85.878])
    (axes,) = figures.sweep(full, dataset="glass").axes
    assert list(axes.lines[0].get_ydata()) == pytest.approx([85] * 14)
    assert [label.get_text() for label in axes.get_xticklabels()][::13] == ["1, 1", "20, 32"]


def test_text_stays_text():
    table = Table("T", [Column("name", "Name")], [{"name": "=a_b | <i>$5 & 10%"}])
    assert "'=a_b | <i>$5 & 10%" in to_csv(table)
    assert r"=a_b \| \<i\>\$5 \& 10%" in to_markdown(table)
    assert r"=a\_b $|$ $<$i$>$\$5 \& 10\%" in to_latex(table)
