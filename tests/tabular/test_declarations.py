"""What ARFF, KEEL and Parquet files declare is obeyed, in every form that their specs allow."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from softcut.tabular.errors import FileProblem
from softcut.tabular.reading import read_dataset

HEAD = "@relation r\n@attribute x numeric\n@attribute t {'u, v',w}\n@attribute y {a,b}\n@data\n"
BODY = "1.5,'u, v',a\n2,w,b\n"
FORMS = {
    "rows that end in a comma": HEAD + BODY.replace("\n", ",\n"),
    "weights of 1": HEAD + BODY.replace("\n", ", {1}\n"),
    "sparse rows with weights of 1": HEAD + "{0 1.5}, {1.0}\n{0 2, 1 w, 2 b}\n",
    "a comment right after a value": HEAD + BODY.replace("\n", "%it's, seen\n"),
    "a comment after a type": HEAD.replace("numeric", "numeric%in {cm}") + BODY,
    "values on the next line": HEAD.replace(" {", "\n  {") + BODY,
    "values over several lines": HEAD.replace("a,b", "a, % first\n b\n") + BODY,
    "values with spaces between them": HEAD.replace("a,b", "a b") + BODY,
    "a type on the next line": HEAD.replace(" numeric", "\nREAL") + BODY,
    "tabs": HEAD + "1.5\t'u, v'\ta\n2\tw\tb\n",
    "tabs and commas": HEAD + '1.5\t"u, v", a\n2, w b\n',
    "a range": HEAD.replace("numeric", "real[1.0, 2.0]") + BODY,
}
KEEL = """\
@relation r
@attribute x real [0, 9]
@attribute leak integer [0, 1]
@attribute share {10%, 20%}
@attribute Class {a, b}
@inputs x, share
@outputs Class
@data
1.5, 0, 10%, a
2.5, 1, 20%, b
"""


@pytest.mark.parametrize("form", FORMS)
def test_a_valid_arff_file_is_read(read_text, form):
    table = read_text(FORMS[form], "t.arff")
    assert table.X.to_dict("list") == {"x": [1.5, 2], "t": ["u, v", "w"]}
    assert table.y.tolist() == ["a", "b"]


@pytest.mark.parametrize("row", ["3,w,a,{2}", "{0 3}, {0.5}"])
def test_row_weights_are_refused_by_name(read_text, row):
    with pytest.raises(FileProblem, match="Line 8 has the row weight"):
        read_text(f"{HEAD}{BODY}{row}\n", "t.arff")


@pytest.mark.parametrize("values", [["12", "12.0"], ["12", "word"], ["O'Neil", "'5% off'"]])
def test_a_string_attribute_is_text(read_text, values):
    text = HEAD.replace("{'u, v',w}", "string") + "1,{},a\n2,{},b\n".format(*values)
    assert read_text(text, "t.arff").X["t"].tolist() == [value.strip("'") for value in values]


def test_declared_categories_stay_apart(read_text):
    text = HEAD.replace("a,b", "NA,na,Na") + "1,w,NA\n2,w,na\n3,w,Na\n"
    assert read_text(text, "t.arff").y.tolist() == ["NA", "na", "Na"]


def test_declared_numbers_have_decimal_points(read_text):
    text = HEAD.replace("{'u, v',w}", "string") + "7.574,'0,5',a\n2.125,'1,25',b\n"
    assert read_text(text, "t.arff").X["x"].tolist() == [7.574, 2.125]


def test_keel_names_the_inputs_and_the_target(read_text):
    table = read_text(KEEL, "t.dat", target=None)
    assert table.X.to_dict("list") == {"x": [1.5, 2.5], "share": ["10%", "20%"]}
    assert (table.y.name, table.y.tolist()) == ("Class", ["a", "b"])
    assert read_text(KEEL, "t.dat", target="share").X.columns.tolist() == ["x"]
    assert "leak" in read_text(KEEL, "t.dat", target=None, numeric=["leak"]).X


def test_keel_without_inputs_learns_from_all_but_the_output(read_text):
    table = read_text(KEEL.replace("@inputs x, share\n@outputs", "@output"), "t.dat", target=None)
    assert (table.X.columns.tolist(), table.y.name) == (["x", "leak", "share"], "Class")


def test_a_declared_input_is_not_doubted(read_text):
    head = KEEL[: KEEL.index("1.5,")]
    rows = "".join(f"{i}, 0, 10%, {'ab'[i % 2]}\n" for i in range(10))
    assert read_text(head + rows, "t.dat", target=None).X["x"].tolist() == list(range(10))


def test_keel_inputs_must_be_attributes(read_text):
    with pytest.raises(FileProblem, match="Line 6 lists 'shar'"):
        read_text(KEEL.replace("x, share", "x, shar"), "t.dat", target=None)


@pytest.mark.parametrize("values", [[3, 1, 2], [0.5, 1.5, 2.5], ["A", "a", "NA"]])
@pytest.mark.parametrize("writer", ["pandas", "arrow"])
def test_a_parquet_categorical_is_nominal(tmp_path, values, writer):
    path = tmp_path / "t.parquet"
    if writer == "pandas":
        pd.DataFrame({"z": pd.Categorical(values)}, index=[7, 3, 3]).to_parquet(path)
    else:
        pq.write_table(pa.table({"z": pa.array(values).dictionary_encode()}), path)
    assert read_dataset(path).X.to_dict("list") == {"z": list(map(str, values))}
