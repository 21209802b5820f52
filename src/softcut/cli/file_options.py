"""The options that commands share: how to read a table, and where to write one."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

from softcut.tabular import Options


def at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"give a whole number from {least}, not {text!r}")
        return int(text)

    return number


def add_file_options(parser: argparse.ArgumentParser, *, several: bool = False) -> None:
    kinds = "a CSV, TSV, xlsx, Parquet, ARFF or KEEL file"
    if several:
        parser.add_argument("files", metavar="FILE", nargs="+", help=f"{kinds}, or a folder")
    else:
        parser.add_argument("file", metavar="FILE", help=kinds)
    parser.add_argument(
        "--target", metavar="COLUMN", help="the column to predict (default: a KEEL file's output)"
    )
    add_reading_options(parser)


def add_reading_options(parser: argparse.ArgumentParser, without: Sequence[str] = ()) -> Any:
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
        ("--skip", "LINES", "lines or sheet rows that are not data, such as 2,3 or 40-45"),
        ("--keep", "LINES", "lines or sheet rows that are data, even if they look like totals"),
    ]:
        if flag not in without:
            group.add_argument(flag, metavar=metavar, action="append", default=[], help=meaning)
    for flag, metavar, meaning in [
        ("--separator", "MARK", "one character, or comma, semicolon, tab or space"),
        ("--quote", "MARK", "what encloses a cell: double (the default), single or none"),
        ("--header", "LINE", "the line or sheet row with the column names, or none"),
        ("--decimal", "MARK", "point or comma"),
        ("--encoding", "NAME", "such as cp1252 (default: UTF-8, or as a byte-order mark says)"),
        ("--sheet", "NAME", "a sheet's name, or its number from 1 (default: one with the target)"),
    ]:
        group.add_argument(flag, metavar=metavar, help=meaning)
    return group


def add_output_options(parser: argparse.ArgumentParser, default: str) -> None:
    kinds = "a .csv, .tsv, .xlsx or .parquet file, or - for standard output"
    parser.add_argument("--output", metavar="PATH", help=f"{kinds} (default: {default})")
    parser.add_argument("--force", action="store_true", help="replace output files that exist")


def add_method_options(parser: argparse.ArgumentParser, default: str) -> None:
    """For a command that fits a method of a finished comparison."""
    parser.add_argument("folder", metavar="FOLDER", help="where `softcut compare` worked")
    parser.add_argument("--method", metavar="ID", help=f"one of the ranking (default: {default})")
    parser.add_argument(
        "--dataset", metavar="NAME", help="the table to learn from, if several were compared"
    )
    parser.add_argument(
        "--level",
        type=float,
        choices=(0.5, 0.8, 0.9, 0.95, 0.99),
        default=0.9,
        help="for a quantity, the share of new rows that their range holds (default: 0.9)",
    )


def add_unit_option(parser: Any) -> None:
    parser.add_argument(
        "--same-unit",
        metavar="COLUMNS",
        action="append",
        default=[],
        help="these are in the unit that was learned from, although it is written otherwise",
    )


def add_dependence_options(parser: argparse.ArgumentParser) -> None:
    """For a command that tests on some of the rows."""
    group = parser.add_argument_group(
        "rows that depend on each other",
        "Identifiers that repeat, copies of rows and dates in order are found unasked.",
    )
    group.add_argument(
        "--group",
        metavar="COLUMN",
        help="keep rows with the same value together, such as a patient's visits; or none",
    )
    group.add_argument(
        "--time",
        metavar="COLUMN",
        help="the dates or numbers that order a series; or rows, for the file's order; or none",
    )


def file_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `Options`."""
    return {key.name: getattr(arguments, key.name, key.default) for key in fields(Options)}


def saving_flags(arguments: argparse.Namespace) -> list[str]:
    """The options that the next file from the same source will need too."""
    # With =, a value that starts with a dash is not taken for an option.
    names = "separator", "quote", "header", "decimal", "encoding"
    return [f"--{name}={value}" for name in names if (value := getattr(arguments, name))]
