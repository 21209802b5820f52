"""What the report says, whatever its form."""

import csv
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from softcut.study import paths
from softcut.study.claims.finding import VERDICTS
from softcut.study.importing import resolve
from softcut.study.report.captions import read_caption
from softcut.study.report.tables import Table
from softcut.study.results import Results


@dataclass(frozen=True)
class Picture:
    path: Path
    title: str
    notes: list[str]


@dataclass(frozen=True)
class Chapter:
    """One study."""

    name: str
    title: str
    # Its citation, what it is about and our deviations, if it reproduces a paper.
    paper: dict[str, Any] | None
    results: Results
    claims: list[dict[str, str]]
    tables: dict[str, Table]
    pictures: list[Picture]
    advice: list[tuple[str, str]]

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(claim["verdict"] for claim in self.claims)
        return {verdict: found[verdict] for verdict in VERDICTS}

    @property
    def ran(self) -> dict[str, dict[str, Any]]:
        return {name: entry for name, entry in self.results.datasets.items() if entry["available"]}


def read_chapter(name: str, study: dict[str, Any]) -> Chapter:
    results = Results(**study["sources"])

    def call(entry: dict[str, Any]) -> Any:
        return resolve(entry["path"])(results, **entry["params"])

    with Path(paths.CLAIMS).open(encoding="utf-8", newline="") as file:
        claims = [row for row in csv.DictReader(file) if row["study"] == name]
    pictures = []
    for figure in study["figures"]:
        caption = read_caption(name, f"figure_{figure}")
        path = Path(paths.REPORT_FIGURE[0].format(study=name, name=figure))
        pictures += [Picture(path, caption[0], caption[1:])] if caption else []
    tables = {key: call(entry) for key, entry in study["tables"].items()}
    tables = {key: table for key, table in tables.items() if table.on_page}
    advice = call(study["advice"]) if study["advice"] else []
    title = study["title"] or name
    return Chapter(name, title, study["paper"], results, claims, tables, pictures, advice)


def warnings(chapters: list[Chapter], changed: list[str]) -> list[str]:
    """What a reader must know before trusting the rest."""
    found = [f"This run changes the default settings: {', '.join(changed)}."] if changed else []
    for chapter in chapters:
        results = chapter.results
        found += [f"{chapter.title}: {note}" for note in results.settings_notes()]
        if skipped := [
            d for d in results.published.get("datasets", {}) if d not in results.datasets
        ]:
            found.append(f"{chapter.title}: This run leaves out {', '.join(skipped)}.")
        found += results.missing_notes(list(results.datasets))
        if failed := sum(bool(trial.get("failure")) for trial in results.trials):
            runs = f"{failed} of {len(results.trials)} runs of a method on a dataset"
            found.append(f"{chapter.title}: {runs} did not finish, and have no score.")
    return list(dict.fromkeys(found))
