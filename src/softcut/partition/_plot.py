"""Draws the sets of a partition."""

import math
from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from softcut._types import Floats
from softcut.partition._partition import Partition

DEFAULT_PANELS = 12
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"]


def plot_partition(partition: Partition, columns: Sequence[int | str] | None) -> Figure:
    numeric = [j for j, values in enumerate(partition.columns.categories) if values is None]
    if columns is None:
        available = [j for j in numeric if len(partition.sets(j)) > 1] or numeric
        chosen = available[:DEFAULT_PANELS]
    else:
        available = chosen = [partition.columns.position(column) for column in columns]
    if not chosen or not set(chosen) <= set(numeric):
        raise ValueError("Only numeric columns have sets to draw; choose at least one of them.")
    across = min(len(chosen), 2)
    down = math.ceil(len(chosen) / across)
    figure = plt.figure(figsize=(4.5 * across, 1.7 * down + 0.3), layout="constrained")
    for panel, column in enumerate(chosen):
        axes = figure.add_subplot(down, across, panel + 1)
        _draw_sets(axes, partition.sets(column))
        axes.set_xlabel(partition.columns.name(column), parse_math=False)
        if panel % across == 0:
            axes.set_ylabel("Membership")
    if len(available) > len(chosen):
        figure.suptitle(f"The first {len(chosen)} of {len(available)} columns")
    return figure


def _draw_sets(axes: Axes, sets: Floats) -> None:
    finite = sets[np.isfinite(sets)]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
    margin = 0.15 * (high - low or abs(low) or 1.0)
    for position, corners in enumerate(sets):
        x = np.clip(corners, low - 2 * margin, high + 2 * margin)
        colour = COLOURS[position % len(COLOURS)]
        axes.plot(x, [0, 1, 1, 0], color=colour, linewidth=1.2)
        axes.fill_between(x, [0, 1, 1, 0], color=colour, alpha=0.15, linewidth=0)
    axes.set(xlim=(low - margin, high + margin), ylim=(0, 1.08), yticks=[0, 0.5, 1])
    axes.locator_params(axis="x", nbins=5)
    axes.spines[["top", "right"]].set_visible(False)
