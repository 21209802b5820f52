"""Reads a column as categories: which cells are missing, and which spell the same label."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import isnan

from softcut.tabular.cells import ALWAYS_MISSING, MISSING_WORDS, RawColumn, as_text, clean, folded
from softcut.tabular.errors import counted, listed, quoted
from softcut.tabular.numerals import is_number, readings
from softcut.tabular.quantities import Markers


def read_labels(
    column: RawColumn, markers: Markers, notes: list[str], *, literal: bool
) -> list[str | None]:
    """Each row's label, or None. `literal` keeps every spelling as a label of its own."""
    texts = list(map(as_text, column.cells))
    counts = Counter(texts)
    known = [text for text in counts if text.lower() not in ALWAYS_MISSING and text not in markers]
    name = quoted(column.name)
    words = [text for text in known if text.lower() in MISSING_WORDS]
    if words and not _are_labels(words, set(known) - set(words), column, literal):
        known = [text for text in known if text.lower() not in MISSING_WORDS]
        notes.append(
            f"Read {listed(words)} in {name} as missing. If it is a category, list the column in "
            "the `nominal` option."
        )
    if doubtful := [text for text in known if text.lower() in MISSING_WORDS | {"none"}]:
        notes.append(
            f"Read {listed(doubtful)} in {name} as a category. If it means a missing value, list "
            "it in the `missing` option."
        )
    labels = _plain_numbers(known)
    if not literal:
        labels |= _merged(
            {text: counts[text] for text in known if labels[text] == text}, name, notes
        )
    return list(map(labels.get, texts))


def _are_labels(words: list[str], others: set[str], column: RawColumn, literal: bool) -> bool:
    if column.declared == "nominal":
        return True
    if all(map(is_number, others)):
        return False
    # Among EU and AS, NA is North America.
    codes = len(others) > 1 and all(re.fullmatch("[A-Z]{2}", other) for other in others)
    return literal or (codes and words == ["NA"])


def _plain_numbers(texts: list[str]) -> dict[str, str]:
    """1.0 and 1 are one class, and 0,5 is 0.5. Codes such as 01, or 1.1 beside 1.10, stay."""
    labels = {text: text for text in texts}
    for mark in (0, 1):
        numbers = {text: readings(text)[mark] for text in texts if re.search("[.,]", text)}
        fractions = [number for number in numbers.values() if not number.is_integer()]
        if not any(map(isnan, fractions)) and len(set(fractions)) == len(fractions):
            plain = (text for text in numbers if not re.search(r",\d{3}$|^\(|-$|\.$", text))
            return labels | {text: as_text(numbers[text]) for text in plain}
    return labels


def _merged(counts: dict[str, int], name: str, notes: list[str]) -> dict[str, str]:
    """The commonest spelling for each label that has several."""
    groups = defaultdict(list)
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        groups[folded(text)].append(text)
    several = [group for group in groups.values() if len(group) > 1]
    if not several:
        return {}
    # Case is the whole difference between the genotypes AA, Aa and aa.
    if all(len(key) <= 2 for key in groups) and (len(groups) == 1 or max(map(len, several)) > 2):
        notes.append(f"Kept {listed(several[0])} in {name} apart, as short codes.")
        return {}
    merged = {text: group[0] for group in several for text in group[1:]}
    changes = [f"{quoted(text)} as {quoted(label)}" for text, label in merged.items()]
    notes.append(
        f"Read {listed(changes, 6, quote=False)} in {name}. To keep the spellings apart, list the "
        "column in the `nominal` option."
    )
    return merged


def match_labels(
    column: RawColumn, categories: Sequence[object], markers: Markers, notes: list[str]
) -> list[object]:
    """Each row's entry in `categories`, or None if it is missing or not among them."""
    exact = {clean(str(category)): category for category in categories}
    loose = {_loose(text): category for text, category in exact.items()}
    texts = list(map(as_text, column.cells))
    present = [text for text in dict.fromkeys(texts) if text not in markers]
    found = {text: exact.get(text, loose.get(_loose(text))) for text in present}
    _note_unknown(column.name, (text for text in texts if found.get(text, text) is None), notes)
    return list(map(found.get, texts))


def _loose(text: str) -> str | float:
    return next((number for number in readings(text) if not isnan(number)), folded(text))


def _note_unknown(name: str, texts: Iterable[str], notes: list[str]) -> None:
    absent = ALWAYS_MISSING | MISSING_WORDS
    if unknown := Counter(text for text in texts if text.lower() not in absent):
        notes.append(
            f"Read {counted(unknown.total(), 'value')} of {quoted(name)} as missing, since the "
            f"partition has no such category: {listed(unknown)}."
        )
