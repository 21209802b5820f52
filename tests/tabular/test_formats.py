"""Workbooks, Parquet, ARFF and KEEL; the size limits; and the files that are written."""

import io

import openpyxl
import pandas as pd
import pytest

from softcut.tabular import limits
from softcut.tabular.errors import FileProblem
from softcut.tabular.formats import read_cells
from softcut.tabular.reading import read_dataset
from softcut.tabular.writing import SUFFIXES, table_bytes, table_text

FRAME = pd.DataFrame(
    {"leaf size": [5.1, None, 0, 7], "town": ["Ayr", "São, Paulo"] * 2, "y": [*"abba"]}
)
DECLARED = """\
% a comment
@RELATION trees
@attribute 'leaf size' real [0.0, 7.0]
@attribute town {Ayr, 'São, Paulo'}
@attribute y{a,b}
"""
ROWS = "5.1,Ayr,a\n?,'São, Paulo',b\n0,Ayr,b\n7, \"São, Paulo\", a\n"
ROLES = "@inputs 'leaf size', town\n@outputs y\n"
TEXTS = {
    "clean.csv": FRAME.to_csv(index=False),
    "dense.arff": f"{DECLARED}@data\n{ROWS}",
    "sparse.arff": DECLARED
    + "@data\n{0 5.1}\n{0 ?, 1 'São, Paulo', 2 b}\n{2 b}\n{0 7,1 'São, Paulo'}\n",
    "keel.dat": f"{DECLARED}{ROLES}@data\n{ROWS.replace('?', '<null>')}",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    for name, text in TEXTS.items():
        (folder / name).write_text(text, "utf-8")
    FRAME.to_parquet(folder / "plain.parquet")
    FRAME.astype({"leaf size": "float32", "town": "category"}).to_parquet(folder / "small.parquet")
    with pd.ExcelWriter(folder / "book.xlsx") as book:
        pd.DataFrame({"About": ["Trees"], "Year": [2024]}).to_excel(book, sheet_name="Notes")
        FRAME.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        book.sheets["Data"]["A1"] = "A title"
    return folder


@pytest.mark.parametrize("name", [*TEXTS, "plain.parquet", "small.parquet", "book.xlsx"])
class TestEachFormat:
    def test_gives_the_same_table(self, folder, name):
        table = read_dataset(folder / name, target="y")
        pd.testing.assert_frame_equal(
            table.X, FRAME.drop(columns="y").astype({"town": "category"}), check_exact=True
        )
        assert table.y.tolist() == FRAME["y"].tolist()

    @pytest.mark.parametrize(
        ("limit", "value", "cause"),
        [("MAX_BYTES", 20, "MB"), ("MAX_CELLS", 8, "8 cells"), ("MAX_COLUMNS", 2, "2 columns")],
    )
    def test_is_refused_past_a_limit(self, folder, name, limit, value, cause, monkeypatch):
        monkeypatch.setattr(limits, limit, value)
        with pytest.raises(FileProblem, match=f"over the limit of .*{cause}"):
            read_dataset(folder / name, target="y")


@pytest.mark.parametrize("name", ["plain.parquet", "book.xlsx"])
def test_half_a_file_is_called_damaged(folder, tmp_path, name):
    content = (folder / name).read_bytes()
    (tmp_path / name).write_bytes(content[: len(content) // 2])
    with pytest.raises(FileProblem, match="damaged"):
        read_dataset(tmp_path / name)


def test_a_misspelt_sheet_gets_the_near_match(folder):
    with pytest.raises(FileProblem, match="Did you mean 'Data'"):
        read_dataset(folder / "book.xlsx", sheet="Dta")


def test_a_formula_without_a_result_is_not_a_missing_value(tmp_path):
    FRAME.assign(double="=A2*2").to_excel(tmp_path / "book.xlsx", index=False)
    with pytest.raises(FileProblem, match="D2 has a formula with no stored result"):
        read_dataset(tmp_path / "book.xlsx", target="y")


def test_an_undeclared_category_is_refused(tmp_path):
    (tmp_path / "a.arff").write_text(TEXTS["dense.arff"] + "1,Ely,a\n", "utf-8")
    with pytest.raises(FileProblem, match="'Ely' on line 11, but declares only"):
        read_dataset(tmp_path / "a.arff", target="y")


AWKWARD = {"=name": ["=1+1", "@home", "-a", '高 "<b>"'], "code": ["007", "_x0041_", "1", "2"]}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_written_text_is_read_back_unchanged(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    path.write_bytes(table_bytes(AWKWARD, suffix))
    assert {column.name: list(column.cells) for column in read_cells(path).columns} == AWKWARD


def test_a_spreadsheet_finds_no_formula():
    assert table_text({"=a": ["=1+1", "-2.5", -3.0]}) == "'=a\n'=1+1\n-2.5\n-3\n"
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(AWKWARD, ".xlsx"))).active
    assert {cell.data_type for row in sheet for cell in row} == {"s"}
