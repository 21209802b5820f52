"""Runs a query on a table, in each database that is at hand.

SQLite and DuckDB need no server. SOFTCUT_TEST_POSTGRES is a connection string of PostgreSQL, and
SOFTCUT_TEST_MYSQL the socket of a MySQL or MariaDB server with a database `softcut` for root.
"""

import os
import sqlite3
from functools import cache

import pandas as pd
import pytest
from sqlglot import exp

SERVERS = {name: os.environ.get(f"SOFTCUT_TEST_{name.upper()}") for name in ("postgres", "mysql")}
DIALECTS = ["sqlite", "duckdb", *filter(SERVERS.get, SERVERS)]
every_dialect = pytest.mark.parametrize("dialect", DIALECTS)
_TYPES = {"floating": "double", "integer": "bigint", "boolean": "boolean"}


@cache
def _cursor(dialect):
    if dialect == "duckdb":
        import duckdb

        return duckdb.connect(config={"threads": 1})
    if dialect == "postgres":
        import psycopg

        return psycopg.connect(SERVERS[dialect], autocommit=True, options="-c jit=off").cursor()
    if dialect == "mysql":
        import pymysql

        return pymysql.connect(
            unix_socket=SERVERS[dialect], user="root", database="softcut"
        ).cursor()
    return sqlite3.connect(":memory:").cursor()


def run(dialect, query, rows, table="t", before=()):
    """The result, in the order of the column `id` if it has one, after the statements `before`.

    A float32 column is stored in 4 bytes. Half of the NaN stay NaN, where the database has it.
    """
    cursor, name = _cursor(dialect), exp.to_identifier(table, quoted=True).sql(dialect)
    types, cells = [], rows.astype(object).where(rows.notna(), None)
    for column, values in rows.items():
        kind = _TYPES.get(pd.api.types.infer_dtype(values.dropna().tolist()), "text")
        if values.dtype == "float32":
            kind = "float"
            if dialect == "sqlite":
                cells[column] = [
                    cell and float(str(x))
                    for cell, x in zip(cells[column], values.to_numpy(), strict=True)
                ]
        if values.dtype.kind == "f" and dialect in ("duckdb", "postgres"):
            cells[column] = pd.Series(
                [float("nan") if k % 2 and c is None else c for k, c in enumerate(cells[column])],
                rows.index,
                object,
            )
        types.append(
            exp.ColumnDef(
                this=exp.to_identifier(column, quoted=True), kind=exp.DataType.build(kind)
            ).sql(dialect)
        )
    cursor.execute(f"CREATE TEMPORARY TABLE {name} ({', '.join(types)})")
    try:
        mark = "?" if dialect in ("sqlite", "duckdb") else "%s"
        slots = ", ".join([f"({', '.join([mark] * len(types))})"] * len(rows))
        cursor.execute(f"INSERT INTO {name} VALUES {slots}", cells.to_numpy().ravel().tolist())
        for statement in *before, query:
            cursor.execute(statement)
        found = pd.DataFrame(
            list(cursor.fetchall()), columns=[each[0] for each in cursor.description]
        )
    finally:
        cursor.execute(f"DROP TABLE {name}")
    return found.sort_values("id", ignore_index=True) if "id" in found else found
