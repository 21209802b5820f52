"""A row is never dropped on a hunch, and titles, names and totals never become data."""

import openpyxl
import pytest

from softcut.tabular.errors import FileProblem
from softcut.tabular.reading import read_dataset

ROWS = [f"{i * 1.5},{i * 7 % 5},{['oak', 'elm'][i % 2]}" for i in range(12)]


def lines(*parts):
    return "\n".join(parts) + "\n"


@pytest.mark.parametrize("last", ["2,2,2", "3,3,3"])
def test_small_counts_that_add_up_are_a_case(read_text, last):
    ones = ["1,0,1", "0,1,0", "1,0,0", "0,1,1", "0,0,0", "0,0,0"] + ["1,1,1"] * (last == "3,3,3")
    assert len(read_text(lines("a,b,y", *ones, last)).X) == len(ones) + 1


@pytest.mark.parametrize(
    "last",
    ["Total War,4,oak", "Max,4,oak", "All,4,elm", "Ann Lee,,", "Sum 41,99,elm"],
)
def test_a_name_is_not_a_total_or_a_footnote(read_text, last):
    text = lines("name,z,y", *(f"n{row}" for row in ROWS), last)
    assert len(read_text(text, target=None).X) == 13


@pytest.mark.parametrize("last", ["Total,22,", "99,22,", "99,22,Total"])
def test_a_last_row_that_is_proven_a_total_is_skipped(read_text, last):
    assert len(read_text(lines("x,z,y", *ROWS, last), target=None).X) == 12


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (["10,1,0", "20,2,1", "35,4,1", "65,7,2"], 5),
        (["a,1.5,0", "b,2.5,1", "a,3,1", "Total,9,1"], 5),
        (["Total,7,1", "a,1.5,0", "b,2.5,1", "a,3,1"], 2),
        (["a,1.5,0", "b,2.5,1", "a,3,1", "Average,2.3,1"], 5),
        (["a,1.5,0", "b,2.5,1", "a,3,1", "Mean (SD),2.3,1"], 5),
    ],
)
def test_a_row_that_may_be_a_summary_is_asked_about(read_text, rows, line):
    text = lines("x,z,y", *rows)
    with pytest.raises(FileProblem, match=f"Line {line} may hold totals.*`skip`.* {line},.*`keep`"):
        read_text(text)
    assert len(read_text(text, skip=line).X) == 3
    assert len(read_text(text, keep=[line]).X) == 4


@pytest.mark.parametrize("mark", [",", "\t", ";"])
@pytest.mark.parametrize("row", ['{},oak,"', '{},",oak', '",{},oak'])
def test_ditto_marks_do_not_join_rows(read_text, mark, row):
    text = lines("a,y,b", "5,elm,7", *map(row.format, range(60))).replace(",", mark)
    with pytest.raises(FileProblem, match=r"quotation mark on line 3.*`quote` option to none"):
        read_text(text)
    assert len(read_text(text, quote="none", nominal="a,y,b").X) == 61


def test_a_category_called_average_is_no_summary(read_text):
    text = lines(
        "q,x,y", *(f"average,{row[:3]},oak" for row in ROWS[:3]), "average,7,", "poor,2,elm"
    )
    assert read_text(text).X["q"].tolist() == ["average"] * 3 + ["poor"]


def test_the_advice_covers_every_row_of_statistics(read_text):
    text = lines("n,x,y", "a,1.5,0", "b,2.5,1", "a,3,1", "Min,1.5,0", "Max,3,1")
    with pytest.raises(FileProblem, match="`skip` option to 5,6,"):
        read_text(text)


def test_a_sentence_below_the_table_is_asked_about(read_text):
    text = lines("y,x,z", "a,1.5,2", "b,2.5,3", "a,4,3", "All trees were measured twice,,")
    with pytest.raises(FileProblem, match=r"Line 5 may hold .* a remark"):
        read_text(text)
    assert (len(read_text(text, skip=5).X), len(read_text(text, keep=5).X)) == (3, 4)


def test_a_cell_may_span_lines(read_text):
    assert read_text('x,t,y\n1.5,"a, b\nc",oak\n2,d,elm\n').X["t"].tolist() == ["a, b\nc", "d"]
    like_rows = 'x,t,y\n1.5,"a, b\nc, d",oak\n2,d,elm\n'
    with pytest.raises(FileProblem, match="set it to double"):
        read_text(like_rows)
    assert read_text(like_rows, quote="double").X["t"][0] == "a, b\nc, d"


def test_a_class_that_is_written_once_for_its_rows_is_asked_about(read_columns):
    outline = {"y": ["oak", *[""] * 9, "elm", *[""] * 9]}
    with pytest.raises(FileProblem, match=r"only in its first row.*`missing` option"):
        read_columns(outline)
    assert read_columns(outline, missing=[""]).y.tolist() == ["oak", "elm"] * 2


