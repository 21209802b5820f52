"""The command line of `softcut discretize`."""

import argparse
from typing import Any

from softcut.cli.estimators import METHODS, add_estimator_options
from softcut.cli.file_options import add_file_options, add_output_options, add_unit_option

_DESCRIPTION = """\
Cut each numeric column into intervals or fuzzy sets. Write the transformed
table, and the partition as JSON. The rows keep their order, and the target and
the columns that are not learned from, such as IDs, are copied unchanged."""

_EXAMPLES = """\
examples:
  softcut discretize plants.csv --target species
  softcut discretize plants.csv --target species --encode labels --output bins.xlsx
  softcut discretize plants.csv --target species --method fcm --param n_sets=4
  softcut discretize loans.csv --target bad --method optimal --param max_bins=5 --encode woe
  softcut discretize new.csv --partition plants.partition.json"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "discretize",
        help="cut numeric columns into intervals or fuzzy sets",
        usage="%(prog)s FILE (--target COLUMN | --partition JSON) [options]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
    )
    add_file_options(parser)
    parser.add_argument(
        "--method",
        metavar="NAME",
        help=f"one of {', '.join(sorted(METHODS))} (default: mdlp); equalfrequency, "
        "equalwidth, fcm and kmeans need no target",
    )
    parser.add_argument(
        "--regression", action="store_true", help="for --method optimal: the target is a number"
    )
    add_estimator_options(parser, "n_sets=4 for fcm")
    parser.add_argument(
        "--partition", metavar="JSON", help="apply this saved partition, and learn nothing"
    )
    add_unit_option(parser)
    parser.add_argument(
        "--encode",
        metavar="FORM",
        type=str.lower,
        choices=("auto", "ordinal", "labels", "onehot", "memberships", "woe"),
        default="auto",
        help="ordinal (0, 1, ...), labels (ranges as text), onehot or memberships (a column for "
        "each set), or woe (weight of evidence, for two classes); the default, auto, is ordinal "
        "for intervals and memberships for fuzzy sets",
    )
    add_output_options(parser, "NAME.discretized.csv in the current folder, for the FILE NAME.csv")
    parser.add_argument(
        "--save-partition",
        metavar="JSON",
        help="where to save the partition (default: NAME.partition.json, named after --output "
        "or else FILE; not saved with --output -)",
    )


def run(arguments: argparse.Namespace) -> None:
    from softcut.cli.discretizing import discretize_file

    discretize_file(arguments)
