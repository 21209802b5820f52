"""The decision rules that serve any paper. data/claims.yaml puts them in words."""

from functools import reduce
from operator import getitem

import numpy as np

from softcut._types import Floats
from softcut.study.claims.finding import Finding, NotTestable, decide, tested_on
from softcut.study.report.tables import significant
from softcut.study.results import Results
from softcut.study.statistics import ALPHA, holm, least_p, wilcoxon_as_in_r, wilcoxon_exact


def _of(count: int | np.integer, ran: list[str]) -> str:
    return f"{count} of {len(ran)} dataset{'s' * (len(ran) > 1)}"


def _leads(results: Results, ran: list[str], method: str, rivals: list[str]) -> Floats:
    """A row for each dataset, and a column for each rival."""
    means = [[results.differences(name, method, rival).mean() for rival in rivals] for name in ran]
    return np.round(means, 10)


def _corrected(results: Results, ran: list[str], method: str, rivals: list[str]) -> Floats:
    tests = [[results.corrected_p(name, method, rival) for rival in rivals] for name in ran]
    return np.array([holm(each) for each in tests])


def level(
    results: Results,
    *,
    method: str,
    datasets: list[str],
    at: list[str | int],
    points: list[float],
    two_sided: bool = False,
) -> Finding:
    """`at` is the path to the published accuracy, within a dataset's published figures."""
    ran = tested_on(results, datasets, method)
    ours = np.mean([results.percent(name, method)[0] for name in ran])
    theirs = np.mean([reduce(getitem, at, results.paper(name)) for name in ran])  # type: ignore[arg-type]
    measured = f"{ours:.2f}%"
    if len(ran) < len(datasets):
        measured += f" on {_of(len(ran), datasets)}, where the paper has {theirs:.2f}%"
    gap = abs(theirs - ours) if two_sided else theirs - ours
    return decide(measured, fully=gap <= points[0], partly=gap <= points[1])


def lead(results: Results, *, method: str, rivals: list[str], datasets: list[str]) -> Finding:
    ran = tested_on(results, datasets, method, *rivals)
    leads = _leads(results, ran, method, rivals)
    is_ahead = (2 * (leads > 0).sum(axis=0) > len(ran)).all()
    whom = "the hardest rival" if len(rivals) > 1 else "its rival"
    measured = f"Ahead of {whom} on {_of((leads > 0).sum(axis=0).min(), ran)}"
    # Errors have the units of their targets, so they cannot be averaged or ranked together.
    same_units = not any(results.datasets[name]["regression"] for name in ran)
    if same_units:
        measured += f"; mean lead {100 * leads.mean(axis=0).min():z.2f} points"
        is_ahead &= (leads.mean(axis=0) > 0).all()
    if same_units and least_p(len(ran), len(rivals)) < ALPHA:
        p = holm([wilcoxon_exact(column)[0] for column in leads.T]).max()
        return decide(f"{measured}; p = {p:.3f}", fully=is_ahead and p < ALPHA, partly=is_ahead)
    wins = ((leads > 0) & (_corrected(results, ran, method, rivals) < ALPHA)).sum(axis=0).min()
    measured += f"; significantly ahead on {wins}"
    return decide(measured, fully=is_ahead and 2 * wins > len(ran), partly=is_ahead)


def lead_on_each(
    results: Results, *, method: str, rival: str, datasets: list[str], corrected: bool
) -> Finding:
    ran = tested_on(results, datasets, method, rival)
    ahead = _leads(results, ran, method, [rival])[:, 0] > 0
    if corrected:
        p = _corrected(results, ran, method, [rival])[:, 0]
    else:
        p = np.array([wilcoxon_as_in_r(results.differences(name, method, rival)) for name in ran])
    wins = ahead & (p < ALPHA)
    measured = f"Ahead on {_of(ahead.sum(), ran)}, significantly on {wins.sum()}"
    return decide(measured, fully=wins.all(), partly=ahead.all() or wins.mean() > 0.5)


def no_difference(
    results: Results, *, method: str, rival: str, datasets: list[str], points: float
) -> Finding:
    ran = tested_on(results, datasets, method, rival)
    mean = 100 * _leads(results, ran, method, [rival]).mean()
    differing = (holm(_corrected(results, ran, method, [rival])[:, 0]) < ALPHA).sum()
    measured = f"Mean lead {mean:z.2f} points; a significant difference on {_of(differing, ran)}"
    signs = abs(mean) <= points, differing == 0
    return decide(measured, fully=all(signs), partly=any(signs))


def extreme(
    results: Results,
    *,
    method: str,
    rivals: list[str],
    datasets: list[str],
    metric: str,
    lowest: bool = False,
    exceptions: int = 0,
    unit: str,
    scale: float = 1,
) -> Finding:
    """The method has the highest or the lowest mean of a metric, on all datasets but a few.

    Without rivals, the metric is a ratio, and its rival is 1.
    """
    ran, sign = tested_on(results, datasets, method, *rivals), -1 if lowest else 1
    means = np.array([[results.mean(name, m, metric) for m in (method, *rivals)] for name in ran])
    if not rivals:
        means = np.column_stack([means, np.ones(len(ran))])
    if np.isnan(means).any():
        raise NotTestable(f"This run does not record {metric}")
    table = sign * np.round(means, 10)
    ours, best = table[:, 0], table[:, 1:].max(axis=1)
    wins = (ours > best).sum()
    figures = (significant(sign * scale * values.mean()) for values in (ours, best))
    measured = "Holds on {}; on average {} against {} {}".format(_of(wins, ran), *figures, unit)
    on_most = 2 * wins > len(ran)
    return decide(measured, fully=on_most and wins >= len(ran) - exceptions, partly=on_most)


def untestable(results: Results, *, reason: str) -> Finding:
    raise NotTestable(reason)
