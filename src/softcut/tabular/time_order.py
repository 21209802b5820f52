"""Finds the order of the rows in time."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from softcut._types import Floats, Ints
from softcut.tabular import dates
from softcut.tabular.errors import FileProblem, counted, listed, quoted
from softcut.tabular.names import name_words
from softcut.tabular.quantities import Survey

# Numbers under the first names are dates. Under the second they may as well be durations.
_CALENDAR = re.compile(
    r"(?:.*(?<!\bto) )?(?:date|datum|timestamp|datetime|year)|jahr|yr|year month"
)
_ELAPSED = re.compile(r"t|time(?: \w{1,4})?|timestep|step|hour|day|week|month|quarter|period")
_BIRTH = re.compile(r"birth|\bborn\b|\bdob\b|geburt|naissance|nacimiento")
# Rows are in order if this share of the steps go one way. Stacked series and late entries pass.
_ONE_WAY = 0.9
_FEWEST_TIMES = 5
_WRITE = "Write dates like 2024-01-31"
_OR_ELSE = (
    "set the `time` option to rows if the file runs from the earliest row to the latest, or to "
    "none if the order does not matter."
)


class TimeOrder(NamedTuple):
    column: str
    ranks: Ints
    remark: str = ""


def may_hold_times(name: str) -> bool:
    return bool(_CALENDAR.fullmatch(words := name_words(name)) or _ELAPSED.fullmatch(words))


def asked_order(found: Survey) -> TimeOrder:
    if found.missing.any():
        raise found.problem(found.missing, f" where its time belongs. Fill it in, or {_OR_ELSE}")
    readings = _readings(found)
    if not (complete := {how: v for how, v in readings.items() if not np.isnan(v).any()}):
        unread = min(map(np.isnan, readings.values()), key=np.count_nonzero)
        raise found.problem(
            unread, f", which cannot be put in order of time. {_WRITE}, or {_OR_ELSE}"
        )
    ranks = {how: np.unique(values, return_inverse=True)[1] for how, values in complete.items()}
    first, *others = ranks.values()
    if first.max() == 0:
        raise FileProblem(
            f"Column {quoted(found.name)} has only one value, so no row is later than another. "
            "Check the `time` option."
        )
    if all(np.array_equal(first, other) for other in others):
        return TimeOrder(found.name, first)
    in_order = [how for how in ranks if _one_way(complete[how]) == 1]
    if not in_order or any(not np.array_equal(ranks[in_order[0]], ranks[h]) for h in in_order):
        raise found.problem(
            ~found.missing,
            f". Its values may be written {' or '.join(ranks)}, which changes their order. "
            f"{_WRITE}, or {_OR_ELSE}",
        )
    remark = f" Read them {in_order[0]}, since only that puts the rows in order."
    return TimeOrder(found.name, ranks[in_order[0]], remark)


def unasked_order(
    columns: Iterable[Survey], notes: list[str], *, is_grouped: bool
) -> TimeOrder | None:
    """By the dates that the rows follow best. Notes name the dates that are not used."""
    ordered, unused, questions = [], [], []
    for found in columns:
        words = name_words(found.name)
        is_dated = dates.holds_dates(found) is not False
        if not is_dated and (found.words.any() or not may_hold_times(found.name)):
            continue
        if _BIRTH.search(words) or len(found.texts(~found.missing)) < 2:
            continue
        values = max(_readings(found).values(), key=lambda v: (np.isfinite(v).sum(), _one_way(v)))
        known, share = values[~np.isnan(values)], _one_way(values)
        is_unread = 2 * len(known) < (~found.missing).sum()
        is_series = share >= _ONE_WAY and len(np.unique(known)) >= _FEWEST_TIMES
        is_calendar = (
            not dates.are_times_of_day(found)
            if is_dated
            else bool(_CALENDAR.fullmatch(words)) and known.min(initial=np.inf) >= 1600
        )
        if is_grouped or not (is_series or is_unread):
            unused += [found.name] if is_dated or is_series else []
        elif is_unread:
            problem = ", which cannot be read as a date, so the rows may be in order of time."
            wrong = np.isnan(values) & ~found.missing
            questions.append(found.problem(wrong, f"{problem} {_WRITE}, or {_OR_ELSE}"))
        elif is_calendar:
            ordered.append((not found.missing.any(), share, found))
        else:
            questions.append(_in_doubt(found, len(np.unique(known))))
    if ordered:
        return asked_order(max(ordered, key=lambda entry: entry[:2])[2])
    if questions:
        raise questions[0]
    if unused:
        why = f"they do not pass through {_FEWEST_TIMES} or more dates in order"
        why = "they are grouped instead" if is_grouped else why
        notes.append(
            f"Did not order the rows by {listed(unused)}: {why}. To test on later rows only, set "
            "the `time` option to such a column."
        )
    return None


def _in_doubt(found: Survey, n_values: int) -> FileProblem:
    return FileProblem(
        f"The rows may form a series in time: they are in order of {quoted(found.name)}, which has "
        f"{counted(n_values, 'different value')}. If they do, set the `time` option to that "
        f"column, so that only later rows are tested on. Or {_OR_ELSE}"
    )


def _readings(found: Survey) -> dict[str, Floats]:
    """The values under each way to read them, with NaN where it fails."""
    if found.words.sum() > found.measured.sum() or found.column.declared == "date":
        return dates.readings(found)
    return {"with a decimal point": found.point, "with a decimal comma": found.comma}


def _one_way(values: Floats) -> float:
    """The share of the steps between rows that go the commoner way. Ties are no steps."""
    steps = np.diff(values[~np.isnan(values)])
    up, down = int((steps > 0).sum()), int((steps < 0).sum())
    return max(up, down) / max(up + down, 1)
