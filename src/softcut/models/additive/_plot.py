"""Draws a scorecard's curves."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from softcut._types import Floats
from softcut.models.additive._card import Card, Curve
from softcut.partition import COLOURS, NotebookFigure, plain_text

DEFAULT_PANELS = 12
# Of more categories, the commonest are drawn.
MOST_CATEGORIES = 12
_DASHES = ["-", "--", ":", "-."]


def plot_card(card: Card, columns: Sequence[int | str] | None) -> Figure:
    curves = {curve.column: curve for curve in card.curves}
    if columns is None:
        chosen = list(curves)[:DEFAULT_PANELS]
    else:
        chosen = list(
            map(card.columns.position, [columns] if isinstance(columns, str | int) else columns)
        )
    if not chosen:
        raise ValueError("There is no curve to draw: no column has an effect, or none was chosen.")
    across = min(len(chosen), 3)
    down, n_outputs = math.ceil(len(chosen) / across), len(card.base)
    per_line = 2 * across
    height = 2.4 * down + 0.4 + 0.25 * math.ceil(n_outputs / per_line) * (n_outputs > 1)
    figure = NotebookFigure(figsize=(3.6 * across + 0.6, height), layout="constrained")
    panels = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    for axes, column in zip(panels, chosen, strict=False):
        axes.axhline(0, color="#BBBBBB", linewidth=0.8)
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_title(_shortened(card.columns.name(column), 36), fontsize=11, **plain_text())
        if column not in curves:
            axes.set(xticks=[], xlabel="no effect")
        elif card.columns.categories[column] is None:
            _draw_numbers(axes, curves[column])
        else:
            _draw_categories(axes, curves[column], card)
    for axes in panels[len(chosen) :]:
        axes.remove()

    unit = f"Log-odds of {_shortened(card.classes[1], 16)}" if len(card.classes) == 2 else "Points"
    figure.supylabel(unit, fontsize=11, **plain_text())
    if n_outputs > 1:
        lines = [Line2D([], [], **_style(k)) for k in range(n_outputs)]
        # The names are set afterwards, since a legend hides those that start with "_".
        box = figure.legend(
            lines, [""] * n_outputs, loc="outside lower center", ncols=per_line, frameon=False
        )
        for entry, name in zip(box.get_texts(), card.classes, strict=True):
            entry.set(text=_shortened(name, 20), **plain_text())
    if columns is None and len(curves) > len(chosen):
        figure.suptitle(f"The {len(chosen)} strongest of {len(curves)} columns")
    return figure


def _style(output: int) -> dict[str, Any]:
    turn, colour = divmod(output, len(COLOURS))
    return {"color": COLOURS[colour], "linestyle": _DASHES[turn % len(_DASHES)], "linewidth": 1.6}


def _shortened(name: object, width: int) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= width else f"{text[: width - 1]}…"


def _draw_numbers(axes: Axes, curve: Curve) -> None:
    """Missing values get a mark beyond the right end, if the training rows had any."""
    ends = curve.cores[np.isfinite(curve.cores)]
    low, high = (ends.min(), ends.max()) if ends.size else (0.0, 0.0)
    has_steps = (curve.cores[1:, 0] == curve.cores[:-1, 1]).any()
    margin = (0.25 if has_steps else 0.08) * (high - low or abs(low) or 1.0)
    x = curve.cores.clip(low - margin, high + margin).ravel()
    for output, points in enumerate(curve.points):
        axes.plot(x, points[:-1].repeat(2), **_style(output))
    axes.locator_params(axis="x", nbins=5)
    axes.set_xlim(low - margin, high + margin)
    if curve.coverages[-1] > 0:
        side = axes.inset_axes((1.04, 0, 0.14, 1), sharey=axes)
        side.axhline(0, color="#BBBBBB", linewidth=0.8)
        _draw_marks(side, curve.points[:, -1:])
        side.set_xticks([0], ["missing"], fontsize=8)
        side.yaxis.set_visible(False)
        side.spines[["left", "top", "right"]].set_visible(False)


def _draw_categories(axes: Axes, curve: Curve, card: Card) -> None:
    names = [", ".join(map(str, group)) for group in card.groups(curve) or ()] + ["missing"]
    seen = np.flatnonzero(curve.coverages > 0)
    shown = np.sort(seen[np.argsort(-curve.coverages[seen], kind="stable")[:MOST_CATEGORIES]])
    _draw_marks(axes, curve.points[:, shown])
    labels = [_shortened(names[k], 16) for k in shown]
    style = plain_text()
    if max(map(len, labels)) * len(labels) > 32:
        style |= {"rotation": 40, "ha": "right"}
    axes.set_xticks(range(len(shown)), labels, **style)
    if len(seen) > len(shown):
        axes.set_xlabel(f"the {len(shown)} commonest of {len(seen)}")


def _draw_marks(axes: Axes, points: Floats) -> None:
    """A bar for each output, side by side."""
    width, places = 0.7 / len(points), np.arange(points.shape[1])
    for output, heights in enumerate(points):
        x = places + (output - (len(points) - 1) / 2) * width
        axes.bar(x, heights, width, color=_style(output)["color"])
    axes.use_sticky_edges = False
