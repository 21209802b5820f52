"""Types the columns to learn from: numeric, nominal, or left out."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from softcut.tabular import dates, identifiers
from softcut.tabular.cells import Kind, RawTable, as_text
from softcut.tabular.errors import FileProblem, counted, listed, quoted
from softcut.tabular.labels import read_labels
from softcut.tabular.quantities import Markers, NumberReader, Numbers, Survey

_KEEP = "To learn from such a column, list it in the `numeric` or `nominal` option."


class _LeftOut(Exception):
    """Carries the reason why a column is not learned from."""


def read_features(
    table: RawTable,
    surveys: Collection[Survey],
    forced: Mapping[str, Kind],
    numbers: NumberReader,
    markers: Markers,
    notes: list[str],
) -> pd.DataFrame:
    typed: dict[str, Numbers | pd.Categorical] = {}
    reasons = defaultdict(list)
    for found in surveys:
        name, kind, remarks = found.column.name, forced.get(found.column.name), list[str]()
        try:
            if _kind(found, kind) == "numeric":
                values = read_numbers(found, table, numbers, remarks)
                if kind is None:
                    _screen_numbers(name, values[~np.isnan(values)], remarks)
                typed[name] = values
            else:
                typed[name] = _categories(found, markers, remarks, forced=kind is not None)
            notes.extend(remarks)
        except _LeftOut as reason:
            reasons[str(reason)].append(name)
    left_out = [
        f"Left out {listed(names)}{':' if len(names) == 1 else ', each because'} {reason}."
        for reason, names in reasons.items()
    ]
    if reasons.keys() - {"it has no values", "it holds lists or records"}:
        left_out[-1] += f" {_KEEP}"
    if not typed:
        raise FileProblem(" ".join(["No column is left to learn from.", *left_out]))
    frame = pd.DataFrame(typed)
    notes.extend([*left_out, *describe(frame)])
    return frame


def read_numbers(
    found: Survey, table: RawTable, numbers: NumberReader, notes: list[str]
) -> Numbers:
    if found.words.any() and _holds_dates(found):
        notes.append(f"Read the dates in {quoted(found.column.name)} as days since 1970.")
        return dates.as_days(found, table)
    return numbers.values(found)


def describe(frame: pd.DataFrame) -> list[str]:
    """Which columns are numeric and which nominal, and where values are missing."""
    notes = []
    for kind in ("numeric", "nominal"):
        chosen = [(dtype.kind == "f") == (kind == "numeric") for dtype in frame.dtypes]
        if names := frame.columns[chosen].tolist():
            notes.append(f"Read {counted(len(names), 'column')} as {kind}: {listed(names, 30)}.")
    gaps = frame.isna().sum()
    if total := int(gaps.sum()):
        where = [f"{count:,} in {quoted(name)}" for name, count in gaps[gaps > 0].items()]
        notes.append(f"Found {counted(total, 'missing value')}: {listed(where, quote=False)}.")
    return notes


def _holds_dates(found: Survey) -> bool:
    return dates.are_dates(set(found.cells(~found.missing)))


def _kind(found: Survey, forced: Kind | None) -> Kind:
    column = found.column
    if column.declared == "nested":
        raise _LeftOut("it holds lists or records")
    if forced == "nominal" or (forced is None and column.declared == "nominal"):
        return "nominal"
    if found.missing.all():
        raise _LeftOut("it has no values")
    if forced:
        return forced
    if column.unnamed:
        raise _LeftOut("it has no name in the header, like an index or a remark")
    if column.declared:
        return column.declared
    if not found.words.any():
        return "nominal" if _has_leading_zeros(found) else "numeric"
    if _holds_dates(found):
        raise _LeftOut("it holds dates or times")
    words, numbers = found.cells(found.words), found.cells(found.numbers)
    # Reading such a column as numeric fails at its first word, which is the point.
    if len(numbers) >= len(words) or len(set(numbers)) > len(set(words)):
        return "numeric"
    return "nominal"


def _has_leading_zeros(found: Survey) -> bool:
    """Codes such as 01234 are not amounts."""
    if found.proofs():
        return False
    texts = set(map(as_text, set(found.cells(found.numbers))))
    return all(map(str.isdecimal, texts)) and any(t[0] == "0" and len(t) > 1 for t in texts)


def _screen_numbers(name: str, known: Numbers, notes: list[str]) -> None:
    if dates.are_date_numbers(name, known):
        raise _LeftOut("it holds dates or times")
    if reason := identifiers.why_numbers_identify(name, known):
        raise _LeftOut(reason)
    if identifiers.may_identify(known):
        notes.append(
            f"Kept {quoted(name)}, although its whole numbers hardly repeat. If it is an "
            "identifier, list it in the `drop` option."
        )


def _categories(
    found: Survey, markers: Markers, notes: list[str], *, forced: bool
) -> pd.Categorical:
    column, declared = found.column, found.column.declared == "nominal"
    labels = read_labels(column, markers, notes, literal=forced or declared)
    known = [label for label in labels if label is not None]
    if not known:
        raise _LeftOut("it has no values")
    if not forced and (reason := identifiers.why_text_identifies(column.name, known)):
        raise _LeftOut(reason)
    if not forced and not declared and found.numbers.any():
        example = listed(found.cells(found.numbers)[:1])
        why = "it is mostly words" if found.words.any() else "its numbers have leading zeros"
        notes.append(
            f"Read {quoted(column.name)} as nominal, with categories like {example}, since {why}. "
            "If it holds amounts, list it in the `numeric` option."
        )
    return pd.Categorical(labels, categories=sorted(set(known)))
