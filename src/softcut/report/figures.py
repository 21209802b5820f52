"""The house style of figures, and their PNG, PDF and LaTeX forms."""

import io
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.figure import Figure, SubFigure

from softcut.evaluation.files import write_atomically
from softcut.evaluation.folder import Folder
from softcut.partition import wide_fonts
from softcut.report.captions import write_caption
from softcut.report.latex import figure_float

# From Okabe and Ito's palette, which suits colour-blind readers. Markers keep series apart in grey.
BLUE, VERMILION, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#555555"
WIDTH_INCHES = 6.8

_STYLE: dict[Any, Any] = {
    "font.family": ["sans-serif", *wide_fonts()],
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E3E3E3",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse the default Type 3 fonts
    "text.parse_math": False,
}


def new_figure(title: str, height: float, notes: list[str]) -> tuple[Figure, SubFigure]:
    """Of page width. The title and notes go into its caption, since journals set their own."""
    figure = Figure(figsize=(WIDTH_INCHES, height), layout="constrained")
    figure.set_label("\n".join([title, *notes]))
    return figure, figure.add_subfigure(figure.add_gridspec()[0])


def blank_figure(title: str, reasons: list[str]) -> Figure:
    """Stands in for a figure that has no data. It is left off the page."""
    figure, _ = new_figure(title, 0.4, reasons)
    figure.text(0.01, 0.5, " ".join(reasons), color=GREY, va="center", wrap=True)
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
    write_atomically(folder.file("figures", f"{name}.tex"), figure_float(name, caption))
    write_caption(folder, f"figure_{name}", caption, is_blank=figure.get_gid() == "blank")
