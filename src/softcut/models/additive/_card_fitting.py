"""From training rows to a `Card`, each curve as smooth as the rows suggest.

A column's terms of one kind are a group, with one prior variance. The variances climb the marginal
likelihood by MacKay's updates, and lean on those of their kind in the other columns.
"""

from dataclasses import replace

import numpy as np

from softcut._types import Floats, Ints
from softcut.models.additive._bases import KINDS, Basis, choose_bases
from softcut.models.additive._card import Card, Curve
from softcut.models.additive._core import BLOCK_ROWS, FREE, Target, fit_effects
from softcut.models.additive._sample import Sample
from softcut.models.additive._sum import all_short

# The fit sees so many rows × terms, and these × terms × outputs.
MOST_CELLS, MOST_WORK = 40_000_000, 20_000_000_000
_FEWEST_ROWS_A_CLASS = 20
_N_ROUNDS = 8
# The prior variance of an effect, in log-odds or in a quantity's variance, before any is known.
_FIRST_VARIANCE = {"classes": 0.1, "quantity": 0.01}
# As much as so many effects: that first variance in its kind's, and its kind's in a group's.
_FIRST_WEIGHT, _KIND_WEIGHT = 0.5, 3.0
_LARGEST_VARIANCE = 100.0
# A curve that saves less deviance is left out.
_LEAST_SAVING = 0.5


def fit_card(sample: Sample, directions: Ints) -> Card:
    """`directions` has 1 for a column whose points must not fall, and -1 if they must not rise."""
    whole = sample.target()
    bases = choose_bases(sample, len(whole.values))
    starts = np.cumsum([1, *(len(each.kinds) for each in bases)])
    n_terms = int(starts[-1])
    n_rows = min(MOST_CELLS, MOST_WORK // (n_terms * len(whole.values))) // n_terms
    seen = sample.at_most(max(n_rows, _FEWEST_ROWS_A_CLASS * len(sample.classes)))
    design = np.ones((n_terms, len(seen.y)))
    for basis, start, end in zip(bases, starts, starts[1:], strict=False):
        cells = seen.values[basis.curve.column]
        for first in range(0, len(cells), BLOCK_ROWS):
            rows = slice(first, first + BLOCK_ROWS)
            design[start:end, rows] = basis.curve.at(cells[rows])

    effects, precisions, target = _smoothed(design, seen.target(), bases)
    constraints = _constraints(bases, starts, directions)
    if constraints is not None:
        effects = target.start(n_terms)  # which meets them
    fit = fit_effects(design, target, precisions, effects, tolerance=0.1, constraints=constraints)

    curves = [
        replace(basis.curve, points=fit.effects[:, start:end] @ basis.curve.points)
        for basis, start, end in zip(bases, starts, starts[1:], strict=False)
    ]
    curves = _worth_showing(curves, seen, target, fit.scores)

    # A draw of the rows changed the classes' odds, or the mean of a quantity.
    centre, spread = sample.units()[0], seen.units()[1]
    base = centre + spread * (fit.effects[:, 0] + (whole.start(1) - target.start(1))[:, 0])
    # Points stay apart even where every effect is slight.
    strongest = max(map(_size, curves), default=1)
    room = seen.room(np.clip(strongest, 0.1 * target.resolution, target.resolution))
    for k, curve in enumerate(curves):
        points = spread * curve.points
        if way := directions[curve.column]:  # the solver leaves rounding errors
            points[:, :-1] = way * np.maximum.accumulate(way * points[:, :-1], axis=1)
        curves[k] = replace(curve, points=all_short(points, room))
    kept = tuple(curve for curve in curves if curve.points.any())
    return Card(sample.columns, sample.classes, all_short(base, room), kept)


def _size(curve: Curve) -> float:
    return round(float(np.sqrt(curve.points**2 @ curve.coverages).max()), 9)


def _worth_showing(
    curves: list[Curve], sample: Sample, target: Target, scores: Floats
) -> list[Curve]:
    """The strongest first, without those that the training rows hardly miss."""
    kept, deviance = [], target.deviance(scores)
    # Many slight curves can matter together.
    limit = 1.01 * deviance + 4 * _LEAST_SAVING
    for curve in sorted(curves, key=_size):
        without = scores - curve.at(sample.values[curve.column])
        if (worse := target.deviance(without)) < min(deviance + _LEAST_SAVING, limit):
            scores, deviance = without, worse
        else:
            kept.append(curve)
    return kept[::-1]


def _smoothed(design: Floats, target: Target, bases: list[Basis]) -> tuple[Floats, Floats, Target]:
    """Effects to start from, each term's prior precision, and the target with its noise."""
    keys = [k * len(KINDS) + kind for k, basis in enumerate(bases) for kind in basis.kinds]
    distinct, groups = np.unique(np.array(keys, np.int64), return_inverse=True)
    kinds = distinct % len(KINDS)
    first = _FIRST_VARIANCE["classes" if target.noise is None else "quantity"]
    effects, precisions = target.start(len(design)), np.append(FREE, np.full(len(keys), 1 / first))
    for _ in range(_N_ROUNDS):
        fit = fit_effects(design, target, precisions, effects, n_steps=1)
        effects, target = fit.effects, target.with_noise_of(fit.scores, fit.freedoms.sum())
        squares = np.bincount(groups, (effects[:, 1:] ** 2).sum(axis=0))
        freedoms = np.bincount(groups, fit.freedoms[1:])
        pooled = np.bincount(kinds, squares) + _FIRST_WEIGHT * first
        pooled /= np.bincount(kinds, freedoms) + _FIRST_WEIGHT
        variances = (squares + _KIND_WEIGHT * pooled[kinds]) / (freedoms + _KIND_WEIGHT)
        precisions[1:] = 1 / variances.clip(max=_LARGEST_VARIANCE)[groups]
    return effects, precisions, target


def _constraints(bases: list[Basis], starts: Ints, directions: Ints) -> Floats | None:
    """For each step of a monotone curve, how far each term takes it in its direction."""
    rows = []
    for basis, start, end in zip(bases, starts, starts[1:], strict=False):
        if direction := directions[basis.curve.column]:
            steps = direction * np.diff(basis.curve.points[:, :-1]).T
            rows += list(np.pad(steps, [(0, 0), (start, starts[-1] - end)]))
    return np.array(rows) if rows else None
