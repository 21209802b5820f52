"""What every query is made of: numbers, texts, names, and the columns that it carries."""

import numpy as np
import pandas as pd
import pytest
import sqlglot
from databases import every_dialect, run

from softcut import Partition, PartitionTransformer, _sql
from softcut.inputs import Columns

ROW = pd.DataFrame({"true": [7]})


def query(dialect=None, name="true", table='a "b', keep=()):
    return _sql.Query(Columns((name,), (None,)), table, keep, dialect)


def value_of(sql, expression):
    return run(sql.dialect, sql.select({"select": expression}), ROW, 'a "b').iloc[0, 0]


@every_dialect
def test_numbers_read_back_exactly(dialect):
    rng, sql, n = np.random.default_rng(0), query(dialect), 10_000 if dialect == "sqlite" else 300
    long = rng.normal(size=n) * 10.0 ** rng.integers(-20, 20, n)
    numbers = [*long.tolist(), *(float(f"{x:.6g}") for x in long), 0.0, 1e22, 2.0**-30]
    rows = sql.rows([[_sql.number(x)] for x in numbers])
    assert (
        run(dialect, f"SELECT {sql.as_float('r.column1')} AS x FROM {rows}", ROW)["x"].tolist()
        == numbers
    )


@every_dialect
@pytest.mark.parametrize("value", ["it's; --", '"', "", "类\n\\", -3, 2**62 + 1, -2.5, True, False])
def test_a_literal_keeps_its_value(dialect, value):
    sql = query(dialect)
    assert value_of(sql, sql.literal(value)) == value


@every_dialect
def test_arithmetic_is_in_floats_and_of_any_length(dialect):
    sql = query(dialect)
    assert value_of(sql, _sql.membership(sql.cell(0), [5, 9, 9, 9])) == 0.5
    assert value_of(sql, f"1-{_sql.number(-1)}") == 2
    assert value_of(sql, _sql.total(["1"] * 5000)) == 5000
    assert value_of(sql, sql.least(list(map(str, range(300, 1, -1))))) == 2


def test_an_unknown_column_and_bad_arguments_are_errors():
    assert value_of(query(table=("temp", 'a "b')), "1") == 1
    with pytest.raises(Exception, match="no such column"):
        value_of(sql := query(name="absent"), sql.cell(0))
    for table in "", None, (), "a\0":
        with pytest.raises(ValueError, match=r"table must be|null character"):
            query(table=table)
    with pytest.raises(ValueError, match=r"Unknown dialect 'postgresql'.*postgres"):
        query("postgresql")
    with pytest.raises(ValueError, match="keep must be a list of column names"):
        query(keep=[0])
    with pytest.raises(ValueError, match="keep names 'x', which is also the name of an output"):
        query(keep="x").select({"x": "1"})


def assert_same(dialect, partition, X, encode="ordinal"):
    bins = PartitionTransformer(partition, encode)
    found = run(dialect, bins.to_sql("t", ["id"], dialect), X.assign(id=range(len(X))))
    np.testing.assert_array_equal(found.iloc[:, 1:].astype(float), bins.transform(X))
    return found


@every_dialect
def test_short_floats_and_nan_get_the_bins_that_python_gives(dialect):
    tenths = np.array([*np.arange(10) / 10, np.nan, np.nan, 1234567], np.float32)
    X = pd.DataFrame({"short": tenths, "long": tenths.astype(float)})
    found = assert_same(dialect, Partition.from_cuts([[0.3, 1234568]] * 2, names=X.columns), X)
    assert found.loc[3].tolist() == [3, 0, 1]


@every_dialect
def test_categories_are_compared_exactly(dialect):
    words = ["A", "a", "a ", "ä", "b\\c", "d\\", "😀", "😁"]
    assert_same(
        dialect, Partition([None], names=["g"], categories=[words]), pd.DataFrame({"g": words})
    )


@every_dialect
def test_long_names_stay_distinct(dialect):
    X = pd.DataFrame({"größe " * 7 + "x": [1.0, 2.0, 3.0]})
    found = assert_same(
        dialect, Partition.from_cuts([[1.00001, 1.00002, 1.00003]], names=X.columns), X, "onehot"
    )
    assert found.columns.is_unique


@pytest.mark.parametrize(
    ("dialect", "name"), [("bigquery", "`age`"), ("spark", "`age`"), ("tsql", "[age]")]
)
def test_other_dialects_quote_names_in_their_own_way(dialect, name):
    text = PartitionTransformer(Partition.from_cuts([[1]], names=["age"])).to_sql(
        "t", dialect=dialect
    )
    assert f"t.{name}" in text
    assert sqlglot.parse_one(text, dialect).named_selects == ["age"]
