"""The options that say how to read a table, which all commands share."""

import argparse
from typing import Any

from softcut.cli.console import CommandError
from softcut.tabular.errors import listed


def add_file_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a CSV, TSV, xlsx, Parquet, ARFF or KEEL file")
    parser.add_argument("--target", metavar="COLUMN", help="the column to predict")
    group = parser.add_argument_group(
        "reading the file",
        "Seldom needed: the notes on standard error say how the file was read.\n"
        "For several COLUMNS, put commas between them or repeat the option.",
    )
    for flag, metavar, meaning in [
        ("--nominal", "COLUMNS", "read these as categories, exactly as spelt"),
        ("--numeric", "COLUMNS", "read these as numbers, even if they look like IDs or dates"),
        ("--drop", "COLUMNS", "do not learn from these"),
        ("--missing", "VALUE", "one more value that means missing, such as -999; may be repeated"),
    ]:
        group.add_argument(flag, metavar=metavar, action="append", default=[], help=meaning)
    for flag, metavar, meaning in [
        ("--separator", "MARK", "one character, or comma, semicolon, tab or space"),
        ("--decimal", "MARK", "point or comma"),
        ("--encoding", "NAME", "such as cp1252 (default: UTF-8, or as a byte-order mark says)"),
        ("--sheet", "NAME", "a sheet's name, or its number from 1 (default: one with the target)"),
    ]:
        group.add_argument(flag, metavar=metavar, help=meaning)


def file_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `read_dataset(arguments.file, ...)`."""
    return format_options(arguments) | typing_options(arguments)


def required_target(arguments: argparse.Namespace) -> str:
    """The --target, or else an error that lists the file's columns."""
    from softcut.tabular.formats import read_cells

    if arguments.target is not None:
        return str(arguments.target)
    raw = read_cells(arguments.file, **format_options(arguments))
    raise CommandError(
        "Name the column to predict with --target. The columns are "
        f"{listed((column.name for column in raw.columns), 30)}."
    )


def format_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `read_cells`."""
    return {name: getattr(arguments, name) for name in ("separator", "encoding", "sheet")}


def typing_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `type_columns`."""
    names = ("target", "nominal", "numeric", "drop", "missing", "decimal")
    return {name: getattr(arguments, name) for name in names}
