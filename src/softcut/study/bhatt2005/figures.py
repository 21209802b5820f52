"""The cost of each search level."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from softcut.study.bhatt2005 import comparison
from softcut.study.bhatt2005.comparison import SHAPES, method
from softcut.study.report.figures import BLUE, GREY, VERMILION, blank_figure, new_figure
from softcut.study.results import Results

_LINES = {
    "frsar": ("FRSAR", VERMILION, "s-"),
    "frsar_compact": ("FRSAR on the compact domain", GREY, "^:"),
    "proposed": ("Proposed", BLUE, "o-"),
}


def cost_by_level(results: Results) -> Figure:
    title, ran = "CPU time of each search level", results.available(list(results.datasets))
    legend = "Means over the splits whose search reached the level. A row for each triangle shape."
    notes = comparison.notes(results, list(results.datasets), legend)
    if not ran:
        return blank_figure(title, notes)
    figure, body = new_figure(title, 4.2, notes)
    grid = body.subplots(len(SHAPES), len(ran), sharex="col", sharey=True, squeeze=False)
    for row, (shape, shape_label) in zip(grid, SHAPES.items(), strict=True):
        for axes, dataset in zip(row, ran, strict=True):
            for selector, (label, colour, marks) in _LINES.items():
                name = method(selector, shape=shape)
                ms = 1000 * np.array(comparison.by_level(results, dataset, name, "seconds"))
                levels = np.arange(len(ms)) + 1
                axes.semilogy(levels, ms, marks, color=colour, ms=3, lw=0.9, label=label)
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            axes.yaxis.set_minor_formatter(NullFormatter())
            axes.grid(axis="y")
        row[0].set_ylabel(f"{shape_label} (ms)")
    for top, bottom, dataset in zip(grid[0], grid[-1], ran, strict=True):
        top.set_title(results.datasets[dataset]["title"])
        bottom.set_xlabel("Level")
    body.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
