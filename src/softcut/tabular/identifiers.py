"""Recognises columns that name or number the rows, and so must not be learned from.

Each function answers True, False, or None where the column may be either. A column is left out
only if its name and its values agree, or if it is text that never repeats.
"""

import re
from collections.abc import Collection

import numpy as np

from softcut.tabular.names import name_words
from softcut.tabular.quantities import Numbers

_SUBJECT = (
    "patient|subject|participant|respondent|person|customer|client|user|student|employee|member"
    "|animal|mouse|mrn|account|record|case|sample|specimen|row|obs|observation|order|invoice|serial|phone"
)
_ID = "id|uuid|guid|identifier"
_NUMBER = "no|nr|num|number|code|key|index|idx"
_OWN_ID = re.compile(rf"(?:(?:{_SUBJECT}) ?)?(?:{_ID})")
_ANY_ID = re.compile(rf".* (?:{_ID})")
_OWN_NUMBER = re.compile(
    rf"(?:{_SUBJECT})(?: ?(?:{_NUMBER}))+|#|n°|no|nr|index|idx|row|rownames|unnamed 0"
    "|编号|序号|番号"
)
_MAYBE_ID = re.compile(rf"id .*|.*\b(?:{_NUMBER})|{_SUBJECT}")
_KIND_ID = re.compile(r".*\b(?:category|type|class|status|level|grade) id")
_MEASURE = re.compile(
    r"\b(?:age|year|dose|day|week|month|hour|minute|second|temp|temperature|weight|height|length"
    r"|width|depth|distance|size|area|volume|mass|speed|pressure|price|cost|income|salary|sale"
    r"|spend|revenue|amount|balance|budget|population|count|total|score|duration|frequency"
    r"|wavelength|reynolds|mach|atomic|octane|copy)s?\b"
)
_FEWEST_ROWS, _ENOUGH_ROWS, _FEW_VALUES = 6, 20, 5


def is_id_name(name: str) -> bool:
    words = name_words(name)
    return any(pattern.fullmatch(words) for pattern in (_OWN_ID, _ANY_ID, _OWN_NUMBER))


def _by_name(name: str, size: int, distinct: int) -> bool | None:
    words, is_scattered = name_words(name), distinct > 0.8 * size
    if distinct <= 2 < size:
        return False
    if words == "id" and distinct <= _FEW_VALUES and not is_scattered:
        return None
    if _OWN_ID.fullmatch(words) or (is_scattered and size >= _FEWEST_ROWS and is_id_name(name)):
        return True
    if _KIND_ID.fullmatch(words) and not is_scattered:
        return False
    if re.fullmatch(_SUBJECT, words):
        return None
    if is_id_name(name) or words.startswith("id "):
        return None if distinct > _FEW_VALUES or is_scattered else False
    may_be = is_scattered and size >= _FEWEST_ROWS and _MAYBE_ID.fullmatch(words)
    return None if may_be and not _MEASURE.search(words) else False


def labels_identify(name: str, labels: Collection[str], n_rows: int) -> bool | None:
    size, distinct = len(labels), len(different := set(labels))
    if by_name := _by_name(name, size, distinct):
        return True
    # Text like 120/80 or 5'11" is a measurement that is not written as a number.
    measures = sum(bool(re.fullmatch(r"\W*\d+[^\w-].{0,12}|\d{1,3}-\d{1,3}", t)) for t in different)
    is_scattered = size >= _ENOUGH_ROWS and distinct > 0.8 * size
    if distinct == size >= max(_FEWEST_ROWS, n_rows / 2):
        return None if 2 * measures > distinct else True
    if is_scattered:
        return True if re.search(r"\b(?:name|e ?mail)$", name_words(name)) else None
    return by_name


def numbers_identify(name: str, known: Numbers, is_first: bool) -> bool | None:
    if np.any(known != np.floor(known)) or np.abs(known).max() > 1e20:
        return False
    size, distinct, steps = len(known), len(np.unique(known)), np.diff(known)
    if (by_name := _by_name(name, size, distinct)) is not False:
        # NO is also a gas, and an index may be one of prices.
        is_loose = name_words(name) in ("no", "index") and np.ptp(known) > 5 * size
        return None if is_loose else by_name
    if known.max() > 2**53:  # a float cannot tell such codes apart
        return None
    if known.min() < 0 or size < _FEWEST_ROWS or _MEASURE.search(name_words(name)):
        return False
    if max(np.mean(steps == 1), np.mean(steps == -1)) >= 0.9 and distinct > 0.8 * size:
        return None
    if size < _ENOUGH_ROWS or distinct <= 0.9 * size or np.all(known % 5 == 0):
        return False
    # A counter after rows were filtered or shuffled: measurements this dense would repeat.
    is_sorted = np.all(steps > 0) and np.ptp(steps) > 0
    is_dense = distinct == size and np.ptp(known) < (5 if is_sorted else 1.5) * size
    same_length = len(f"{known.min():.0f}") == len(f"{known.max():.0f}")
    is_long = (is_first and np.median(known) >= 1e4) or (same_length and known.min() >= 1e6)
    return None if is_dense or is_long else False
