"""Which columns are numeric, nominal or left out, and what the notes say of it."""

import numpy as np
import pandas as pd
import pytest

from softcut.tabular.errors import ContinuousTarget, FileProblem
from softcut.tabular.reading import read_dataset

N = 24


@pytest.fixture
def read(tmp_path):
    def read(columns, **options):
        base = {"x": np.arange(N) * 1.5, "y": ["a", "b"]} | columns
        frame = pd.DataFrame({name: np.resize(cells, N) for name, cells in base.items()})
        frame.to_csv(tmp_path / "table.csv", index=False)
        return read_dataset(tmp_path / "table.csv", **{"target": "y"} | options)

    return read


def notes(table):
    return " ".join(table.notes)


def test_the_notes_type_every_column(read):
    table = read({"town": ["Ely", "Ayr", "?"]})
    assert "1 column as numeric: 'x'. Read 1 column as nominal: 'town'." in notes(table)
    assert "8 missing values: 8 in 'town'" in notes(table)
    assert "2 classes: 'a' (12 rows), 'b' (12 rows)" in notes(table)


@pytest.mark.parametrize(
    ("name", "cells", "option"),
    [
        ("PatientID", [5, 9, 2], "numeric"),
        ("row", range(100, 100 + N), "numeric"),
        ("No.", np.random.default_rng(0).permutation(N), "numeric"),
        ("name", [f"P{i}x" for i in range(N)], "nominal"),
        ("seen", ["2024-01-31", "2024-02-29"], "numeric"),
        ("seen", ["31/01/2024", "01/02/2024"], "nominal"),
    ],
)
def test_identifiers_and_dates_are_left_out_unless_asked_for(read, name, cells, option):
    table = read({name: cells})
    assert table.X.columns.tolist() == ["x"]
    assert f"Left out {name!r}" in notes(table)
    assert name in read({name: cells}, **{option: [name]}).X


def test_a_possible_identifier_is_not_kept_silently(read):
    with pytest.raises(FileProblem, match="'person' may be an identifier"):
        read({"person": 100_000 + np.arange(N) * 7919 % 90_001})


def test_dates_become_days_only_in_the_iso_order(read):
    assert read({"d": ["1970-01-11"]}, numeric=["d"]).X["d"][0] == 10
    with pytest.raises(FileProblem, match="write them like 2024-01-31"):
        read({"d": ["01/02/2024"]}, numeric=["d"])


@pytest.mark.parametrize("numbers", [np.arange(N - 1) / 4, np.arange(N - 1) % 2])
def test_one_stray_word_does_not_make_a_column_nominal(read, numbers):
    column = {"z": [*map(str, numbers), "high"]}
    with pytest.raises(FileProblem, match="'z' holds 'high' on line 25"):
        read(column)
    assert "high" in read(column, nominal=["z"]).X["z"].cat.categories


@pytest.mark.parametrize(
    "labels",
    [
        ["01", "02", "10"],
        ["1st", "2nd", "3rd"],
        ["AA", "Aa", "aa"],
        ["AS", "EU", "NA"],
        ["Mild", "None"],
    ],
)
def test_labels_stay_as_they_are(read, labels):
    assert read({"z": labels}).X["z"].cat.categories.tolist() == labels


def test_a_marker_stands_for_its_number_in_any_spelling(read):
    values = read({"z": ["1.5", "-999.0", "-999"]}, missing=[-999]).X["z"]
    np.testing.assert_equal(values[:3].tolist(), [1.5, np.nan, np.nan])


def test_rows_without_a_target_are_named(read):
    table = read({"y": ["a", "b", ""]})
    assert len(table.X) == len(table.y) == 16
    assert table.X["x"][:3].tolist() == [0, 1.5, 4.5]
    assert "8 rows without a target: line 4, 7" in notes(table)


def test_a_target_of_measurements_needs_regression(read):
    column = {"y": np.arange(N) / 4}
    with pytest.raises(ContinuousTarget, match="`regression` option"):
        read(column)
    assert read(column, regression=True).y.tolist() == column["y"].tolist()


def test_names_are_found_despite_case_and_spacing(read):
    table = read(
        {"Leaf Type": [1, 2], "a,b": [3, 1]}, target="Y", nominal=["leaf_type"], drop=["a,b"]
    )
    assert table.X.dtypes.astype(str).to_dict() == {"x": "float64", "Leaf Type": "category"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"drop": ["x"]}, "No column is left"),
        ({"drop": ["y"]}, "lists the target"),
        ({"drop": ["x"], "nominal": ["x"]}, "both list 'x'"),
        ({"numeric": ["xx"]}, "Did you mean 'x'"),
        ({"decimal": "dash"}, "point or comma"),
        ({"encoding": "zlib"}, "is unknown"),
        ({"sheet": "1"}, "not an xlsx workbook"),
    ],
)
def test_mistaken_options(read, options, cause):
    with pytest.raises(FileProblem, match=cause):
        read({}, **options)
