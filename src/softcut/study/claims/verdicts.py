"""Applies each claim's rule, and writes claims.csv."""

import csv
import io
from typing import Any

from softcut.study.claims.finding import NOT_TESTABLE, PARTLY, Finding, NotTestable
from softcut.study.files import write_atomically
from softcut.study.importing import resolve
from softcut.study.results import Results

COLUMNS = ["study", "claim", "published", "measured", "verdict"]
COLUMNS += ["rests_on", "other_readings", "rule", "caveat"]


def write_claims(
    *, verdicts: str, sources: dict[str, dict[str, Any]], claims: dict[str, list[dict[str, Any]]]
) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
    writer.writeheader()
    for study, listed in claims.items():
        results = Results(**sources[study])
        writer.writerows({"study": study} | judge(results, claim) for claim in listed)
    write_atomically(verdicts, text.getvalue())


def judge(results: Results, claim: dict[str, Any]) -> dict[str, str]:
    def apply(changes: dict[str, Any]) -> Finding:
        rule = resolve(claim["rule"]["path"])
        params = claim["rule"]["params"] | claim["params"] | changes
        try:
            if not claim["parts"]:
                return rule(results, **params)
            parts = {label: rule(results, **params | own) for label, own in claim["parts"].items()}
        except NotTestable as reason:
            return Finding(str(reason), NOT_TESTABLE)
        verdicts = {part.verdict for part in parts.values()}
        measured = ". ".join(f"{label}: {part.measured}" for label, part in parts.items())
        return Finding(measured, verdicts.pop() if len(verdicts) == 1 else PARTLY)

    finding = apply({})
    row = {key: claim[key] for key in ("claim", "published")} | {"rule": claim["rule"]["words"]}
    if claim["parts"]:
        row["rule"] += " The claim holds partly if its parts get different verdicts."
    row |= {"measured": finding.measured, "verdict": finding.verdict}
    if finding.verdict == NOT_TESTABLE:
        return row
    others = {label: apply(changes) for label, changes in claim["readings"].items()}
    return row | {
        "rests_on": f"a reconstruction of {claim['rests_on']}" if claim["rests_on"] else "",
        "other_readings": " ".join(
            f"With {label}: {other.verdict}. {other.measured}." for label, other in others.items()
        ),
        "caveat": " ".join(results.settings_notes()),
    }
