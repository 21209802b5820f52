"""The command line of `softcut compare`."""

import argparse
from typing import Any

from softcut.cli.file_options import add_dependence_options, add_file_options, at_least
from softcut.evaluation.importing import quick_imports

_DESCRIPTION = """\
Rank discretizers, selectors and models on your table, all on the same splits and
beside a baseline that ignores the columns. Print the winner, and write a report.
A few hundred rows take some seconds, and a second run does only what is new.
FILE may be several files, a folder, or one of KEEL's fold files."""

_EXAMPLES = """\
examples:
  softcut compare plants.csv --target species
  softcut compare visits.csv --target relapse --group patient --metric roc_auc
  softcut compare sales.xlsx --target revenue --time week
  softcut compare keel/ --methods svm,mdlp+svm,caim+svm --control caim"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "compare",
        help="find out which method predicts a column of your table best",
        usage="%(prog)s FILE... --target COLUMN [options]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
    )
    add_file_options(parser, several=True)
    add_dependence_options(parser)
    parser.add_argument(
        "--regression",
        action="store_true",
        help="the target is a quantity, even if it has few values",
    )
    parser.add_argument(
        "--metric",
        metavar="NAME",
        help="what to rank by: balanced_accuracy (the default), accuracy, roc_auc, log_loss or "
        "kappa; for a quantity rmse (the default) or r2; or any scikit-learn scorer",
    )
    parser.add_argument(
        "--methods",
        metavar="ID,ID",
        action="append",
        help="what to rank, such as svm,mdlp+svm, or all (default: 19 quick methods)",
    )
    parser.add_argument(
        "--control",
        metavar="ID",
        help="a method, partitioner or selector to test against its rivals",
    )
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
        ("--cores", 1, "fits at a time (default: one for each core)"),
        ("--time-limit", 1, "give up a step of a method after N seconds on one table"),
    ]:
        parser.add_argument(flag, metavar="N", type=at_least(least), help=meaning)


def run(arguments: argparse.Namespace) -> None:
    with quick_imports():
        from softcut.cli.comparing import compare_files
    compare_files(arguments)
