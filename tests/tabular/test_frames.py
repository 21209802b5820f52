"""A table in memory is checked as the same table in a file is."""

import numpy as np
import pandas as pd
import pytest

from softcut.tabular import FileProblem, frame_to_split, read_to_split

ROWS = np.arange(60)
NOISE = np.random.default_rng(0).normal(size=(60, 3))
X = pd.DataFrame(NOISE, columns=list("abc"))
Y = pd.Series(np.random.default_rng(1).choice(["oak", "elm"], 60), name="y")
DAYS = pd.date_range("2024-01-01", periods=60)


@pytest.mark.parametrize(
    "columns",
    [
        {"town": ["Ely", "Ayr", None] * 20, "wet": ROWS % 4 == 0, "small": np.float32(5.1)},
        {"mixed": ["low", "high", "mid", 3] * 15, "gaps": pd.array([1, None, 2] * 20, "Int64")},
        {"patient_id": ROWS // 3},
        {"seen": DAYS},
        {"month": pd.period_range("2001-01", periods=60, freq="M")},
        dict(zip("abc", NOISE[ROWS % 30].T, strict=True)),
        {"kind": Y.str.upper()},
        {"y": NOISE[:, 0] + NOISE[:, 1]},
        {"y": ["oak", "elm", None] * 20},
    ],
)
def test_a_frame_gives_what_its_file_gives(tmp_path, columns):
    frame = X.assign(**{"y": Y} | columns)
    frame.to_csv(tmp_path / "table.csv", index=False)
    file = read_to_split(tmp_path / "table.csv", target="y", regression=None)
    for given in (frame, "y"), (frame, frame["y"]), (frame.drop(columns="y"), frame["y"].tolist()):
        table = frame_to_split(*given)
        pd.testing.assert_frame_equal(table.X, file.X)
        pd.testing.assert_series_equal(table.y, file.y)
        np.testing.assert_equal([table.groups, table.times], [file.groups, file.times])
        assert (len(table.reasons), len(table.warnings)) == (len(file.reasons), len(file.warnings))


def test_groups_and_times_come_as_values_as_columns_or_in_the_index():
    both = X.assign(who=ROWS // 3, when=DAYS[::-1])
    for table in (
        frame_to_split(X, Y, groups=list(ROWS // 3), times=-ROWS),
        frame_to_split(both, Y, groups="who", times="when"),
        frame_to_split(both, Y, groups=both["who"], times=both["when"]),
        frame_to_split(both.set_index(["who", "when"]), Y, groups="who", times="when"),
    ):
        assert table.X.columns.tolist() == list("abc")
        np.testing.assert_equal([table.groups, table.times], [ROWS // 3, ROWS[::-1]])
    assert frame_to_split(X.set_index(DAYS), Y).times.tolist() == ROWS.tolist()
    assert frame_to_split(X.set_index(DAYS), Y, times="none").times is None


def test_an_array_gets_the_names_of_scikit_learn():
    table = frame_to_split(NOISE, (ROWS % 2)[:, None])
    assert (table.X.columns.tolist(), set(table.y)) == (["x0", "x1", "x2"], {"0", "1"})


def test_categories_and_text_are_classes_whatever_they_spell():
    y = ROWS % 12 + 0.5
    assert frame_to_split(X, y).y.dtype == float
    for declared in pd.Categorical(y), y.astype(str):
        assert frame_to_split(X, declared).y.tolist() == y.astype(str).tolist()
    assert frame_to_split(X.assign(band=pd.qcut(X["a"], 4)), Y).X["band"].nunique() == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": X.assign(store_id=ROWS // 3)}, "set the `groups` argument to 'none'"),
        ({"times": ["May", "June"] * 30}, "`times` argument to 'rows' if the table runs"),
        ({"X": X.assign(d=[*ROWS[1:] / 2, "high"])}, "'high' on row 59 .* remove it"),
        ({"y": Y[1:]}, "X has 60 rows, but y has the shape"),
        ({"y": "z"}, "The `y` argument names 'z'"),
        ({"X": ROWS}, "X must be a dense table"),
    ],
)
def test_messages_speak_of_arguments(arguments, message):
    with pytest.raises(FileProblem, match=message):
        frame_to_split(**{"X": X, "y": Y} | arguments)
