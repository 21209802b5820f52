"""The caption of a table or figure, for `snakemake --report` and for the page."""

import re
from pathlib import Path

from softcut.study import paths
from softcut.study.files import write_atomically


def write_caption(study: str, name: str, paragraphs: list[str]) -> None:
    # Snakemake reads it as a template of reStructuredText, so no punctuation may stand bare.
    escaped = [re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split())) for text in paragraphs]
    write_atomically(Path(paths.CAPTION.format(study=study, name=name)), "\n\n".join(escaped))


def read_caption(study: str, name: str) -> list[str]:
    text = Path(paths.CAPTION.format(study=study, name=name)).read_text("utf-8")
    return re.sub(r"\\(.)", r"\1", text).split("\n\n")
