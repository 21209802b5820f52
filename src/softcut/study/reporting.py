"""The jobs that draw a study's tables and figures and write the report, with its papers' claims."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from string import ascii_uppercase

from softcut.evaluation.folder import Folder
from softcut.evaluation.method import Call, Frozen
from softcut.report.contents import Chapter, Content, numbered, read_pictures
from softcut.report.pages import write_pages
from softcut.report.ranking.advice import which_method
from softcut.report.tables import Column, Table
from softcut.study.claims.finding import VERDICTS
from softcut.study.claims.pooling import AGREEMENT, LEAST_READINGS
from softcut.study.claims.tables import number
from softcut.study.results import Results, Row

# These follow a paper's claims, and the tables of its rules close its chapter.
_OF_READINGS = "figures/readings", "tables/choices", "tables/controls"
_OPENINGS = "It held", "It did not hold", "We cannot tell", "We could not test"


class Shown(Frozen):
    """What the report shows of one study."""

    folder: Folder
    title: str
    published: Row = {}
    tables: dict[str, Call]
    figures: list[str]
    # The text of its file in data/claims/, if it reproduces a paper.
    paper: Row | None = None
    advises: bool = False


@dataclass(frozen=True)
class StudyChapter(Chapter):
    """Its claims are the entries of verdicts.json, each with a label and an anchor."""

    results: Results

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(claim["verdict"] for claim in self.claims)
        return {verdict: found[verdict] for verdict in VERDICTS if found[verdict]}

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

    def caveats(self) -> list[str]:
        results, found = self.results, self.results.settings_notes()
        if skipped := [
            d for d in results.published.get("datasets", {}) if d not in results.datasets
        ]:
            found.append(f"This run leaves out {', '.join(skipped)}.")
        return [*(f"{self.title}: {note}" for note in found), *super().caveats()]


def write_exhibits(folder: Folder, published: Row, calls: dict[str, Call], save: Call) -> None:
    results = Results(folder, published)
    for name, call in calls.items():
        save(folder, name, partial(call, results))


def write_report(studies: list[Shown], config: Row, changed: list[str], command: str) -> None:
    """Numbers such as A.1 cannot be taken for a paper's own. A lone comparison needs no letter."""
    has_papers = any(study.paper for study in studies)
    letters = (ascii_uppercase[at % 26] * (at // 26 + 1) + "." for at in range(len(studies)))
    chapters = [
        _chapter(study, letter if has_papers or studies[1:] else "", command)
        for study, letter in zip(studies, letters, strict=True)
    ]
    config = config if has_papers else _used(config, chapters)
    guide = {"agreement": f"{AGREEMENT:.0%}", "least_readings": LEAST_READINGS}
    write_pages(studies[0].folder, chapters, config, changed, number=number, **guide)


def _chapter(study: Shown, letter: str, command: str) -> Chapter:
    results, paper, name = Results(study.folder, study.published), study.paper, study.folder.study
    claims = [
        claim | {"label": f"{letter}{number}", "anchor": f"{name}-claim-{claim['id']}"}
        for number, claim in enumerate(results.verdicts, 1)
    ]
    drawn: dict[str, Content] = {f"tables/{key}": f(results) for key, f in study.tables.items()}
    drawn |= read_pictures(study.folder, study.figures)
    sections = {
        "readings": {key: drawn.pop(key) for key in _OF_READINGS if paper and key in drawn},
        "results": drawn,
        "rules": _rule_tables(claims, paper["rule_changes"]) if paper else {},
    }
    advice = which_method(results, command=command) if study.advises else []
    exhibits = numbered(name, letter, sections)
    return StudyChapter(name, study.title, results, exhibits, advice, paper, claims)


def _proviso(claim: Row) -> str:
    if claim["deciding_choice"]:
        return f" (it depends on the choice “{claim['deciding_choice']}”)"
    is_hollow = claim["baseline"] and claim["verdict"] == VERDICTS[0]
    return " (but a baseline with no model does as much)" if is_hollow else ""


def _rule_tables(claims: list[Row], changes: list[Row]) -> dict[str, Content]:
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


def _used(config: Row, chapters: list[Chapter]) -> Row:
    """A run with no paper uses little of the config."""
    trials = [trial for chapter in chapters for trial in chapter.results.trials]
    used = _words([config["studies"], [[t["method"], t["estimators"]] for t in trials]])
    kept = {
        key: {name: each for name, each in config[key].items() if name in used}
        for key in ("plans", "methods", "estimators")
    }
    return {key: value for key, value in (config | kept).items() if value != {} and key != "claims"}


def _words(content: object) -> set[str]:
    if isinstance(content, dict | list):
        inner = content.values() if isinstance(content, dict) else content
        return set().union(*map(_words, inner))
    return {str(content)}
