"""A value is read as written, or the run stops and names an option that settles it."""

import numpy as np
import pytest

from softcut.tabular import FileProblem, read_dataset


def repeated(cells):
    return np.resize(cells, 40).tolist()


@pytest.mark.parametrize(
    "labels",
    [
        ["250", "250.0", "250.00", "V45"],
        ["250", "250.0", "250.00"],
        ["1.1", "1.10", "1,1"],
        ["Paris", "paris", "Paris."],
        ["NA", "null", "other"],
    ],
)
def test_nominal_keeps_every_spelling(read_columns, labels):
    table = read_columns({"z": labels, "y": labels}, nominal=["z", "y"])
    assert table.X["z"].tolist() == table.y.tolist() == repeated(labels)


@pytest.mark.parametrize(
    "labels",
    [
        ["Na", "K", "Ca"],
        ["Nan", "Nat", "Null", "None"],
        ["NA", "EU", "AS"],
        ["A", "a", "B", "b"],
        ["AABB", "AaBb", "aabb"],
        ["Mg", "mg", "other"],
        ["CD4", "Cd4"],
        ["x²", "x2"],
    ],
)
def test_labels_need_no_option(read_columns, labels):
    table = read_columns({"z": labels, "y": labels})
    assert table.X["z"].tolist() == table.y.tolist() == repeated(labels)


@pytest.mark.parametrize(
    ("name", "labels", "cause"),
    [
        ("z", ["3", "4-", "4", "5-"], "negative number or a label"),
        ("z", ["(1)", "(2)", "(3)"], "negative number or a label"),
        ("z", ["-1", "(2)", "3"], "negative number or a label"),
        ("z", ["3", "4+", "4", "5"], "where a number belongs"),
        ("z", ["5 kg", "7 kg", "12 lb", "3 oz", "9 lb"], "where a number in 'kg' belongs"),
        ("z", ["5%", "7%", "0.05"], "where a number in '%' belongs"),
        ("z", ["5k", "7k", "2M"], "where a number in 'k' belongs"),
        ("z", ["1.5", "2,5"], "same decimal mark"),
        ("z", ["Polish", "polish", "wax"], "spell them alike"),
        ("z", ["Mg"] * 30 + ["mg"] + ["Ca"] * 9, "spell them alike"),
        ("y", ["250", "250.0", "300"], "spell them alike"),
        ("y", ["NA", "EMEA", "APAC"], "a category or a missing value"),
        ("y", ["null", "positive", "negative"], "a category or a missing value"),
        ("y", ["oak", '"', "elm"], "ditto mark"),
    ],
)
def test_a_doubtful_value_stops_until_it_is_nominal(read_columns, name, labels, cause):
    with pytest.raises(FileProblem, match=f"'{name}' holds .* (line|row) .*{cause}.*`nominal`"):
        read_columns({name: labels})
    table = read_columns({name: labels}, nominal=[name])
    assert table.X.assign(y=table.y)[name].tolist() == repeated(labels)


def test_the_other_answer_settles_it_too(read_columns):
    assert read_columns({"z": ["3", "4-"]}, numeric=["z"]).X["z"][:2].tolist() == [3, -4]
    assert set(read_columns({"y": ["null", "up", "down"]}, missing=["null"]).y) == {"up", "down"}
    assert set(read_columns({"y": ["NA", "Na", "K"]}, missing=["NA"]).y) == {"Na", "K"}


