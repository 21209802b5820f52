"""The house style of figures, and their PNG and PDF forms."""

import io
import textwrap
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure, SubFigure

from softcut.partition import wide_fonts
from softcut.study import paths
from softcut.study.files import write_atomically
from softcut.study.importing import resolve
from softcut.study.report.captions import write_caption
from softcut.study.results import Results

# From Okabe and Ito's palette, which suits colour-blind readers. Markers keep series apart in grey.
BLUE, VERMILION, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#555555"
WIDTH_INCHES = 6.8

_STYLE: dict[Any, Any] = {
    "font.family": ["sans-serif", *wide_fonts()],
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


def new_figure(title: str, height: float, notes: list[str]) -> tuple[Figure, SubFigure]:
    """A figure of page width with `notes` at its foot, and the `height` inches above them."""
    lines = [line for note in notes for line in textwrap.wrap(note, 125)]
    foot_height = 0.125 * len(lines) + 0.1
    figure = Figure(figsize=(WIDTH_INCHES, height + foot_height), layout="constrained")
    grid = figure.add_gridspec(2, height_ratios=[height, foot_height])
    body, foot = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
    body.suptitle(title, x=0.01, horizontalalignment="left", fontweight="bold")
    foot.text(0.01, 0.5, "\n".join(lines), fontsize=7, color=GREY, verticalalignment="center")
    figure.set_label("\n".join([title, *notes]))
    return figure, body


def blank_figure(title: str, reasons: list[str]) -> Figure:
    """Stands in for a figure that has no data. It is left off the page."""
    figure, _ = new_figure(title, 0.4, reasons)
    figure.set_gid("blank")
    return figure


def write_figures(*, study: str, calls: dict[str, dict[str, Any]], sources: dict[str, Any]) -> None:
    results = Results(**sources)
    for name, call in calls.items():
        with matplotlib.rc_context(_STYLE):
            figure = resolve(call["path"])(results, **call["params"])
            # Without a date, the same results give the same bytes.
            for pattern, metadata in zip(
                paths.REPORT_FIGURE, ({}, {"CreationDate": None}), strict=True
            ):
                output, content = Path(pattern.format(study=study, name=name)), io.BytesIO()
                figure.savefig(content, format=output.suffix[1:], dpi=300, metadata=metadata)
                write_atomically(output, content.getvalue())
        caption = (figure.get_label() or name).split("\n")
        write_caption(study, f"figure_{name}", caption, is_blank=figure.get_gid() == "blank")
