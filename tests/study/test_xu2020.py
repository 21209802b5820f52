import pytest
from made_up import made_up_results, rows
from matplotlib.text import Text

from softcut.study.report.tables import to_latex, to_markdown
from softcut.study.xu2020 import evidence, figures, tables

DATASETS = ["iris", "flags", "breast_cancer_wisconsin", "adult", "heart_statlog"]
TABLES = [tables.datasets, tables.svm_accuracy, tables.cart_time, tables.other_models]
TABLES += [evidence.discretizers, evidence.readings, evidence.plausibility]
TABLES += [lambda results: evidence.tests(results, models=["svm", "c45"])]
FIGURES = [figures.svm_accuracy, figures.lsc_sweep, figures.cart_time]


def scores_of(method, dataset):
    """Converged FORDA scores 80, 85 and 90, and leads by 1, 2 and 3. Bins halve the time."""
    values = [0.8, 0.85, 0.9] if "converged" in method else [0.79, 0.83, 0.87]
    others = {"train_accuracy": 0.95, "fit_seconds": 4 if method.startswith("none") else 2}
    return [
        {"test_accuracy": value, "n_cuts": 3, "fit_time_ratio": 0.5, **others} for value in values
    ]


@pytest.fixture
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *missing: made_up_results(tmp_path, "xu2020", scores_of, missing)


def test_the_tables_hold_our_figures_and_the_papers(results):
    full = results()
    averages = rows(tables.svm_accuracy(full), "dataset", "source").loc["average"]
    printed = {"modified_chi2": 87.1, "caim": 87.5, "tsd": 89.7, "smd": 90.2, "forda_literal": 92.2}
    assert averages.loc["paper", list(printed)].to_dict() == pytest.approx(printed, abs=0.05)
    assert [*averages.loc["ours", ["none", "forda_converged"]]] == pytest.approx([83, 85])

    times = rows(tables.cart_time(full), "dataset", "source", "measure")["forda_literal"]
    assert times["adult", "ours", "ratio"] == 0.5
    assert times["adult", "paper", "ratio"] == pytest.approx(7.25 / 11.23)

    c45 = rows(tables.other_models(full), "discretizer", "source")["c45_accuracy"]
    assert c45["forda_converged"].to_dict() == pytest.approx({"ours": 85, "paper": 92.4})

    text = to_markdown(tables.svm_accuracy(full))
    assert "On Adult the SVM is linear" in text
    assert "† A reconstruction" in text
    assert "Not the paper's settings" not in text


def test_p_values_are_adjusted_over_the_five_rivals(results):
    table = rows(evidence.tests(results(), models=["svm"]), "dataset", "rival")
    iris, across = table.loc["iris", "CAIM"], table.loc["all", "CAIM"]
    assert iris["forda_converged_lead"] == pytest.approx(2)
    assert iris["forda_converged_p_corrected_holm"] == pytest.approx(
        5 * iris["forda_converged_p_corrected"]
    )
    assert across["forda_converged_p_folds_holm"] == 5 * across["forda_converged_p_folds"] == 0.3125
    assert across["forda_literal_p_folds_holm"] == 1


@pytest.mark.parametrize("n_rows", [30, 39, 194, 699])
def test_a_figure_is_possible_if_some_count_of_hits_rounds_to_it(n_rows):
    reachable = {round(100 * hits / n_rows, 1) for hits in range(n_rows + 1)}
    assert {t / 10 for t in range(1001) if evidence.is_possible(t / 10, n_rows)} == reachable


def test_a_missing_dataset_is_named_and_drops_the_papers_means(results):
    partial = results("adult")
    for table in TABLES:
        assert "put adult.data, adult.test in data/raw/adult/" in to_latex(table(partial))
    for figure in FIGURES:
        assert any("Adult is missing" in text.get_text() for text in figure(partial).findobj(Text))
    assert "paper" not in rows(tables.other_models(partial), "source").index
    paper = rows(tables.svm_accuracy(partial), "dataset", "source").loc["average", "paper"]
    assert paper["forda_literal"] == pytest.approx((97.3 + 89.2 + 95.5 + 83.3) / 4)


def test_a_study_without_any_dataset_still_reports(results):
    empty = results(*DATASETS)
    assert all("To supply" in to_markdown(table(empty)) for table in TABLES)
    assert not any(figure(empty).axes for figure in FIGURES)
