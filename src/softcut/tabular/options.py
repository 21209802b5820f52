"""What a user can say about a file. docs/files.md gives the meaning of each option."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from softcut.tabular.errors import FileProblem, quoted

Lines: TypeAlias = Iterable[int | str] | int | str


@dataclass(frozen=True)
class Options:
    target: str | None = None
    nominal: Iterable[str] = ()
    numeric: Iterable[str] = ()
    drop: Iterable[str] = ()
    missing: Iterable[str | float] = ()
    regression: bool | None = False  # with None, the target of a table to split decides
    separator: str | None = None
    quote: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    header: str | int | None = None
    skip: Lines = ()
    keep: Lines = ()
    # Only for a table that is to be split.
    group: str | None = None
    time: str | None = None


def entries(given: object) -> list[str]:
    """An option's list, of which a single entry may be given bare."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [str(given)]
    return list(map(str, given))


def mark_named(option: str, given: str, marks: Mapping[str, str]) -> str:
    """The character that an option gives, as itself or by name."""
    mark = marks.get(str(given).lower(), given)
    if mark not in marks.values():
        choices = " or ".join(marks)
        raise FileProblem(f"The `{option}` option is {quoted(given)}. Set it to {choices}.")
    return mark


def chosen_lines(option: str, given: Lines, lines: list[int]) -> set[int]:
    """Those of `lines` that entries such as 7, '2,3' or '40-45' name."""
    chosen: set[int] = set()
    for entry in filter(None, ",".join(entries(given)).replace(" ", "").split(",")):
        span = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", entry)
        first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
        if not (found := [line for line in lines if first <= line <= last]):
            raise FileProblem(
                f"The `{option}` option has {quoted(entry)}, where no row starts. Give numbers "
                f"from {lines[0]} to {lines[-1]}, as the file counts its lines or rows."
            )
        chosen.update(found)
    return chosen