@pytest.mark.parametrize(
    ("usual", "stray", "other"),
    [("oak", "Oak", "elm"), ("M", "m", "F"), ("no", "No", "yes"), ("1", "1.0", "0")],
)
def test_a_stray_spelling_joins_the_usual_one(read_columns, usual, stray, other):
    assert read_columns({"y": [stray] * 2 + [usual] * 18 + [other] * 20}).y.tolist() == (
        [usual] * 20 + [other] * 20
    )


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["75 kg", "80.5 kg", "0"], [75, 80.5, 0], "kg"),
        (["75kg", "80kg"], [75, 80], "kg"),
        (["1 year", "2 years"], [1, 2], "year"),
        (["12 m²", "14 m²"], [12, 14], "m²"),
        (["$1,200.50", "-$3", "$4"], [1200.5, -3, 4], "$"),
        (["($2.50)", "$4"], [-2.5, 4], "$"),
        (["($2.50)", "-$3", "$4"], [-2.5, -3, 4], "$"),
        (["60W", "75W"], [60, 75], "W"),
        (["75%", "5.5 %"], [75, 5.5], "%"),
        (["1 234", "12'345"], [1234, 12345], ""),
        (["1.5E+03", "2e-2", ".5", "5."], [1500, 0.02, 0.5, 5], ""),
        (["1.234,5", "1.500", "0,25"], [1234.5, 1500, 0.25], ""),
        (["1,234.5", "1,500", "0.25"], [1234.5, 1500, 0.25], ""),
    ],
)
def test_ordinary_numbers(read_columns, cells, values, unit):
    table = read_columns({"z": cells})
    assert (table.X["z"].tolist(), table.units["z"]) == (repeated(values), unit)


@pytest.mark.parametrize("answers", [["1,2", "2,3"], ["1,2", "3", "3,1"], ["1,2", "1,2,4", "2"]])
def test_lists_of_answers_do_not_set_the_decimal_mark(read_columns, answers):
    X = read_columns({"x": ["7.574", "12.125"], "z": answers}).X
    assert (X["x"].tolist(), X["z"].tolist()) == (repeated([7.574, 12.125]), repeated(answers))


@pytest.mark.parametrize(
    ("text", "decimal", "options", "first"),
    [
        ('x,z,y\n7.574,"0,25",a\n2.125,"3,50",b\n', "point", {"drop": ["z"]}, 7.574),
        ("x;z;y\n7.574;1,2;a\n2.125;2,3;b\n", "point", {}, 7.574),
        ("x\tz\ty\n7.574\t0,1\ta\n2.125\t2,2\tb\n", "point", {"nominal": ["z"]}, 7.574),
        ("x;z;y\n7,574;1.2;a\n2,125;2.3;b\n", "comma", {"nominal": ["z"]}, 7.574),
        ('x,y\n"1,234",a\n980,b\n', "point", {}, 1234),
        ("x;y\n" + "7.574;a\n" * 9 + "7,5;b\n", "comma", {}, 7574),
    ],
)
def test_a_weak_sign_does_not_settle_the_decimal_mark(read_text, text, decimal, options, first):
    with pytest.raises(FileProblem, match=r"'x' holds .* line 2.*`decimal` option"):
        read_text(text)
    assert read_text(text, decimal=decimal, **options).X["x"][0] == first


@pytest.mark.parametrize("text", ['z,y\n"1,2",a\n"2,3",b\n', 'z,x,y\n"1,2",0.5,a\n"3,14",2,b\n'])
def test_a_list_that_may_be_a_number_is_asked_about(read_text, text):
    with pytest.raises(FileProblem, match=r"'1,2' on line 2.*`numeric` or `nominal` option"):
        read_text(text)
    assert read_text(text, numeric=["z"]).X["z"][0] == 1.2
    assert read_text(text, nominal=["z"]).X["z"][0] == "1,2"


@pytest.mark.parametrize("answers", [["TRUE", "FALSE"], ["YES", "NO"], ["M", "F"], ["low", "high"]])
def test_na_among_ordinary_answers_is_missing(read_columns, answers):
    assert read_columns({"z": [*answers, "NA", "NA"]}).X["z"].isna().sum() == 20


def test_decimal_commas_in_quotes(read_text):
    assert read_text('x,y\n"5,1",a\n"4,9",b\n"12,25",a\n').X["x"].tolist() == [5.1, 4.9, 12.25]


def test_a_negative_decimal_is_not_reported_as_having_thousands(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n-1.234,a\n0.5,b\n2.25,a\n-0.75,b\n")
    table = read_dataset(tmp_path / "t.csv", target="y")
    assert table.X["x"].tolist() == [-1.234, 0.5, 2.25, -0.75]
    assert "thousands" not in " ".join(table.notes)
