"""Critical-difference diagrams, after Demšar (2006); on one dataset, intervals instead."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from softcut._types import Floats
from softcut.evaluation.results import Results
from softcut.evaluation.standings import BASELINE, PLAIN, Standings
from softcut.evaluation.statistics import critical_difference
from softcut.report.figures import BLUE, GREY, VERMILION, blank_figure, new_figure

_ROW_INCHES = 0.15


def ranks(results: Results, *, metric: str = "") -> Figure:
    standings = Standings(results, metric=metric)
    if not (standings.candidates if standings.is_single else standings.families):
        return blank_figure("Mean ranks", standings.notes("There are too few methods to rank."))
    return _intervals(standings) if standings.is_single else _diagrams(standings)


def cliques(ranks: Floats, critical: float) -> list[tuple[int, int]]:
    """The first and last of each longest run of ascending ranks that spans under `critical`."""
    ends = np.searchsorted(ranks, ranks + critical) - 1
    return [(i, int(end)) for i, end in enumerate(ends) if end > max([i, *ends[:i]])]


def _short_labels(standings: Standings, family: str) -> dict[str, str]:
    label = standings.labels.__getitem__ if family == PLAIN else standings.preprocessing
    return {method: label(method) for method in standings.families[family]}


def _diagrams(standings: Standings) -> Figure:
    panels = []
    for family, methods in standings.families.items():
        mean = standings.mean_ranks(methods).rename(_short_labels(standings, family))
        critical = critical_difference(len(methods), len(standings.datasets))
        panels.append((family, mean, critical, cliques(mean.to_numpy(), critical)))
    rows = [(len(mean) + 1) // 2 + len(bars) / 2 + 1 for _, mean, _, bars in panels]
    legend = (
        f"Mean rank by {standings.metric.title} over {len(standings.datasets)} datasets, within "
        "each family; 1 is best. A bar joins methods that Nemenyi's test cannot tell apart at the "
        "5% level. Ranks ignore the size of a gain, so the advice does not rest on this figure."
    )
    height = 0.4 + 0.5 * len(rows) + _ROW_INCHES * sum(rows)
    figure, body = new_figure("Critical-difference diagrams", height, standings.notes(legend))
    grid = body.subplots(len(rows), squeeze=False, height_ratios=rows)[:, 0]
    for axes, (family, mean, critical, bars) in zip(grid, panels, strict=True):
        axes.set_title(f"{family} (critical difference {critical:.2f})")
        _draw_diagram(axes, mean, bars)
    return figure


def _draw_diagram(axes: Axes, mean: pd.Series, bars: list[tuple[int, int]]) -> None:
    count, half, top = len(mean), (len(mean) + 1) // 2, len(bars) / 2 + 1
    for place, (label, rank) in enumerate(mean.items()):
        is_left = place < half
        y, edge = top + (place if is_left else count - 1 - place), 1 if is_left else count
        axes.plot([rank, rank, edge], [0, y, y], color=GREY, lw=0.6, clip_on=False)
        axes.annotate(
            f"{label}  {rank:.1f}" if is_left else f"{rank:.1f}  {label}",
            (edge, y),
            xytext=(-4 if is_left else 4, 0),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="center",
            fontsize=7.5,
            annotation_clip=False,
        )
    for level, ends in enumerate(bars, 1):
        axes.plot(mean.iloc[list(ends)], [level / 2] * 2, color=BLUE, lw=2.2)
    axes.set(xlim=(1, count), ylim=(top + half - 0.5, 0), yticks=[])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)


def _intervals(standings: Standings) -> Figure:
    score = standings.figures["score"]
    legend = (
        "Each method's mean on test rows with its 95% interval, by Nadeau and Bengio's correction "
        "for splits that overlap."
    )
    legend += " The dotted line is the baseline." * (BASELINE in score)
    title = f"{standings.scale.header} on {standings.entry['title']}"
    figure, body = new_figure(title, 0.9 + _ROW_INCHES * len(score), standings.notes(legend))
    axes, y = body.subplots(), np.arange(len(score))
    axes.hlines(y, *np.transpose(list(map(standings.interval, score.index))), color=BLUE, lw=0.9)
    axes.plot(score, y, "o", color=BLUE, ms=3.5)
    if BASELINE in score:
        axes.axvline(score[BASELINE], color=VERMILION, linestyle=":", linewidth=1)
    axes.set_yticks(y, score.index.map(standings.labels), fontsize=7.5)
    axes.set(xlabel=standings.scale.header, ylim=(len(y) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    return figure
