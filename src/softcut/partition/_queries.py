"""The outputs of `transform` as SQL. `x` is the expression for a column's value."""

from collections.abc import Sequence

from softcut import _sql
from softcut.partition._counts import are_intervals
from softcut.partition._encodings import learned_woe
from softcut.partition._layout import Layout, bin_names

_ZERO = _sql.number(0)


def sql_memberships(partition: Layout, column: int, x: str) -> list[str]:
    """The degree of `x` in each set of a column, which is 0 if `x` is NULL."""
    if partition.columns.categories[column] is None:
        return _sql.memberships(x, partition.sets(column))
    return [_sql.case([(test, _sql.number(1))], _ZERO) for test in _tests(partition, column, x)]


def sql_outputs(partition: Layout, encoding: str, names: Sequence[str]) -> list[str]:
    """An expression for each column of the output."""
    outputs, is_crisp = [], are_intervals(partition)
    for column, x in enumerate(map(_sql.column, names)):
        missing = [f"{x} IS NULL"] * (column in partition.missing_bins)
        tests = _tests(partition, column, x) + missing
        if encoding == "woe":
            outputs.append(_woe(partition, column, x, is_crisp))
        elif encoding == "memberships":
            outputs += sql_memberships(partition, column, x)
            outputs += [_sql.case([(test, _sql.number(1))], _ZERO) for test in missing]
        elif encoding == "onehot":
            outputs += [_sql.case([(test, "1")], "0") for test in tests]
        else:
            results = range(len(tests)) if encoding == "ordinal" else bin_names(partition, column)
            outputs.append(_sql.case(zip(tests, map(_sql.literal, results), strict=True)))
    return outputs


def _tests(partition: Layout, column: int, x: str) -> list[str]:
    """For each set, the condition that it is the strongest."""
    if (groups := partition.groups(column)) is not None:
        return [_sql.is_among(x, group) for group in groups]
    cuts = list(map(_sql.number, partition.select([column]).cuts[0]))
    if not cuts:
        return [f"{x} IS NOT NULL"]
    inner = [f"{x} > {cuts[k]} AND {x} <= {cuts[k + 1]}" for k in range(len(cuts) - 1)]
    return [f"{x} <= {cuts[0]}", *inner, f"{x} > {cuts[-1]}"]


def _woe(partition: Layout, column: int, x: str, is_crisp: bool) -> str:
    woe = learned_woe(partition).select([column], partition.offsets)
    missing, values = (f"{x} IS NULL", _sql.number(woe.missing[0])), map(_sql.number, woe.sets)
    if is_crisp or partition.columns.categories[column] is not None:
        return _sql.case([missing, *zip(_tests(partition, column, x), values, strict=True)], _ZERO)
    degrees = sql_memberships(partition, column, x)
    weighted = _sql.total([f"{value} * {d}" for value, d in zip(values, degrees, strict=True)])
    return _sql.case([missing], f"COALESCE({weighted} / NULLIF({_sql.total(degrees)}, 0), {_ZERO})")
