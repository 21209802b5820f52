import numpy as np
import pandas as pd
import pytest
from reference import trapezoid

from softcut import FuzzyNumber
from softcut.inputs._imprecise import centroids
from softcut.inputs._table import as_frame, learn_columns, read_table


def read(X, categorical_features=None):
    frame = as_frame(X)
    return read_table(frame, learn_columns(frame, categorical_features))


def test_pandas_types_go_in_as_they_are():
    table = read(
        pd.DataFrame(
            {
                "nullable": pd.array([3, None, 1], dtype="Int64"),
                "text": pd.array(["b", None, "a"], dtype="string"),
                "flag": pd.array([True, None, False], dtype="boolean"),
                "kind": pd.Categorical([20, None, 10], categories=[30, 20, 10]),
                "objects": np.array([1.5, None, 2], dtype=object),
                "range": pd.arrays.IntervalArray([pd.Interval(0, 2), None, pd.Interval(3, 7)]),
            }
        )
    )
    assert table.columns.categories == (None, ("a", "b"), (False, True), (10, 20), None, None)
    np.testing.assert_array_equal(table.values[:, 0], [3, 1, 1, 1, 1.5, 1])
    np.testing.assert_array_equal(table.values[:, 2], [1, 0, 0, 0, 2, 5])
    assert np.isnan(table.values[:, 1]).all()
    np.testing.assert_array_equal(table.shapes[5][2], [3, 3, 7, 7])


def test_a_list_of_numbers_and_words_keeps_its_numbers():
    assert read([[1.5, "a"], [2.5, "b"]]).columns.categories == (None, ("a", "b"))


def test_masked_cells_are_missing():
    table = read(np.ma.masked_equal([[1], [-999]], -999))
    np.testing.assert_array_equal(table.values, [[1, np.nan]])


@pytest.mark.parametrize("listed", [["b"], [1], [-1], [False, True], np.array([1])])
def test_numbers_can_be_declared_nominal(listed):
    table = read(pd.DataFrame({"a": [1, 2], "b": [7, 5]}), listed)
    assert table.columns.categories == (None, (5, 7))


@pytest.mark.parametrize("cells", [[1.5, 2.5, "?"], ["1.5", "2.5", "?"], ["1,5", "2,5", "3"]])
def test_numbers_with_stray_text_never_become_nominal_silently(cells):
    X = pd.DataFrame({"dose": cells})
    with pytest.raises(ValueError, match="'dose' looks numeric"):
        read(X)
    assert len(read(X, ["dose"]).columns.categories[0]) == 3


def test_an_unknown_category_is_missing_but_another_type_is_an_error():
    columns = read(pd.DataFrame({"grade": pd.Categorical([1, 2])})).columns
    values = read_table(pd.DataFrame({"grade": [2.0, 9.0]}), columns).values
    np.testing.assert_array_equal(values, [[1, np.nan]])
    with pytest.raises(ValueError, match="'grade' holds '2'"):
        read_table(pd.DataFrame({"grade": ["2"]}), columns)


def test_dates_and_repeated_names_are_refused():
    with pytest.raises(TypeError, match="'day' holds Timestamp"):
        read(pd.DataFrame({"day": pd.to_datetime(["2020-01-01"])}))
    with pytest.raises(ValueError, match="Repeated: 'a'"):
        read(pd.DataFrame([[1, 2]], columns=["a", "a"]))


def test_centroids_agree_with_numerical_integration():
    shapes = np.sort(np.random.default_rng(0).random((20, 4)))
    x = np.linspace(0, 1, 100_001)
    expected = [np.average(x, weights=trapezoid(x, shape)) for shape in shapes]
    np.testing.assert_allclose(centroids(shapes), expected, atol=1e-6)


@pytest.mark.parametrize("corners", [(1, 0, 2, 3), (0, 1, 2, np.inf), (0, np.nan, 1, 2)])
def test_a_fuzzy_number_needs_finite_ascending_corners(corners):
    with pytest.raises(ValueError, match="finite and ascending"):
        FuzzyNumber(*corners)
