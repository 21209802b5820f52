"""A text file, as people save it, gives the clean table or a message that names the cause."""

import re

import numpy as np
import pandas as pd
import pytest

from softcut.tabular.errors import FileProblem
from softcut.tabular.reading import read_dataset

CLEAN = """\
length,income,town,kind
5.1,1200.5,Zürich,oak
4.9,980,São Paulo,birch
6.25,2100.25,Zürich,oak
-0.5,,東京,birch
7,1500,東京,oak
5.5,1750.75,Zürich,birch
"""
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", target="kind", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(path, target=target, **options)

    return read


def assert_clean(table):
    assert table.X.columns.tolist() == ["length", "income", "town"]
    assert table.X["length"].tolist() == [5.1, 4.9, 6.25, -0.5, 7, 5.5]
    np.testing.assert_equal(
        table.X["income"].tolist(), [1200.5, 980, 2100.25, np.nan, 1500, 1750.75]
    )
    assert isinstance(table.X["town"].dtype, pd.CategoricalDtype)
    assert table.X["town"].tolist() == ["Zürich", "São Paulo", "Zürich", "東京", "東京", "Zürich"]
    assert table.y.tolist() == ["oak", "birch"] * 3


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": EUROPEAN,
    "thousands": EUROPEAN.replace("1200,5", "1.200,5").replace("1500", "1.500"),
    "quoted thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "currency": re.sub(r",(\d)", r",$\1", CLEAN),
    "separator line": "sep=;\n" + EUROPEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "blank rows": CLEAN.replace("oak\n", "oak\n\n,,,\n"),
    "title": "Trees of 2024,,,\nExported by: me, today\n\n" + CLEAN,
    "comments": "# trees, measured; twice\n" + CLEAN,
    "code fence": f"```csv\n{CLEAN}```\n",
    "units row": "".join([HEADER, "cm,EUR,,\n", *ROWS]),
    "units in brackets": "".join([HEADER, "(cm),(EUR),(-),(-)\n", *ROWS]),
    "repeated header": "".join([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]),
    "totals": CLEAN + "28.25,7531.5,,\n",
    "footnote": CLEAN + "Source: our survey\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "padding": CLEAN.replace(",", " , "),
    "all quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "minus sign": CLEAN.replace("-", "−"),
    "decomposed accents": CLEAN.replace("ü", "u\u0308"),
    "another letter case": CLEAN.replace("birch", "Birch", 1),
    "pandas index": "".join(
        f"{i},{line}" for i, line in zip(["", *range(6)], [HEADER, *ROWS], strict=True)
    ),
    **{word: CLEAN.replace(",,", f",{word},") for word in ("?", "NA", "n/a", "NaN", "#DIV/0!")},
}


@pytest.mark.parametrize("form", SAVED)
def test_gives_the_clean_table(read, form):
    assert_clean(read(SAVED[form]))


@pytest.mark.parametrize(
    ("content", "cause", "options"),
    [
        (CLEAN.replace(",,", ",n.d.,"), "'income' holds 'n.d.' on line 5", {"missing": ["n.d."]}),
        (
            CLEAN.encode("gb18030"),
            "not text in the encoding utf-8: line 2",
            {"encoding": "gb18030"},
        ),
        (CLEAN.replace(",", ":"), "single column", {"separator": ":"}),
    ],
    ids=["missing", "encoding", "separator"],
)
def test_the_message_names_the_option_that_helps(read, content, cause, options):
    with pytest.raises(FileProblem, match=f"{cause}.*`{next(iter(options))}` option"):
        read(content)
    assert_clean(read(content, **options))


def test_a_doubtful_decimal_mark_is_not_guessed(read):
    text = "x;kind\n1.234;a\n2.500;b\n17.125;a\n"
    with pytest.raises(FileProblem, match=r"1\.234 with a decimal point and 1234 with"):
        read(text)
    assert read(text, decimal="comma").X["x"].tolist() == [1234, 2500, 17125]
    assert read(text, decimal="point").X["x"].tolist() == [1.234, 2.5, 17.125]


REFUSED = {
    "is empty": "",
    "only blank rows": "\n,,\n",
    "no rows of data": HEADER,
    "Line 3 has 5 cells": CLEAN.replace("4.9", "4,9"),
    "Line 7 has 2 cells": CLEAN[:-17],
    "line 3 has a stray quotation mark": CLEAN.replace("São", '"São'),
    "'about 4.9' on line 3": CLEAN.replace("4.9", "about 4.9"),
    "infinite": CLEAN.replace("4.9", "1e999"),
    "same decimal mark": EUROPEAN.replace("4,9", "4.9"),
    "only one class": CLEAN.replace("birch", "oak"),
    "Did you mean 'kinds'": CLEAN.replace("kind", "kinds"),
    "Several columns are named 'kind'": CLEAN.replace("town", "kind"),
    "no header": "".join(ROWS),
    "Line 1 has a NUL character": "x,kind\n1,a\n".encode("utf-16-le"),
    "old .xls": b"\xd0\xcf\x11\xe0 and so on",
    "HTML, XML or JSON": '[{"x": 1, "kind": "a"}]',
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_cause(read, cause):
    with pytest.raises(FileProblem, match=cause):
        read(REFUSED[cause])


def test_subtotals_are_skipped_on_request(read):
    text = "site,x,kind\nn,1,a\nn,2,b\nTotal n,3,\ns,4,a\ns,6,b\nTotal s,10,\nGrand total,13,\n"
    with pytest.raises(FileProblem, match=r"Line 4 may hold totals.*`skip` option to 4,7,8"):
        read(text, target=None)
    assert read(text, target=None, skip="4,7,8").X["x"].tolist() == [1, 2, 4, 6]


def test_a_category_called_total_keeps_its_rows(read):
    operations = ["Partial knee", "Partial knee", "Total knee"]
    rows = [f"{operations[i % 3]},{[1, 1, 2, 0, 3][i % 5]},{'ab'[i % 2]}\n" for i in range(30)]
    assert len(read("operation,visits,kind\n" + "".join(rows)).X) == 30


def test_a_row_of_means_is_told_from_a_name(read):
    rows = "".join(f"{name},{i * 1.4:.1f},{i % 2}\n" for i, name in enumerate("ABCDEF"))
    assert len(read(f"name,x,kind\n{rows}Max,3.5,1\n").X) == 7
    with pytest.raises(FileProblem, match="Line 8 may hold totals, statistics"):
        read(f"name,x,kind\n{rows}Mean,3.5,0.5\n")