@pytest.mark.parametrize("column", "AC")
def test_merged_cells_stand_in_each_row(tmp_path, column):
    book = openpyxl.Workbook()
    book.active.append(["Trees"])
    book.active.merge_cells("A1:C1")
    book.active.append(["site", "x", "y"])
    for i in range(40):
        book.active.append([f"s{i // 10}", i * 1.5, "abcd"[i // 10]])
    for top in range(3, 43, 10):
        book.active.merge_cells(f"{column}{top}:{column}{top + 9}")
    book.save(tmp_path / "book.xlsx")
    table = read_dataset(tmp_path / "book.xlsx", target="y")
    assert table.y.tolist() == sorted("abcd" * 10)
    assert table.X["site"].tolist() == [f"s{i // 10}" for i in range(40)]


@pytest.mark.parametrize(
    ("below", "rows", "skip"),
    [
        (["c,c,d", ",,class"], ROWS, "2,3"),
        (["continuous,discrete,oak elm", ",meta,class"], ROWS, "2,3"),
        (["d,d,d", ",,class"], ["u,v,oak", "v,u,elm", "u,u,elm", "v,v,oak"] * 3, "2,3"),
        (["c,c,d", ",,"], ROWS, "2"),
        (["How tall?,How many?,Which tree?"], ROWS, "2"),
    ],
)
def test_rows_that_describe_the_columns_are_not_data(read_text, below, rows, skip):
    text = lines("x,z,y", *below, *rows).replace(",", "\t")
    with pytest.raises(FileProblem, match=f"Line 2 holds .*`skip` option to {skip}, and"):
        read_text(text, "table.tab")
    assert read_text(text, "table.tab", skip=skip).y.value_counts().to_dict() == {
        "oak": 6,
        "elm": 6,
    }


@pytest.mark.parametrize(
    ("mark", "name"),
    [("\t", "{}"), (",", "{}"), (",", '"{}"'), (" ", '"{}"'), (";", "car {}")],
)
def test_r_writes_no_name_above_the_row_names(read_text, mark, name):
    named = (f"{name.format(i)},{row}" for i, row in enumerate(ROWS, 1))
    table = read_text(lines('"x","z","y"', *named).replace(",", mark))
    assert table.X.to_dict("list") == read_text(lines("x,z,y", *ROWS)).X.to_dict("list")


@pytest.mark.parametrize("text", ["x,y\n5,1,a\n4,9,b\n6,2,a\n", "id,y\n1,0.5,a\n2,0.7,b\n"])
def test_another_short_header_does_not_shift_the_columns(read_text, text):
    with pytest.raises(FileProblem, match="Line 2 has 3 cells, but line 1 has 2"):
        read_text(text)


@pytest.mark.parametrize("target", ["y", None])
@pytest.mark.parametrize("inner", ";|\t")
def test_a_mark_in_quotes_is_no_separator(read_text, inner, target):
    text = lines(f'"a{inner}b",x,z,y', *(f'"u{inner}v",{row}' for row in ROWS))
    table = read_text(text, target=target)
    assert (table.X.iloc[0, 0], table.X["x"][1]) == (f"u{inner}v", 1.5)


@pytest.mark.parametrize("target", ["column3", None])
@pytest.mark.parametrize("row", ["{}.5 2 {}", "  {}.5   2   {}", "{},5 2,5 {}", "{}.5 u {}"])
def test_spaces_between_columns_get_the_right_advice(read_text, row, target):
    text = lines(*(row.format(i, i % 2) for i in range(4, 12)))
    with pytest.raises(FileProblem, match="Set the `separator` option") as problem:
        read_text(text, target=target)
    assert "`numeric`" not in str(problem.value)
    assert len(read_text(text, target="column3", separator="space").X) == 8


def test_a_first_row_that_may_be_names_or_data_is_asked_about(read_text):
    text = lines("2019,2020,2021", "5.5,1,0", "2.5,7,1", "3.5,4,0")
    with pytest.raises(FileProblem, match=r"Line 1 holds '2019'.*`header` option"):
        read_text(text, target=None)
    assert read_text(text, target=None, header=1).X["2019"].tolist() == [5.5, 2.5, 3.5]
    assert read_text(text, target=None, header="none").X["column1"][0] == 2019
    assert read_text(text, target="2021").y.tolist() == ["0", "1", "0"]


def test_wavelengths_in_uneven_steps_may_be_names(read_text):
    text = lines("400,410,425,450,500,520,600,700", *(f"{i}.5,2,1,4,3,5,2,1" for i in range(4)))
    with pytest.raises(FileProblem, match="may be names or data"):
        read_text(text, target=None)


def test_a_table_of_a_few_repeated_cases_needs_no_option(read_text):
    assert len(read_text(lines("a,y", *["u,p", "v,q"] * 9)).X) == 18


def test_a_name_may_also_be_a_value(read_text):
    assert read_text("x,y\n1.5,y\n2.5,n\n4,y\n").y.tolist() == ["y", "n", "y"]


def test_a_sparse_first_row_is_not_a_title(read_text):
    text = lines("4.5,,", *ROWS)
    with pytest.raises(FileProblem, match="`header` option"):
        read_text(text, target=None)
    assert len(read_text(text, target=None, header="none").X) == 13
    assert "without a target: line 1." in " ".join(read_text(text, target="column3").notes)


def test_a_row_that_equals_numbers_as_names_is_data(read_text):
    assert len(read_text(lines("0,1,2", "5,3,1", "0,1,2", "4,4,1"), target="2").X) == 3


@pytest.mark.parametrize("options", [{"skip": "99"}, {"keep": "last"}, {"header": "top"}])
def test_a_line_that_is_not_there(read_text, options):
    with pytest.raises(FileProblem, match="Give numbers from 1 to 13"):
        read_text(lines("x,z,y", *ROWS), **options)
