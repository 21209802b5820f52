"""Accuracy against the number of cuts, and against time."""

from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from softcut.study.benchmark.standings import PLAIN, Standings
from softcut.study.report.figures import BLUE, GREEN, GREY, VERMILION, blank_figure, new_figure
from softcut.study.results import Results

_COSTS = {"cuts": ("cuts", "Cuts"), "seconds": ("time", "CPU seconds of one fit, all stages")}
_MARKS = (BLUE, "o"), (VERMILION, "s"), (GREEN, "^"), ("#CC79A7", "v"), ("#E69F00", "P")
_NAMED = 15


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
        "the methods that are more accurate than every cheaper one. The key names the best."
    )
    figure, body = new_figure(title, 4.2, standings.notes(legend))
    axes, key = body.subplots(1, 2, width_ratios=[2.1, 1])
    models = points.index.map(standings.models)
    groups = models.where(models.isin(standings.families.keys() - {PLAIN}), "Other models")
    for (group, members), (colour, marker) in zip(points.groupby(groups), cycle(_MARKS)):
        faces = ["white" if "selector" in standings.stages[m] else colour for m in members.index]
        axes.scatter(members[cost], members["accuracy"], 20, faces, marker=marker, edgecolor=colour)
        axes.plot([], [], marker, color=colour, ms=4.5, label=group)
    _name_the_points(axes, key, points.rename(standings.labels), cost)
    axes.set_xscale("log" if points[cost].min() > 0 else "symlog")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set(xlabel=axis, ylabel="Test accuracy (%)")
    axes.grid()
    body.legend(loc="outside lower center", ncols=4)
    return figure


def _name_the_points(axes: Axes, key: Axes, points: pd.DataFrame, cost: str) -> None:
    best = frontier(points, cost)
    axes.step(best[cost], best["accuracy"], where="post", color=GREY, lw=0.7, zorder=0.9)
    for place, *point in points[["place", cost, "accuracy"]].itertuples(index=False):
        axes.annotate(
            str(place), (point[0], point[1]), (3.5, -2), textcoords="offset points", size=6
        )
    named = points.loc[points.index[:_NAMED].union(best.index, sort=False), "place"].sort_values()
    lines = [f"{place}  {label}" for label, place in named.items()]
    key.text(0, 1, "\n".join(lines), va="top", fontsize=6.5, linespacing=1.45)
    key.set_axis_off()
