"""What a run prints: its progress, and then its outcome."""

import csv
import logging
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from softcut.study import paths
from softcut.study.claims.finding import VERDICTS


def show_only_progress(logger: logging.Logger) -> None:
    """Snakemake's log file still gets everything. Its `--quiet` would hide errors and dry runs."""

    def is_news(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING:
            record.shellcmd = None  # pages of settings
            return "CalledProcessError" not in str(record.msg)  # and the same again
        is_stopping = str(record.msg).startswith(("Terminating", "Will exit"))
        return is_stopping or getattr(record, "event", None) == "progress"

    for handler in logger.handlers:
        if getattr(handler, "stream", None) in (sys.stdout, sys.stderr):
            handler.addFilter(is_news)


def outcome(studies: Iterable[str]) -> list[str]:
    """The count of verdicts and the report's path, unless the run did not get that far."""
    report, scores = Path(paths.REPORT), [Path(paths.results_of(s)["scores"]) for s in studies]
    made = [report, Path(paths.CLAIMS), *scores]
    if not all(path.exists() and path.stat().st_mtime <= report.stat().st_mtime for path in made):
        return [f"Results: {report.parent.absolute()}. Run with no target to get the report."]
    with Path(paths.CLAIMS).open(encoding="utf-8", newline="") as file:
        found = Counter(row["verdict"] for row in csv.DictReader(file))
    counts = ", ".join(f"{found[verdict]} {verdict}" for verdict in VERDICTS)
    verdicts = [f"Verdicts on {found.total()} claims: {counts}."] if found else []
    return [*verdicts, f"Report: {report.absolute()}"]
