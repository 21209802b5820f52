"""Writes claims.csv and readings.csv, from the verdicts."""

import csv
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from softcut.evaluation.files import write_atomically

COLUMNS = ["study", "claim", "published", "measured", "verdict"]
COLUMNS += ["rests_on", "other_readings", "rule", "caveat", "id", "phrase", "support", "n_readings"]
COLUMNS += ["effect", "low", "high", "unit", "part", "parts", "deciding_choice", "why", "baseline"]
COLUMNS += ["earlier_verdict", "evidence", "seeds", "main", "met_by_control"]


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 999.5 else f"{value:z.3g}"


def with_interval(found: Mapping[str, float]) -> str:
    return "{} ({} to {})".format(*(number(found[key]) for key in ("effect", "low", "high")))


def write_readings(path: str | Path, claims: list[dict[str, Any]], choices: Iterable[str]) -> None:
    columns = ["claim", "reading", *(f"choice:{name}" for name in choices)]
    columns += ["effect", "low", "high", "unit", "part", "supports", "decides"]
    rows = (
        {"claim": claim["id"], "unit": claim["unit"], "part": claim["part"], **reading}
        | {f"choice:{name}": option for name, option in reading["options"].items()}
        for claim in claims
        for reading in claim["readings"]
    )
    write_rows(path, columns, rows)


def write_rows(path: str | Path, columns: list[str], rows: Iterable[dict[str, Any]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_atomically(path, text.getvalue())
