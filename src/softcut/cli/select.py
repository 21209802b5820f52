"""`softcut select`."""

import argparse
from typing import TYPE_CHECKING, Any

import softcut
from softcut.cli import estimators
from softcut.cli.console import CommandError, aligned, remark, say
from softcut.cli.file_options import add_dependence_options, add_file_options, read_file
from softcut.cli.outputs import STANDARD_OUTPUT, check_outputs, print_table, table_path, write_files
from softcut.tabular import counted, listed, quoted

if TYPE_CHECKING:
    from softcut.tabular import TableToSplit

_DESCRIPTION = """\
Choose the columns that tell the target, by fuzzy-rough selection. Print them in
the order of choice, and the score at each level of the search. Each round of
the search scores a set of its own."""

_EXAMPLES = """\
examples:
  softcut select plants.csv --target species
  softcut select plants.csv --target species --max-features 3
  softcut select visits.csv --target relapse --group patient
  softcut select houses.xlsx --target price --regression --output chosen.csv
  softcut select plants.csv --target species --param partitioner=mdlp"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "select",
        help="choose the columns that decide the target",
        usage="%(prog)s FILE --target COLUMN [options]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_file_options(parser)
    add_dependence_options(parser)
    parser.add_argument(
        "--regression", action="store_true", help="the target is a number, not a class"
    )
    parser.add_argument(
        "--max-features", metavar="N", type=int, help="keep at most N columns, the first chosen"
    )
    estimators.add_estimator_options(parser, "algorithm=bhatt")
    parser.add_argument(
        "--output",
        metavar="PATH",
        help="also write the table without the rejected columns: a .csv, .tsv, .xlsx or .parquet "
        "file, or - for standard output",
    )
    parser.add_argument("--force", action="store_true", help="replace the output if it exists")


def run(arguments: argparse.Namespace) -> None:
    from softcut.cli.tables import replaced_columns
    from softcut.tabular import table_bytes, type_to_split

    output = arguments.output
    if arguments.max_features is not None and arguments.max_features < 1:
        raise CommandError(f"--max-features must be 1 or more, got {arguments.max_features}.")
    path = None if output in (None, STANDARD_OUTPUT) else table_path(output)
    check_outputs([path] if path else [], [arguments.file], arguments.force)
    raw, options = read_file(arguments, needs_target=True)
    training = type_to_split(raw, options)
    table = training.all_rows
    remark(*training.notes, *(f"Warning: {warning}" for warning in training.warnings))
    task = "regression" if arguments.regression else "classification"
    selector = softcut.FuzzyRoughSelector(task=task, max_features=arguments.max_features)
    estimators.configure(selector, arguments)
    _check_can_keep_apart(selector, training)
    estimators.fit(selector, training.X, training.y, training.groups, training.times)
    chosen = table.X.columns[selector.selected_].tolist()
    report = remark if output == STANDARD_OUTPUT else say
    lines = _result(chosen, table.X.shape[1], selector)
    if output is not None:
        kept = {name: [table.X[name]] if name in chosen else [] for name in table.X}
        if arguments.regression and table.y is not None:
            kept[table.y.name] = [table.y]
        notes: list[str] = []
        columns = replaced_columns(raw, kept, notes)
        remark(*notes)
    if path:
        content = table_bytes(columns, path.suffix.lower())
        write_files({path: content}, [arguments.file], arguments.force)
        lines.append(f"Wrote {counted(len(columns), 'column')} to {quoted(path, 300)}.")
    report(*lines)
    if output == STANDARD_OUTPUT:
        print_table(columns)


def _check_can_keep_apart(selector: Any, table: "TableToSplit") -> None:
    from sklearn.utils import get_tags

    if table.times is not None:
        flag = "--time"
    elif table.groups is not None and table.group_columns:
        flag = "--group"
    else:
        return
    if selector.algorithm != "averaged":
        cause = f"algorithm={selector.algorithm} scores the rows that it has learned from"
    elif selector.partitioner and get_tags(selector.partitioner).target_tags.required:
        cause = "This partitioner learns from the target of all rows"
    else:
        return
    raise CommandError(
        f"{cause}, so among rows that depend on each other it takes noise for signal. Remove that "
        f"--param, or add {flag} none to run it all the same."
    )


def _result(chosen: list[str], n_columns: int, selector: Any) -> list[str]:
    # Without the seconds, the same file always prints the same text.
    trace = selector.trace_.drop(columns="seconds", errors="ignore").reset_index()
    rows = [map(_shown, row) for row in trace.itertuples(index=False)]
    return [
        f"Chose {len(chosen):,} of {counted(n_columns, 'column')}{':' if chosen else '.'}",
        *(f"  {name}" for name in chosen),
        "",
        *aligned(list(trace.columns), map(list, rows)),
        "",
        selector.stop_reason_,
    ]


def _shown(value: object) -> str:
    if isinstance(value, list):
        return listed(value, 3) or "-"
    if value is None or value != value:
        return "-"
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4f}"
    return str(value)
