"""The command line of `softcut predict`."""

import argparse
from typing import Any

from softcut.cli.file_options import (
    add_method_options,
    add_output_options,
    add_reading_options,
    add_unit_option,
)

_DESCRIPTION = """\
Fit the winner of a comparison on all the rows that were compared, and predict
the rows of a new file. Columns are matched by name. Each row is written as it
was, followed by `predicted` and the probability of each class, or a range for a
quantity. Rows with a value far outside the training rows are marked."""

_EXAMPLES = """\
examples:
  softcut predict plants.comparison new.csv
  softcut predict plants.comparison new.xlsx --method mdlp+svm --output scored.xlsx"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "predict",
        help="predict new rows with the winner of a comparison",
        usage="%(prog)s FOLDER FILE [options]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
    )
    add_method_options(parser, "the winner")
    parser.add_argument("file", metavar="FILE", help="a CSV, TSV, xlsx, Parquet, ARFF or KEEL file")
    add_output_options(parser, "NAME.predicted.csv in the current folder, for the FILE NAME.csv")
    add_unit_option(add_reading_options(parser, without=("--nominal", "--drop")))


def run(arguments: argparse.Namespace) -> None:
    from softcut.cli.predicting import predict_file

    predict_file(arguments)
