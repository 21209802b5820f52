"""A rule base as SQL. Its rules are the rows of a table, since there may be thousands."""

from collections.abc import Sequence

import numpy as np

from softcut import _sql
from softcut._types import Floats
from softcut.inputs import Category, Columns
from softcut.models.rules._inference import Rules

# Each takes six columns of that table, and SQLite allows 2,000.
MOST_COLUMNS = 300


def rule_base_query(
    columns: Columns,
    classes: tuple[Category, ...],
    rules: Rules,
    anchors: Floats,
    spans: Floats,
    table: str | Sequence[str],
) -> str:
    premises, outputs, labels, _ = rules
    used = np.flatnonzero(np.isfinite(premises).any(axis=(0, 2))).tolist()
    if len(used) > MOST_COLUMNS:
        raise ValueError(
            f"These rules name {len(used):,} columns, and their SQL can have {MOST_COLUMNS}. "
            "Select columns first."
        )
    # An open side becomes the largest number, which no value passes.
    corners = np.nan_to_num(np.dstack([premises, anchors[:, :, 1:3]])[:, used])
    rows = [
        f"({', '.join([str(rule), str(label), *map(_sql.number, [output, *numbers.flat])])})"
        for rule, (label, output, numbers) in enumerate(zip(labels, outputs, corners, strict=True))
    ]
    degrees, gaps = [_sql.number(1)], []
    for place, column in enumerate(used):
        a, b, c, d, low, high = (f"r.column{4 + 6 * place + k}" for k in range(6))
        x = _as_number(columns, column)
        slopes = [
            (f"{x} < {b}", f"({x} - {a}) / ({b} - {a})"),
            (f"{x} > {c}", f"({d} - {x}) / ({d} - {c})"),
        ]
        degrees.append(_sql.case([(f"{x} < {a} OR {x} > {d}", "0"), *slopes], "1"))
        span = _sql.number(spans[column])
        sides = [(f"{x} < {low}", f"({low} - {x})"), (f"{x} > {high}", f"({x} - {high})")]
        is_numeric = spans[column] > 0
        gaps.append(_sql.case([(t, f"{g} / {span}" if is_numeric else "1") for t, g in sides], "0"))

    strength = " * ".join(degrees)
    if classes:
        each = " UNION ALL ".join(f"SELECT {degree} AS degree" for degree in degrees)
        strength = f"r.column3 * (SELECT MIN(degree) FROM ({each}) AS degrees)"
    fired = (
        "(SELECT r.column1 AS place, r.column2 AS label, r.column3 AS outcome,\n"
        f"    {strength} AS vote,\n    {_sql.total(gaps)} AS distance\n"
        "  FROM (VALUES\n    " + ",\n    ".join(rows) + "\n  ) AS r) AS f"
    )
    if classes:
        name = _sql.case((f"f.label = {k}", _sql.literal(c)) for k, c in enumerate(classes))
        order = "f.vote DESC, CASE WHEN f.vote > 0 THEN f.label ELSE f.distance END, f.place"
        predicted = f"(SELECT {name} FROM {fired}\n  ORDER BY {order} LIMIT 1)"
    else:
        mean = "SUM(f.vote * f.outcome) OVER () / NULLIF(SUM(f.vote) OVER (), 0)"
        order = "f.distance, f.place"
        predicted = f"(SELECT COALESCE({mean}, f.outcome) FROM {fired}\n  ORDER BY {order} LIMIT 1)"
    return _sql.select([("predicted", predicted)], table)


def _as_number(columns: Columns, column: int) -> str:
    """A column's value, or its category's code."""
    x, categories = _sql.column(columns.name(column)), columns.categories[column]
    if categories is None:
        return x
    return _sql.case((_sql.is_among(x, [each]), str(k)) for k, each in enumerate(categories))
