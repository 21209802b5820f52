"""The work of `softcut compare`."""

import csv
import re
from argparse import Namespace
from pathlib import Path

import pandas as pd

from softcut.cli import workflow
from softcut.cli.comparison_config import HEADING, STUDY, ComparisonConfig
from softcut.cli.console import CommandError, aligned, remark, say
from softcut.cli.file_options import read_file
from softcut.cli.outputs import write_files
from softcut.study import paths
from softcut.tabular import (
    ContinuousTarget,
    UserTable,
    counted,
    labelled_rows,
    listed,
    quoted,
    type_columns,
)

_LEADERS = 5
_LAST_LINES = 30
_MANY_CELLS = 100_000


def compare_file(arguments: Namespace) -> None:
    file = Path(arguments.file)
    folder = Path(arguments.output or f"{file.stem}.comparison")
    table = _read(arguments)
    assert table.y is not None
    inputs = [file, *map(workflow.config_file, arguments.configfile)]
    _check_folder(folder, inputs)
    config = ComparisonConfig(arguments, folder)
    remark(*table.notes)
    if config.folds:
        _check_classes(table.y, config.folds)
    if table.X.size > _MANY_CELLS:
        remark("Warning: A table of this size may take hours. A sample or --repeats 1 is quicker.")
    folder.mkdir(parents=True, exist_ok=True)
    write_files({folder / "config.yaml": config.text().encode()}, inputs, force=True)
    _run(folder, arguments.cores)
    say(*_outcome(folder), f"Report: {folder / paths.REPORT}")


def _read(arguments: Namespace) -> UserTable:
    file = Path(arguments.file)
    if file.is_fifo() or file.is_char_device():
        raise CommandError("The table is read more than once, so give a file and not a pipe.")
    if re.search("[\ud800-\udfff]", f"{file.absolute()}{arguments.output}"):
        raise CommandError(f"The path {quoted(file.absolute(), 300)} is not UTF-8. Rename it.")
    raw, options = read_file(arguments, needs_target=True)
    try:
        return labelled_rows(type_columns(raw, options), raw)
    except ContinuousTarget as problem:
        raise CommandError(
            f"{problem.finding} The benchmark is for classification. Choose a column of classes, "
            "or list the target in --nominal if these are classes."
        ) from None


def _check_folder(folder: Path, inputs: list[Path]) -> None:
    """Only a new folder or an earlier comparison is written to."""
    name, config = quoted(folder, 300), folder / "config.yaml"
    if folder.exists() and not folder.is_dir():
        raise CommandError(f"{name} is a file. Name a folder with --output.")
    is_ours = config.is_file() and config.read_bytes().startswith(HEADING.encode())
    if folder.is_dir() and any(folder.iterdir()) and not is_ours:
        raise CommandError(f"The folder {name} holds other files. Name a new one with --output.")
    results = (folder / paths.REPORT).parent.resolve()
    for path in inputs:
        if path.resolve().is_relative_to(results) or path.resolve() == config.resolve():
            raise CommandError(
                f"This run could replace its input {quoted(path, 300)}. Name another folder with "
                "--output."
            )


def _check_classes(y: pd.Series, folds: int) -> None:
    sizes = y.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    small = [f"{quoted(c)} ({counted(n, 'row')})" for c, n in sizes.items() if n < folds]
    finding = f"Too few rows for {folds} folds: {listed(small, quote=False)}."
    if (second := sizes.iloc[1]) < folds:
        fewer = f", or use --folds {second}" if second > 1 else ""
        raise CommandError(
            f"{finding} At least two classes need a row in every fold. Add rows{fewer}."
        )
    if small:
        remark(
            f"Warning: {finding} Some folds cannot test such a class, so the scores say little "
            "about it. Add rows, or merge it with another class."
        )


def _run(folder: Path, cores: int | None) -> None:
    """Show the progress, and keep the rest of Snakemake's output for a failure."""
    lines: list[str] = []

    def read(line: str) -> None:
        lines.append(line.rstrip())
        if re.match(r"\d+ of \d+ steps", line):
            remark(lines[-1])

    remark(f"Running the benchmark in {quoted(folder, 300)}.")
    place = folder.absolute()
    options = [f"--configfile={place / 'config.yaml'}", f"--directory={place}"]
    if workflow.run_snakemake([*options, f"--cores={cores or 'all'}"], read):
        if mistakes := [line for line in lines if line.startswith("Config error")]:
            raise CommandError(mistakes[0])
        remark(*lines[-_LAST_LINES:])
        logs = quoted(folder / "results" / "logs", 300)
        raise CommandError(f"The benchmark stopped. Each job has a log under {logs}.")


def _outcome(folder: Path) -> list[str]:
    ranking, failures = _rows(folder, "ranking"), _rows(folder, "failures")
    keys = "mean_rank", "accuracy", "balanced_accuracy"
    leaders = [
        [row["label"], *(f"{float(row[key]):.1f}" for key in keys)] for row in ranking[:_LEADERS]
    ]
    lines = [
        f"The leading methods of {len(ranking)}, on test rows:",
        *aligned(["method", "mean rank", "accuracy %", "balanced %"], leaders),
        "Small leads may be chance: the report has the tests.",
    ]
    if any("†" in row[0] for row in leaders):
        lines.append("† marks a reconstruction of a paper's method.")
    if not ranking:
        lines = ["No method is ranked."]
    if failures:
        names = listed((row["label"] for row in failures), 5)
        lines.append(f"Did not finish, for reasons that the report gives: {names}.")
    return lines


def _rows(folder: Path, table: str) -> list[dict[str, str]]:
    path = folder / paths.REPORT_TABLE[0].format(study=STUDY, name=table)
    if not path.exists():  # a config may leave the table out
        return []
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file) if row["method"]]  # the rest are notes
