"""The work of `softcut compare`."""

import re
from argparse import Namespace
from pathlib import Path

from softcut.cli import workflow
from softcut.cli.comparison_config import ComparisonConfig
from softcut.cli.comparison_folder import CONFIG, STUDY, check_folder, holding
from softcut.cli.comparison_tables import Source, check_tables, find_sources
from softcut.cli.console import CommandError, aligned, as_flags, remark, say
from softcut.cli.outputs import write_files
from softcut.study import paths
from softcut.tabular import quoted

_LEADERS = 5
_LAST_LINES = 30


def compare_files(arguments: Namespace) -> None:
    sources = find_sources(arguments.files)
    folder = Path(arguments.output or f"{_name(arguments.files, sources)}.comparison")
    inputs = [
        *(source.path for source in sources),
        *map(workflow.config_file, arguments.configfile),
    ]
    for path in [folder, *inputs]:
        if re.search("[\ud800-\udfff]", str(path.absolute())):
            raise CommandError(f"The path {quoted(path.absolute(), 300)} is not UTF-8. Rename it.")
    config = ComparisonConfig(arguments, folder)
    config.set_tables(sources, regression=check_tables(sources, arguments, config.folds))
    check_folder(folder, inputs)
    with holding(folder):
        write_files({folder / CONFIG: config.text().encode()}, inputs, force=True)
        _run(folder, arguments.cores)
        say(*_outcome(folder, config.next_command), f"Report: {folder / paths.REPORT}")


def _name(given: list[str], sources: list[Source]) -> str:
    first = Path(given[0])
    if len(given) == 1 and first.is_dir():
        return first.resolve().name
    if len(sources) > 1:
        return "tables"
    return first.stem if sources[0].title == first.name else sources[0].title


def _run(folder: Path, cores: int | None) -> None:
    """Show the progress, and keep the rest of Snakemake's output for a failure."""
    lines: list[str] = []

    def read(line: str) -> None:
        lines.append(line.rstrip())
        if re.match(r"\d+ of \d+ steps|Still running", line):
            remark(lines[-1])

    remark(f"Running the benchmark in {quoted(folder, 300)}.")
    place = folder.absolute()
    options = [f"--configfile={place / CONFIG}", f"--directory={place}"]
    if workflow.run_snakemake([*options, f"--cores={cores or 'all'}"], read):
        if mistakes := [line for line in lines if line.startswith("Config error")]:
            raise CommandError(mistakes[0])
        remark(*lines[-_LAST_LINES:])
        logs = quoted(folder / "results" / "logs", 300)
        raise CommandError(f"The benchmark stopped. Each job has a log under {logs}.")


def _outcome(folder: Path, command: str) -> list[str]:
    """The page's own answer, and the head of its ranking."""
    from softcut.study.benchmark.answer import answer
    from softcut.study.benchmark.standings import BASELINE, Standings
    from softcut.study.report.advice import pieces
    from softcut.study.results import Results

    files = paths.results_of(STUDY)
    standings = Standings(Results(str(folder / files["scores"]), str(folder / files["summary"])))
    lines = []
    for label, text in answer(standings, command):
        marked = "".join(f"`{part}`" if is_code else part for part, is_code in pieces(text))
        lines.append(f"{label}: {text.strip() if text[-1] == chr(10) else as_flags(marked)}")
    table, labels = standings.figures, standings.labels
    leaders = [
        [table["place"][m], labels[m], m, standings.scale.text(table["score"][m], "")]
        for at, m in enumerate(table.index)
        if at < _LEADERS or m == BASELINE
    ]
    if leaders:
        lines += ["", *aligned(["#", "Method", "ID", standings.scale.header], leaders)]
    if any("†" in line for line in lines):
        lines.append("† marks a reconstruction of a paper's method.")
    first_with: dict[str, str] = {}
    for (_, method), why in standings.failures.items():
        first_with.setdefault(why, f"{labels[method]}: {why}")
    return [*lines, "", *list(first_with.values())[:_LEADERS]]
