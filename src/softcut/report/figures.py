"""The house style of figures, and their PNG and PDF forms."""

import io
import textwrap
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.figure import Figure, SubFigure

from softcut.evaluation.files import write_atomically
from softcut.evaluation.folder import Folder
from softcut.partition import wide_fonts
from softcut.report.captions import write_caption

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


def save_figure(folder: Folder, name: str, draw: Callable[[], Figure]) -> None:
    with matplotlib.rc_context(_STYLE):
        figure = draw()
        # Without a date, the same results give the same bytes.
        for form, metadata in {"png": {}, "pdf": {"CreationDate": None}}.items():
            figure.savefig(content := io.BytesIO(), format=form, dpi=300, metadata=metadata)
            write_atomically(folder.file("figures", f"{name}.{form}"), content.getvalue())
            figure.set_layout_engine(None)  # the layout is settled, and took longer than drawing
    caption = str(figure.get_label() or name).split("\n")
    write_caption(folder, f"figure_{name}", caption, is_blank=figure.get_gid() == "blank")
