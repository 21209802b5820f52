"""A table before its columns are typed: the form that every file format is read into."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

# A number only if the file stores it as one. An empty cell is "".
Cell: TypeAlias = str | int | float
Kind: TypeAlias = Literal["numeric", "nominal", "nested"]

# Words that programs write for a missing value, in lower case.
MISSING_WORDS = frozenset(["na", "n/a", "n.a.", "nan", "null", "<na>", "<null>", "nat", "\\n"])
SHEET_ERRORS = frozenset(["#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"])
ALWAYS_MISSING = SHEET_ERRORS | {"", "?"}
MISSING_AMONG_NUMBERS = ALWAYS_MISSING | MISSING_WORDS | {"none", "."}

_INVISIBLE = dict.fromkeys([0x0, 0x200B, 0xFEFF]) | dict.fromkeys([0xA0, 0x2009, 0x202F], " ")


@dataclass
class Grid:
    """The rows of a text file or sheet that are not blank, with any titles and totals."""

    rows: list[list[Cell]]
    lines: list[int]
    line_word: str
    notes: list[str]
    separator: str | None = None


@dataclass(frozen=True)
class RawColumn:
    name: str
    cells: Sequence[Cell]
    declared: Kind | None = None
    unnamed: bool = False


@dataclass(frozen=True)
class RawTable:
    """Named columns of equal length, and the line of the file that each row is on."""

    columns: list[RawColumn]
    lines: Sequence[int]
    line_word: str
    notes: list[str]
    separator: str | None = None
    has_header: bool = True
    repeated_names: frozenset[str] = field(default_factory=frozenset)

    def place(self, row: int) -> str:
        return f"{self.line_word} {self.lines[row]}"


def clean(text: str) -> str:
    """Text without the differences that a reader cannot see."""
    if text.isascii() and "\0" not in text:
        return text.strip()
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def as_text(cell: Cell) -> str:
    return repr(cell + 0.0).removesuffix(".0") if isinstance(cell, float) else str(cell)


def folded(text: str) -> str:
    """One key for the ways in which people type the same label."""
    key = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("–", "-")
    return " ".join(key.split()).removesuffix(".") or text
