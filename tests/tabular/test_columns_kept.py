"""A real column is never dropped, and an identifier is never learned from."""

import numpy as np
import pytest

from softcut.tabular.errors import FileProblem

ROWS = np.arange(40)
SHUFFLED = np.random.default_rng(0).permutation(40)
SCATTERED = 20_011 + ROWS * 7919 % 30_001

MEASUREMENTS = {
    "age": ROWS + 18,
    "Age (years)": SHUFFLED + 18,
    "year": ROWS + 1980,
    "dose": ROWS * 5,
    "angle": ROWS * 2,
    "offset": ROWS - 20,
    "Reynolds number": SCATTERED,
    "atomic_number": ROWS + 1,
    "number of rooms": [1, 2, 3, 5, 4, 8, 7],
    "category_id": [1, 2, 3],
    "has_id": [0, 1],
    "pipe ID": ROWS / 8,
    "lipid": SCATTERED,
    "NO": ROWS / 8,
    "body mass index": [19, 24, 31, 22, 27, 30],
    "spend_to_date": SCATTERED,
    "SalesToDate": SCATTERED + 0.25,
    "days since order date": [3, 40, 7],
    "salary": SCATTERED,
    "batch": [20240131, 20240229],
}
CATEGORIES = {
    "titre": ["1:40", "1:80", "1:160"],
    "dilution": ["1:10", "1:20", "1:40"],
    "time": ["1:40", "2:30"],
    "lap": ["3:45", "4:02", "12:30"],
    "version": ["1.2.10", "1.3.11"],
    "Time": ["Day 14", "Day 28"],
    "aspect": ["4:3", "16:9", "16:10"],
    "band": ["Decile 10", "Market 12", "Junior 14"],
    "size": ["10-14", "15-19", "20-24"],
    "part": ["1234-56-78", "9999-10-10"],
    "region_id": ["north", "south", "east"],
    "drive": ["2WD", "4WD"],
    "stage": ["3A", "3B", "4A", "4B"],
    "rating": ["1 low", "2 medium", "3 high"],
    "race": ["1. White", "2. Black"],
    "answers": ["1,2", "1", "2,3,4"],
}


@pytest.mark.parametrize("name", MEASUREMENTS)
def test_a_measurement_is_kept(read_columns, name):
    cells = MEASUREMENTS[name]
    assert read_columns({name: cells}).X[name].tolist() == np.resize(cells, 40).tolist()


@pytest.mark.parametrize("name", CATEGORIES)
def test_categories_are_kept_as_spelt(read_columns, name):
    cells = CATEGORIES[name]
    assert read_columns({name: cells}).X[name].tolist() == np.resize(cells, 40).tolist()


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("id", SHUFFLED),
        ("patient_id", ROWS // 4),
        ("CUSTOMERID", SCATTERED),
        ("flight_id", SCATTERED),
        ("Sample code number", SCATTERED),
        ("#", ROWS + 1),
        ("Unnamed: 0", ROWS),
        ("label", [f"P{row:03}" for row in ROWS]),
        ("name", [f"Ann {row % 37}" for row in ROWS]),
        ("seen", ["2024-01-31 08:00", "2024-02-29 17:30"]),
        ("seen", ["31 Jan 2024", "1 February 2024"]),
        ("seen", ["31 janvier 2024", "1 mars 2024"]),
        ("Datum", ["31.01.24", "29.02.24"]),
        ("Unnamed: 0", SCATTERED),
        ("time", ["08:30", "17:45"]),
        ("order_date", [20240131, 20240229]),
        ("stamp", np.array(["2024-01-31", "2024-02-29"], "datetime64[s]")),
    ],
)
def test_a_sure_identifier_or_date_is_left_out(read_columns, name, cells):
    table = read_columns({name: cells})
    assert table.X.columns.tolist() == ["x"]
    assert f"Left out {name!r}" in " ".join(table.notes)


@pytest.mark.parametrize(
    ("name", "cells", "option"),
    [
        ("n", ROWS + 1, "numeric"),
        ("n", SHUFFLED + 100, "numeric"),
        ("n", ROWS * 3 // 2, "numeric"),
        ("ref", SCATTERED + 7_000_000, "numeric"),
        ("ticket number", SCATTERED, "numeric"),
        ("NO", SHUFFLED * 4 + 3, "numeric"),
        ("ref", SCATTERED + 700_000, "numeric"),
        ("part", [f"{100 + row * 7}A" for row in ROWS], "nominal"),
        ("Patienten-Nr", ROWS // 4, "nominal"),
        ("Kundennummer", ROWS // 4, "nominal"),
        ("患者ID", ROWS // 4, "nominal"),
        ("pris", [f"kr {100 + row}" for row in ROWS], "nominal"),
        ("flight", [f"2h {row}m" for row in ROWS], "nominal"),
        ("pH", [f"approx. 7.{row}" for row in ROWS], "nominal"),
        ("seen", ["2024-01-31", "2024-02-29", "never"], "nominal"),
        ("index", SCATTERED, "numeric"),
        ("card", [str(10**17 + row % 4) for row in range(40)], "nominal"),
        ("ID", [1, 2, 3], "nominal"),
        ("store_id", ROWS // 4, "nominal"),
        ("subject", [f"S{row // 4}" for row in ROWS], "nominal"),
        ("town", [f"town {row % 36}" for row in ROWS], "nominal"),
        ("pressure", [f"{100 + row}/80" for row in ROWS], "nominal"),
        ("date", ROWS + 45_000, "numeric"),
    ],
)
def test_a_column_that_may_be_either_is_asked_about(read_columns, name, cells, option):
    with pytest.raises(FileProblem, match=f"'{name}' may be .* (line|row) .*`drop`.*`{option}`"):
        read_columns({name: cells})
    assert read_columns({name: cells}, drop=[name]).X.columns.tolist() == ["x"]
    assert read_columns({name: cells}, **{option: [name]}).X[name].notna().all()


@pytest.mark.parametrize("text", [",x,y\n0.5,1,a\n2.5,7,b\n", "x,y,\n1,a,0.5\n7,b,2.5\n"])
def test_values_without_a_name_are_asked_about(read_text, text):
    with pytest.raises(FileProblem, match=r"'column[13]' may be a column of row names"):
        read_text(text)


def test_all_doubtful_columns_are_named_at_once(read_columns):
    with pytest.raises(FileProblem, match=r"'m' may be an identifier.* likewise for 'n'"):
        read_columns({"m": ROWS, "n": SHUFFLED})
