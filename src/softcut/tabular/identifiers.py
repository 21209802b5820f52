"""Recognises columns that name or number the rows, and so must not be learned from."""

import re
from collections.abc import Sequence

import numpy as np

from softcut.tabular.quantities import Numbers

_ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|guid|identifier)\W*$|^id[\s_.-]|^unnamed: \d+$|^__index_level_)"
    r"|[a-z]I[dD]$"
)
# Such a name marks an identifier only if the values hardly repeat.
_NUMBER_NAME = re.compile(
    r"(?:^|[\W_])(?:no|nr|num|number|code|key)\W*$|^(?:#|n°|index|idx|row|case|编号|序号|番号)$",
    re.IGNORECASE,
)
_FEWEST_ROWS = 6
_ENOUGH_ROWS = 20


def why_text_identifies(name: str, labels: Sequence[str]) -> str | None:
    if _ID_NAME.search(name):
        return "its name marks an identifier"
    size, distinct = len(labels), len(set(labels))
    if distinct == size >= _FEWEST_ROWS or (size >= _ENOUGH_ROWS and distinct > 0.8 * size):
        return f"it has {distinct:,} different values in {size:,} rows, like an identifier"
    return None


def why_numbers_identify(name: str, known: Numbers) -> str | None:
    if np.any(known != np.floor(known)):
        return None
    if _ID_NAME.search(name):
        return "its name marks an identifier"
    size, distinct, steps = len(known), len(np.unique(known)), np.diff(known)
    if _NUMBER_NAME.search(name) and size > 2 and distinct > 0.8 * size:
        return "its name and values mark an identifier"
    if size >= _FEWEST_ROWS and max(np.mean(steps == 1), np.mean(steps == -1)) >= 0.9:
        return "it counts the rows, like an identifier"
    # A counter after rows were filtered or shuffled: measurements this dense would repeat.
    if distinct == size >= _ENOUGH_ROWS and np.ptp(known) <= (5 if _sorted(known) else 2) * size:
        return "it numbers the rows, like an identifier"
    return None


def may_identify(known: Numbers) -> bool:
    """Whole numbers that hardly repeat, and are sorted or long. So may be prices or years."""
    if len(known) < _ENOUGH_ROWS or np.any(known != np.floor(known)):
        return False
    long = known.min() >= 10_000 and len(np.unique(known)) > 0.9 * len(known)
    return _sorted(known) or bool(long)


def _sorted(known: Numbers) -> bool:
    steps = np.diff(known)
    return bool(np.all(steps > 0) or np.all(steps < 0))
