"""The house style of figures, and their PNG and PDF forms."""

import io
import pkgutil
import textwrap
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from softcut.study.files import write_atomically
from softcut.study.results import Results

# From Okabe and Ito's palette, which suits colour-blind readers. Markers keep series apart in grey.
BLUE, VERMILION, GREY = "#0072B2", "#D55E00", "#555555"
WIDTH_INCHES = 6.8

_STYLE: dict[Any, Any] = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "figure.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E3E3E3",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse the default Type 3 fonts
    "text.parse_math": False,
}


def new_figure(title: str, height: float, notes: list[str]) -> Figure:
    """A figure of page width with `notes` at its foot, below `height` inches for the rest."""
    lines = [line for note in notes for line in textwrap.wrap(note, 125)]
    foot = 0.125 * len(lines) + 0.08
    total = height + foot
    figure = Figure(figsize=(WIDTH_INCHES, total))
    figure.set_layout_engine("constrained", rect=(0, foot / total, 1, height / total))
    figure.suptitle(title, x=0.01, horizontalalignment="left", fontweight="bold")
    figure.text(0.01, 0.05 / total, "\n".join(lines), fontsize=7, color=GREY, va="bottom")
    return figure


def write_figure(
    as_png: Path, as_pdf: Path, *, path: str, params: dict[str, Any], **files: str
) -> None:
    with matplotlib.rc_context(_STYLE):
        figure = pkgutil.resolve_name(path)(Results(**files), **params)
        # Without a date, the same results give the same bytes.
        for output, metadata in (as_png, {}), (as_pdf, {"CreationDate": None}):
            content = io.BytesIO()
            figure.savefig(content, format=output.suffix[1:], dpi=300, metadata=metadata)
            write_atomically(output, content.getvalue())
