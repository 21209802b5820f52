"""Tells a slip in a known category from a category that is new."""

import re
import unicodedata
from collections.abc import Iterable

# Spaces, but not between digits; joints between letters; quotes and a full stop at the ends.
_FILLER = re.compile(r"""(?<!\d)\s|\s(?!\d)|(?<=[^\W\d])[-_](?=[^\W\d])|^["']|["'.]$""")


def _bare(text: str) -> str:
    """`text` without accents, invisible characters and filler."""
    letters = unicodedata.normalize("NFKD", text.replace("’", "'"))
    # Only Latin accents: in other scripts, a combining mark makes another letter.
    kept = (c for c in letters if not "\u0300" <= c <= "\u036f" and unicodedata.category(c) != "Cf")
    return _FILLER.sub("", " ".join("".join(kept).split()))


def refuse_slips(column: str, unseen: Iterable[object], categories: Iterable[object]) -> None:
    spellings: dict[str, dict[str, str]] = {}
    for category in categories:
        if isinstance(category, str):
            spellings.setdefault(_bare(category).casefold(), {})[_bare(category)] = category
    for value in unseen:
        if not isinstance(value, str):
            continue
        similar = spellings.get(_bare(value).casefold(), {})
        # Where case alone keeps categories apart, as in AABB and AaBb, a third one is new.
        meant = next(iter(similar.values())) if len(similar) == 1 else similar.get(_bare(value))
        if meant is not None:
            raise ValueError(
                f"Column {column!r} holds {value!r}, but its category is spelt {meant!r}. "
                "Correct the spelling or, if they differ, fit on rows that hold both."
            )
