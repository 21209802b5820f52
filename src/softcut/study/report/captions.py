"""The caption of a table or figure, for `snakemake --report` and for the page."""

import re
from pathlib import Path

from softcut.study import paths
from softcut.study.files import write_atomically

# A comment, in reStructuredText.
_BLANK = "\n\n.. blank"


def write_caption(study: str, name: str, paragraphs: list[str], *, is_blank: bool = False) -> None:
    # Snakemake reads it as a template of reStructuredText, so no punctuation may stand bare.
    escaped = [re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split())) for text in paragraphs]
    text = "\n\n".join(escaped) + _BLANK * is_blank
    write_atomically(paths.CAPTION.format(study=study, name=name), text)


def read_caption(study: str, name: str) -> list[str]:
    """Empty for a blank figure."""
    text = Path(paths.CAPTION.format(study=study, name=name)).read_text("utf-8")
    return [] if text.endswith(_BLANK) else re.sub(r"\\(.)", r"\1", text).split("\n\n")
