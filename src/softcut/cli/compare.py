"""The command line of `softcut compare`."""

import argparse
from collections.abc import Callable
from typing import Any

from softcut.cli.file_options import add_file_options

_DESCRIPTION = """\
Run the benchmark on your table: discretizers, selectors and classifiers, all on
the same folds. Print the leading methods, and write a report. A few hundred rows
take about two minutes on 2 cores, and a second run does only what is new."""

_EXAMPLES = """\
examples:
  softcut compare plants.csv --target species
  softcut compare plants.csv --target species --drop town --folds 3 --repeats 1
  softcut compare plants.csv --target species --configfile mine.yaml"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "compare",
        help="find out which method classifies your table best",
        usage="%(prog)s FILE --target COLUMN [options]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_file_options(parser)
    parser.add_argument(
        "--output",
        metavar="FOLDER",
        help="where to work; the report is results/report.html in it (default: NAME.comparison "
        "in the current folder, for the FILE NAME.csv)",
    )
    parser.add_argument(
        "--configfile",
        metavar="YAML",
        action="append",
        default=[],
        help="settings to lay over the benchmark's, such as a method of your own; may be repeated",
    )
    for flag, least, meaning in [
        ("--folds", 2, "folds of the cross-validation (default: 5)"),
        ("--repeats", 1, "how often it is repeated (default: 3)"),
        ("--seed", 0, "seeds the folds and the methods (default: 0)"),
        ("--cores", 1, "jobs at a time (default: one for each core)"),
    ]:
        parser.add_argument(flag, metavar="N", type=_at_least(least), help=meaning)


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"give a whole number from {least}, not {text!r}")
        return int(text)

    return number


def run(arguments: argparse.Namespace) -> None:
    from softcut.cli.comparing import compare_file

    compare_file(arguments)
