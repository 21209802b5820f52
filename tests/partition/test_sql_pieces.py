import sqlite3
from contextlib import closing

import numpy as np
import pytest

from softcut import _sql


@pytest.fixture
def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript('CREATE TABLE "a ""b" ("true"); INSERT INTO "a ""b" VALUES (7)')
        yield connection


def value_of(database, expression, table='a "b'):
    return database.execute(_sql.select([("select", expression)], table)).fetchone()[0]


def test_numbers_read_back_exactly(database):
    rng = np.random.default_rng(0)
    long = rng.normal(size=10_000) * 10.0 ** rng.integers(-20, 20, 10_000)
    numbers = [*long.tolist(), *(float(f"{x:.6g}") for x in long), 0.0, 1e22, 2.0**-30]
    rows = ", ".join(f"({_sql.number(x)})" for x in numbers)
    assert [x for (x,) in database.execute(f"VALUES {rows}")] == numbers


@pytest.mark.parametrize("value", ["it's; --", '"', "", "类\n\\", -3, 2**62 + 1, -2.5, True, False])
def test_a_literal_keeps_its_value(database, value):
    assert value_of(database, _sql.literal(value)) == value


def test_arithmetic_is_in_floats_and_of_any_length(database):
    assert value_of(database, _sql.membership(_sql.column("true"), [5, 9, 9, 9])) == 0.5
    assert value_of(database, f"1-{_sql.number(-1)}") == 2
    assert value_of(database, _sql.total(["1"] * 5000), ("main", 'a "b')) == 5000


def test_an_unknown_column_and_a_bad_name_are_errors(database):
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        value_of(database, _sql.column("absent"))
    for table in "", None, (), "a\0":
        with pytest.raises(ValueError, match=r"table must be|null character"):
            _sql.select([("x", "1")], table)
