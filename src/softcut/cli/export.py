"""The command line of `softcut export`."""

import argparse
from typing import Any

from softcut.cli.file_options import add_method_options

_DESCRIPTION = """\
Fit rules or a scorecard of a comparison on all the rows that were compared,
and write them as SQL, JSON or text. The model decides as `softcut predict` does."""

_EXAMPLES = """\
examples:
  softcut export loans.comparison --output card.sql --table loans --keep id --dialect postgres
  softcut export loans.comparison --method scorecard --output card.json"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "export",
        help="write a compared rule model or scorecard as SQL, JSON or text",
        usage="%(prog)s FOLDER [options]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
    )
    add_method_options(parser, "the best readable one")
    kinds = "a .sql, .json or .txt file (default: model.sql)"
    parser.add_argument("--output", metavar="FILE", default="model.sql", help=kinds)
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    add = parser.add_argument_group("for SQL").add_argument
    add(
        "--table", metavar="NAME", help="as NAME or SCHEMA.NAME (default: the compared file's name)"
    )
    add("--keep", metavar="COLUMNS", action="append", help="carry only these, such as the key")
    add("--dialect", metavar="NAME", help="sqlite (the default), postgres, duckdb, mysql, ...")
    add("--points", action="store_true", help="add a scorecard's points for each column")
    add("--mark-far", action="store_true", help="name a column whose value is far from training")


def run(arguments: argparse.Namespace) -> None:
    from softcut.cli.exporting import export_model

    export_model(arguments)
