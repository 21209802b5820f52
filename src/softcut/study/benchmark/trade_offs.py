"""Accuracy against the number of cuts, and against time."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from softcut.study.benchmark.standings import PLAIN, Standings
from softcut.study.report.figures import BLUE, GREEN, GREY, VERMILION, blank_figure, new_figure
from softcut.study.results import Results

_COSTS = {"cuts": ("cuts", "Cuts"), "seconds": ("time", "CPU seconds of one fit, all stages")}
_MARKS = (BLUE, "o"), (VERMILION, "s"), (GREEN, "^"), ("#CC79A7", "v"), ("#E69F00", "P")
_NAMED = 45
_OTHERS = "Other models"
_SIDES = np.array([(7, 0), (-7, 0), (0, 6), (0, -6), (6, 5), (-6, 5), (6, -5), (-6, -5)])


def frontier(points: pd.DataFrame, cost: str) -> pd.DataFrame:
    """The methods that are more accurate than every cheaper one, cheapest first."""
    ordered = points.sort_values([cost, "accuracy"], ascending=[True, False])
    return ordered[ordered["accuracy"] > ordered["accuracy"].cummax().shift(fill_value=-1)]


def accuracy_against(results: Results, *, cost: str) -> Figure:
    standings, (name, axis) = Standings(results), _COSTS[cost]
    title, points = f"Accuracy against {name}", standings.figures.dropna(subset=cost)
    if points.empty:
        return blank_figure(title, standings.notes("This run has no such method."))
    legend = (
        "Means and numbers are those of the ranking. Open marks have a selector. The line joins "
        "the methods that are more accurate than every cheaper one."
    )
    height = max(3.6, 0.9 + 0.112 * min(len(points), _NAMED))
    figure, body = new_figure(title, height, standings.notes(legend))
    axes, key = body.subplots(1, 2, width_ratios=[2.3, 1])
    families = [family for family in standings.families if family != PLAIN]
    models = points.index.map(standings.models)
    groups = models.where(models.isin(families), _OTHERS)
    for group, (colour, marker) in zip([*families, _OTHERS], cycle(_MARKS)):
        if (members := points[groups == group]).empty:
            continue
        faces = ["white" if "selector" in standings.stages[m] else colour for m in members.index]
        axes.scatter(members[cost], members["accuracy"], 16, faces, marker=marker, edgecolor=colour)
        axes.plot([], [], marker, color=colour, ms=4.5, label=group)
    best = frontier(points, cost)
    axes.step(best[cost], best["accuracy"], where="post", color=GREY, lw=0.6, zorder=0.9)
    axes.set_xscale("log" if points[cost].min() > 0 else "symlog")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set(xlabel=axis, ylabel="Test accuracy (%)")
    axes.grid()
    _number_the_points(axes, points, cost)
    lines = [f"{place}  {standings.labels[m]}" for m, place in points["place"][:_NAMED].items()]
    key.text(0, 1, "\n".join(lines), va="top", fontsize=6.2, linespacing=1.3)
    key.set_axis_off()
    body.legend(loc="outside lower center", ncols=4)
    return figure


def _number_the_points(axes: Axes, points: pd.DataFrame, cost: str) -> None:
    """Each number goes to the side of its point that has the most room."""
    axes.autoscale_view()
    data = points[[cost, "accuracy"]].to_numpy()
    spots = axes.transData.transform(data) * 72 / axes.figure.dpi
    taken = spots
    for index, place in enumerate(points["place"]):
        others = np.delete(taken, index, axis=0)
        room = np.linalg.norm(spots[index] + _SIDES[:, None] - others, axis=2)
        side = _SIDES[room.min(axis=1, initial=8).argmax()]
        taken = np.vstack([taken, spots[index] + side])
        axes.annotate(
            str(place),
            data[index],
            side,
            textcoords="offset points",
            size=5.5,
            ha="center",
            va="center",
        )
