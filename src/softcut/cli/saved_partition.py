"""Loads a partition file, and matches its columns to those of a new table."""

import argparse
from collections.abc import Sequence

from softcut.cli.console import CommandError
from softcut.partition import Partition
from softcut.tabular import ColumnFinder, RawTable, UserTable, listed, quoted, read_bytes, unit_key


def load_partition(path: str) -> Partition:
    content = read_bytes(path)
    try:
        partition = Partition.from_json(content)
        for categories in partition.columns.categories:
            if not all(isinstance(value, str | int | float) for value in categories or ()):
                raise ValueError("Each category must be a text or a number.")
        if (names := partition.columns.names) and len(set(names)) < len(names):
            raise ValueError("It names a column twice.")
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise CommandError(
            f"Cannot use {quoted(path, 300)}. {error} Give --partition a file that softcut wrote."
        ) from None
    return partition


def matching_columns(
    partition: Partition, raw: RawTable, arguments: argparse.Namespace
) -> list[str]:
    """The table's name for each column of the partition."""
    finder, names = ColumnFinder(raw), partition.columns.names
    if names is None:
        return _by_position(len(partition.columns), raw, finder, arguments)
    found = [finder.get(name) for name in names]
    if absent := [name for name, match in zip(names, found, strict=True) if match is None]:
        advice = "" if raw.has_header else finder.advice(absent[0])
        spare = sorted({column.name for column in raw.columns}.difference(found))
        raise CommandError(
            f"The partition needs {listed(absent)}, which the file lacks. "
            + (advice or "Add or rename the columns.")
            + (f" The file's other columns are {listed(spare)}." if spare and not advice else "")
        )
    if len(set(found)) < len(found):
        raise CommandError(
            "Two columns of the partition match the same one of the file. Name the file's "
            f"columns exactly {listed(names)}."
        )
    return list(map(str, found))


def check_units(
    partition: Partition, table: UserTable, raw: RawTable, arguments: argparse.Namespace
) -> None:
    """Cuts in kilograms mean nothing for pounds."""
    vouched = ColumnFinder(raw).find_all(arguments.same_unit, "same-unit")
    for name, learned in zip(table.X, partition.units or (), strict=False):
        unit = table.units.get(name, learned)
        # Nothing and zero are the same in any unit.
        rows = (table.X[name].notna() & (table.X[name] != 0 if not unit else True)).to_numpy()
        if unit_key(unit) != unit_key(learned) and name not in vouched and rows.any():
            here, there = (f"in {quoted(u)}" if u else "without a unit" for u in (unit, learned))
            raise CommandError(
                f"Column {quoted(name)} has numbers {here} from {raw.place(int(rows.argmax()))}, "
                f"but the partition was learned on numbers {there}. Convert them, or list the "
                "column in --same-unit if the unit is the same."
            )


def relabelled(partition: Partition, names: list[str], units: Sequence[str] | None) -> Partition:
    groups = [partition.groups(column) for column in range(len(names))]
    sets = [partition.sets(j) if known is None else None for j, known in enumerate(groups)]
    bins, woe = partition.missing_bins, partition.woe
    return Partition(sets, names=names, categories=groups, units=units, missing_bins=bins, woe=woe)


def _by_position(
    count: int, raw: RawTable, finder: ColumnFinder, arguments: argparse.Namespace
) -> list[str]:
    others = finder.find_all(arguments.drop, "drop") | {
        finder.get(arguments.target or raw.target or "")
    }
    names = [column.name for column in raw.columns if column.name not in others]
    if len(names) != count:
        raise CommandError(
            f"The partition has {count} columns without names, so they are matched by position, "
            f"but the file has {len(names)}. Name the extra ones with --target and --drop."
        )
    return names
