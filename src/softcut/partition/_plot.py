"""Draws the sets of a partition over the histograms of the classes."""

import io
import math
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.patches import Patch

from softcut._types import Data, Floats, Ints
from softcut.inputs import as_frame, code_classes, is_regression, read_table
from softcut.partition._layout import Layout, is_grouped, set_codes

DEFAULT_PANELS = 12
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#F0E442", "#7B4FA3"]
GREY, INK = "#AAAAAA", "#222222"
BARS = 40
BAR_STYLE: dict[str, Any] = {"alpha": 0.7, "linewidth": 0}
WIDE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Zen Hei"),
    *("Hiragino Sans", "PingFang SC", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic"),
)


def wide_fonts() -> list[str]:
    """Installed fonts for Chinese, Japanese and Korean, which Matplotlib's own font lacks."""
    installed = set(fontManager.get_font_names())
    return [name for name in WIDE_FONTS if name in installed]


class NotebookFigure(Figure):
    """A figure that a notebook displays even if pyplot was never loaded."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def plot_partition(
    partition: Layout, X: Data, y: Data, columns: Sequence[int | str] | None
) -> Figure:
    chosen, n_available = _choose(partition, columns)
    values = np.empty((len(partition.columns), 0))
    if X is not None:
        table = read_table(as_frame(X), partition.columns)
        values = np.where(
            partition.columns.is_numeric, table.values.T, set_codes(partition, table)
        ).T
    labels, legend = np.zeros(values.shape[1], np.int64), dict[str, str]()
    if y is not None and not is_regression(y):
        labels, legend = _colour_classes(y, len(labels))

    across = min(len(chosen), 2)
    down, per_line = math.ceil(len(chosen) / across), 3 * across
    height = 1.8 * down + 0.3 + 0.25 * math.ceil(len(legend) / per_line)
    figure, text = (
        NotebookFigure(figsize=(4.8 * across, height), layout="constrained"),
        plain_text(),
    )
    for panel, column in enumerate(chosen):
        axes, sets = figure.add_subplot(down, across, panel + 1), partition.sets(column)
        known = values[column, ~np.isnan(values[column])]
        if partition.columns.categories[column] is None:
            low, high = _limits(sets, known)
            edges = _bar_edges(np.unique(known), (high - low) / BARS)
            _draw_sets(axes, sets, low, high, is_filled=X is None)
        else:
            edges = np.arange(len(sets) + 1, dtype=np.float64) - 0.5
            low, high, sets = -0.55, edges[-1] + 0.05, np.add.outer(edges[:-1], [0, 0, 1, 1])
            _draw_sets(axes, sets, low, high, is_filled=X is None)
            _name_sets(axes, partition.labels(column), text)
        if X is not None:
            _draw_rows(axes, values[column], labels, list(legend.values()) or [GREY], edges)
        axes.set_xlabel(partition.columns.name(column), **text)
        if panel % across == 0:
            axes.set_ylabel("Membership")
    if legend:
        patches = [Patch(color=colour, alpha=0.7) for colour in legend.values()]
        # The names are set afterwards, since a legend hides those that start with "_".
        box = figure.legend(
            patches, [""] * len(legend), loc="outside lower center", ncols=per_line, frameon=False
        )
        for entry, name in zip(box.get_texts(), legend, strict=True):
            entry.set(text=name, **text)
    if n_available > len(chosen):
        figure.suptitle(f"The first {len(chosen)} of {n_available} columns")
    return figure


def _choose(partition: Layout, columns: Sequence[int | str] | None) -> tuple[list[int], int]:
    numeric = np.flatnonzero(partition.columns.is_numeric).tolist()
    if columns is None:
        n_sets = partition.n_sets
        is_divided = partition.columns.is_numeric & (n_sets > 1) | is_grouped(partition)
        available = np.flatnonzero(is_divided).tolist() or numeric or list(range(len(n_sets)))
        chosen = available[:DEFAULT_PANELS]
    else:
        listed = [columns] if isinstance(columns, str | int) else columns
        available = chosen = [partition.columns.position(column) for column in listed]
    if not chosen:
        raise ValueError("Choose at least one column to draw.")
    return chosen, len(available)


def _colour_classes(y: Data, n_rows: int) -> tuple[Ints, dict[str, str]]:
    """Each row's place in the legend, and the legend. Classes beyond the colours are pooled."""
    classes, labels = code_classes(y, n_rows)
    largest = np.sort(np.argsort(-np.bincount(labels), kind="stable")[: len(COLOURS)])
    places = np.full(len(classes), len(largest))
    places[largest] = np.arange(len(largest))
    legend = dict(zip(map(str, classes[largest]), COLOURS, strict=False))
    if n_others := len(classes) - len(largest):
        legend[f"{n_others} more"] = GREY
    return places[labels], legend


