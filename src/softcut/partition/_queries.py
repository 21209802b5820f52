"""The outputs of `transform` as SQL."""

from softcut._sql import Query, case, memberships, number, total
from softcut.partition._counts import are_intervals
from softcut.partition._layout import Layout, bin_names, woe_by_column

_ZERO, _ONE = number(0), number(1)


def sql_outputs(partition: Layout, encoding: str, sql: Query) -> list[str]:
    """An expression for each column of the output."""
    outputs, is_crisp, cuts = [], are_intervals(partition), partition.cuts
    if encoding == "woe":
        weights = woe_by_column(partition, range(len(cuts)))
    for column in range(len(partition.columns)):
        cell, x, groups = sql.cell(column), sql.amount(column), partition.groups(column)
        # The conditions that a value is in each bin.
        if groups is None:
            sets = _between(x, list(map(number, cuts[column])))
            degrees = memberships(x, partition.sets(column))
        else:
            sets = [sql.has_category(column, group) for group in groups]
            degrees = [case([(test, _ONE)], _ZERO) for test in sets]
        special = [sql.is_among(cell, [code]) for code in partition.columns.special_codes(column)]
        others = special + [sql.is_missing(column)] * (column in partition.missing_bins)
        if encoding == "woe":
            woe = weights[column]
            tests, values = [sql.is_missing(column), *special], [*woe.missing, *woe.special]
            if is_crisp or groups is not None:
                tests, values, rest = tests + sets, [*values, *woe.sets], _ZERO
            else:
                terms = [f"{number(w)} * {d}" for w, d in zip(woe.sets, degrees, strict=True)]
                rest = f"COALESCE({total(terms)} / NULLIF({total(degrees)}, 0), {_ZERO})"
            outputs.append(sql.as_float(case(zip(tests, map(number, values), strict=True), rest)))
        elif encoding == "memberships":
            outputs += map(sql.as_float, degrees + [case([(test, _ONE)], _ZERO) for test in others])
        elif encoding == "onehot":
            outputs += [case([(test, "1")], "0") for test in sets + others]
        else:
            tests = sets + others
            results = range(len(tests)) if encoding == "ordinal" else bin_names(partition, column)
            outputs.append(case(zip(tests, map(sql.literal, results), strict=True)))
    return outputs


def _between(x: str, cuts: list[str]) -> list[str]:
    if not cuts:
        return [f"{x} IS NOT NULL"]
    inner = [f"{x} > {cuts[k]} AND {x} <= {cuts[k + 1]}" for k in range(len(cuts) - 1)]
    return [f"{x} <= {cuts[0]}", *inner, f"{x} > {cuts[-1]}"]
