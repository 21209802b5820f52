"""Loads a partition file, and matches its columns to those of a new table."""

from softcut.cli.console import CommandError
from softcut.cli.matching import matching_names
from softcut.partition import Partition
from softcut.tabular import ColumnFinder, Options, RawTable, quoted, read_bytes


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


def matching_columns(partition: Partition, raw: RawTable, options: Options) -> list[str]:
    """The table's name for each column of the partition."""
    if partition.columns.names is not None:
        return matching_names(partition.columns.names, raw, "the partition")
    finder = ColumnFinder(raw)
    others = {
        *finder.find_all(options.drop, "drop"),
        finder.get(options.target or raw.target or ""),
    }
    names = [column.name for column in raw.columns if column.name not in others]
    if len(names) != len(partition.columns):
        raise CommandError(
            f"The partition has {len(partition.columns)} unnamed columns, which match by position, "
            f"but the file has {len(names)}. Name the extra ones with --target and --drop."
        )
    return names
