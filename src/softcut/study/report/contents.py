"""What the report says, whatever its form."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from softcut.study import paths
from softcut.study.claims.finding import VERDICTS
from softcut.study.importing import resolve
from softcut.study.report.captions import read_caption
from softcut.study.report.tables import Column, Table
from softcut.study.results import Results, Row

# These follow a paper's claims, and the tables of its rules close its chapter.
_OF_READINGS = "figures/readings", "tables/choices", "tables/controls"
_OPENINGS = "It held", "It did not hold", "We cannot tell", "We could not test"


@dataclass(frozen=True)
class Picture:
    path: Path
    title: str
    notes: list[str]


@dataclass(frozen=True)
class Exhibit:
    """A table or a figure, with its place on the page."""

    # Such as tables/ranking.
    key: str
    label: str
    anchor: str
    section: str
    content: Table | Picture


@dataclass(frozen=True)
class Chapter:
    """One study."""

    name: str
    title: str
    # The text of its file in data/claims/, if it reproduces a paper.
    paper: Row | None
    results: Results
    # The entries of verdicts.json, each with a label and an anchor.
    claims: list[Row]
    exhibits: list[Exhibit]
    advice: list[tuple[str, str | Table]]

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(claim["verdict"] for claim in self.claims)
        return {verdict: found[verdict] for verdict in VERDICTS if found[verdict]}

    @property
    def ran(self) -> dict[str, Row]:
        return {name: entry for name, entry in self.results.datasets.items() if entry["available"]}

    @property
    def sentences(self) -> list[tuple[str, list[tuple[str, Row, str]]]]:
        """For each verdict its opening words, and each claim with the words before and after it."""
        found = []
        for verdict, opening in zip(VERDICTS, _OPENINGS, strict=True):
            claims = [claim for claim in self.claims if claim["verdict"] == verdict]
            claims.sort(key=lambda claim: not claim["headline"])
            word = "that" if opening.startswith("It") else "whether"
            last = "and" if opening == _OPENINGS[0] else "nor"
            joins = ["", *[";"] * (len(claims) - 2), f"; {last}"]
            clauses = [
                (f"{j} {word} ", c, _proviso(c)) for j, c in zip(joins, claims, strict=False)
            ]
            found += [(opening, clauses)] if claims else []
        return found

    def cited(self, keys: list[str]) -> list[Exhibit]:
        return [each for key in keys for each in self.exhibits if each.key == key]

    def citing(self, exhibit: Exhibit) -> list[Row]:
        return [claim for claim in self.claims if exhibit.key in claim["evidence"]]

    def under(self, section: str) -> list[Exhibit]:
        return [each for each in self.exhibits if each.section == section]


def read_chapters(studies: dict[str, Row]) -> list[Chapter]:
    """Numbers such as A.1 cannot be taken for a paper's own. A lone comparison needs no letter."""
    has_letters = len(studies) > 1 or any(study["paper"] for study in studies.values())
    letters = (ascii_uppercase[at % 26] * (at // 26 + 1) + "." for at in range(len(studies)))
    return [
        _read_chapter(name, study, letter if has_letters else "")
        for (name, study), letter in zip(studies.items(), letters, strict=True)
    ]


def _read_chapter(name: str, study: Row, letter: str) -> Chapter:
    results, paper = Results(**study["sources"]), study["paper"]

    def call(entry: Row) -> Any:
        return resolve(entry["path"])(results, **entry["params"])

    claims = [
        claim | {"label": f"{letter}{number}", "anchor": f"{name}-claim-{claim['id']}"}
        for number, claim in enumerate(results.verdicts, 1)
    ]
    drawn = {f"tables/{key}": call(entry) for key, entry in study["tables"].items()}
    for key in study["figures"]:
        if caption := read_caption(name, f"figure_{key}"):
            path = Path(paths.REPORT_FIGURE[0].format(study=name, name=key))
            drawn[f"figures/{key}"] = Picture(path, caption[0], caption[1:])
    sections = {
        "readings": {key: drawn.pop(key) for key in _OF_READINGS if paper and key in drawn},
        "results": drawn,
        "rules": _rule_tables(claims, paper["rule_changes"]) if paper else {},
    }
    exhibits, numbers = [], Counter[str]()
    for section, contents in sections.items():
        for key, content in contents.items():
            if isinstance(content, Picture) or (content.rows and content.on_page):
                numbers[kind := "Figure" if isinstance(content, Picture) else "Table"] += 1
                label, anchor = f"{kind} {letter}{numbers[kind]}", f"{name}-{key.replace('/', '-')}"
                exhibits.append(Exhibit(key, label, anchor, section, content))
    advice = call(study["advice"]) if study["advice"] else []
    return Chapter(name, study["title"] or name, paper, results, claims, exhibits, advice)


def _proviso(claim: Row) -> str:
    if claim["deciding_choice"]:
        return f" (it depends on the choice “{claim['deciding_choice']}”)"
    is_hollow = claim["baseline"] and claim["verdict"] == VERDICTS[0]
    return " (but a baseline with no model does as much)" if is_hollow else ""


def _rule_tables(claims: list[Row], changes: list[Row]) -> dict[str, Table]:
    named = {claim["id"]: f"{claim['label']}: {claim['phrase']}" for claim in claims}
    rules = Table(
        "The rule that decides each claim",
        _texts(name="Claim", rule="Rule", verdict="Verdict", earlier_verdict="In version 0.1.0"),
        [claim | {"name": named[claim["id"]]} for claim in claims],
        [
            "Version 0.1.0 judged one reading, by other rules. Today's rules were written after "
            "its results had been seen. A claim with no rule cannot be tested by any run."
        ],
    )
    changed = Table(
        "Rules that changed after results were seen",
        _texts(name="Claim", change="Change", before="Verdict before", after="Verdict after"),
        [change | {"name": named[change["claim"]]} for change in changes],
    )
    return {"rules/all": rules, "rules/changed": changed}


def _texts(**headers: str) -> list[Column]:
    return [Column(key, header) for key, header in headers.items()]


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
        # A study's advice opens with these.
        for entry in [] if chapter.advice else chapter.ran.values():
            found += [f"{entry['title']}: {warning}" for warning in entry.get("warnings", [])]
        found += results.missing_notes(list(results.datasets))
        if failed := sum(bool(trial.get("failure")) for trial in results.trials):
            runs = f"{failed} of {len(results.trials)} runs of a method on a dataset"
            found.append(f"{chapter.title}: {runs} did not finish, and have no score.")
    return list(dict.fromkeys(found))


def used_config(config: Row, chapters: list[Chapter]) -> Row:
    """A run with no paper uses little of the config."""
    if any(chapter.paper for chapter in chapters):
        return config
    trials = [trial for chapter in chapters for trial in chapter.results.trials]
    blocks = [block for study in config["studies"].values() for block in study["blocks"].values()]
    listed = {name for block in blocks for name in block.get("methods", [])}
    named = _words(config["studies"])
    used = {
        "plans": named,
        "grids": listed,
        "methods": listed | {trial["method"] for trial in trials},
        "estimators": named | {name for trial in trials for name in trial["estimators"].values()},
    }
    kept = {
        key: {name: each for name, each in value.items() if name in used[key]}
        if key in used
        else value
        for key, value in config.items()
    }
    return {key: value for key, value in kept.items() if value != {} and key != "claims"}


def _words(content: object) -> set[str]:
    if isinstance(content, dict | list):
        inner = content.values() if isinstance(content, dict) else content
        return set().union(*map(_words, inner))
    return {str(content)}