def plain_text() -> dict[str, Any]:
    """Text properties that show a user's name as it is."""
    families = [*mpl.rcParams["font.family"], *wide_fonts()]
    return {"parse_math": False, "usetex": False, "fontfamily": families}


def _limits(sets: Floats, known: Floats) -> tuple[float, float]:
    points = np.append(sets[np.isfinite(sets)], known)
    low, high = (points.min(), points.max()) if points.size else (0.0, 0.0)
    margin = (0.04 if len(known) else 0.15) * (high - low or abs(low) or 1.0)
    return low - margin, high + margin


def _draw_sets(axes: Axes, sets: Floats, low: float, high: float, *, is_filled: bool) -> None:
    """Colours tell the sets apart, unless the classes need them."""
    for position, corners in enumerate(sets):
        x = np.clip(corners, 2 * low - high, 2 * high - low)
        colour = COLOURS[position % 5] if is_filled else INK
        axes.plot(x, [0, 1, 1, 0], color=colour, linewidth=1.2)
        if is_filled:
            axes.fill_between(x, [0, 1, 1, 0], color=colour, alpha=0.15, linewidth=0)
    axes.set(xlim=(low, high), ylim=(0, 1.08), yticks=[0, 0.5, 1])
    axes.locator_params(axis="x", nbins=5)
    axes.spines[["top", "right"]].set_visible(False)


def _name_sets(axes: Axes, names: list[str], text: dict[str, Any]) -> None:
    """The categories below their sets, as far as there is room."""
    step = 1 + len(names) // 12
    width = max(52 * step // max(len(names), 1), 4)
    shown = [textwrap.fill(name, width, max_lines=3, placeholder="…") for name in names[::step]]
    axes.set_xticks(range(0, len(names), step), shown, fontsize=7, **text)


def _draw_rows(axes: Axes, cells: Floats, labels: Ints, colours: list[str], edges: Floats) -> None:
    """Stacked histograms behind the sets, with their own scale on the right."""
    limits = axes.get_xlim()
    behind, is_known, tallest = axes.twinx(), ~np.isnan(cells), 0.0
    if is_known.any():
        bottom = np.zeros(len(edges) - 1)
        for label, colour in enumerate(colours):
            top = bottom + np.histogram(cells[is_known & (labels == label)], edges)[0]
            behind.stairs(top, edges, baseline=bottom, fill=True, color=colour, **BAR_STYLE)
            bottom = top
        tallest = bottom.max()
    if n_missing := int(np.count_nonzero(~is_known)):
        _draw_missing(behind, labels[~is_known], colours)
    behind.set(xlim=limits, ylim=(0, 1.15 * max(tallest, n_missing)), ylabel="Rows")
    behind.locator_params(axis="y", nbins=3, integer=True)
    behind.spines["top"].set_visible(False)
    axes.set_zorder(behind.get_zorder() + 1)
    axes.patch.set_visible(False)


def _draw_missing(behind: Axes, labels: Ints, colours: list[str]) -> None:
    """A stacked bar beyond the right end of the value axis, on the histograms' scale."""
    side = behind.inset_axes((1.05, 0, 0.12, 1), sharey=behind)
    counts = np.bincount(labels, minlength=len(colours))
    side.bar(0, counts, 0.6, counts.cumsum() - counts, color=colours, **BAR_STYLE)
    side.set(xlim=(-1, 1), xticks=[0], xticklabels=["missing"])
    side.yaxis.set_visible(False)
    side.spines[["left", "top", "right"]].set_visible(False)
    behind.spines["right"].set_position(("axes", 1.17))


def _bar_edges(distinct: Floats, width: float) -> Floats:
    """Bars span whole steps of rounded data. Otherwise some would hold more values than others."""
    if not len(distinct):
        return distinct
    step = float(np.diff(distinct).min()) if len(distinct) > 1 else width
    step = max(step, width / 1000)
    width = step * math.ceil(width / step)
    n_bars = int((distinct[-1] - distinct[0] + step / 2) / width) + 1
    return distinct[0] - step / 2 + width * np.arange(n_bars + 1)
