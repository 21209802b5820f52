"""From training rows to a `RuleList` with short numbers."""

import warnings
from dataclasses import replace

import numpy as np

from softcut._types import Floats
from softcut.models.additive._candidates import MOST_CATEGORIES, Candidates, first_conditions
from softcut.models.additive._columns import category_sets, screen, varying_columns
from softcut.models.additive._conditions import Condition, Ramp, Rule, degrees
from softcut.models.additive._core import FREE, Target, fit_effects
from softcut.models.additive._rule_list import RuleList
from softcut.models.additive._sample import Sample
from softcut.models.additive._search import Search
from softcut.models.additive._sum import all_short, short
from softcut.models.additive._weak_rules import SHARE_BY_CHANCE, with_weak_rules

MOST_RULES = 1000
# The search sees the strongest columns: so many, or as many as there may be rules.
_SEARCHED_COLUMNS = 100
# The search sees so many rows × conditions, and these × outputs. The effects come from all rows.
_SEARCH_CELLS, _SEARCH_WORK = 8_000_000, 20_000_000
_FEWEST_ROWS, _FEWEST_ROWS_A_CLASS = 1000, 20
# The search fits a condition to the rows about as closely as so many free effects would.
_CONDITION_FREEDOM = 2.5


def fit_rules(sample: Sample, max_rules: int) -> RuleList:
    found, priors, noise = _search(sample, max_rules)
    distinct = {_plain(rule, sample): prior for rule, prior in zip(found, priors[1:], strict=True)}
    rules, precisions = list(distinct), np.array([FREE, *distinct.values()])
    design = np.array([degrees(rule, sample.values) for rule in [(), *rules]])
    target = replace(sample.target(), noise=noise)
    fit = fit_effects(design, target, precisions, target.start(len(design)))
    _warn_of_unnamed_categories(sample, target.with_noise_of(fit.scores, len(design)), fit.scores)

    centre, spread = sample.units()
    room = sample.room(target.with_noise_of(fit.scores, len(design)).resolution)
    effects = all_short(spread * fit.effects[:, 1:].T, room)
    coverages = design[1:] @ sample.shares
    # The base makes up for what rounding took from the average row.
    lost = coverages @ (spread * fit.effects[:, 1:].T - effects)
    base = all_short(centre + spread * fit.effects[:, 0] + lost, room)
    sizes = np.abs(fit.effects[:, 1:]).max(axis=0) * design[1:].std(axis=1)
    order = [k for k in np.argsort(-sizes.round(9), kind="stable") if effects[k].any()]
    kept = tuple(rules[k] for k in order)
    model = RuleList(
        sample.columns, sample.classes, base, kept, effects[order], coverages[order].round(9)
    )
    if sample.classes:
        return model
    n_used = 1 + _CONDITION_FREEDOM * sum(map(len, kept))
    return replace(model, ranges=sample.ranges(base + effects[:, 0] @ design[1:], n_used))


def _search(sample: Sample, max_rules: int) -> tuple[list[Rule], Floats, float | None]:
    """The rules, the prior precisions of the effects, and a quantity's noise."""
    varying = varying_columns(sample)
    ranked, n_telling, _ = screen(sample, varying, SHARE_BY_CHANCE)
    columns = sorted(ranked[: max(_SEARCHED_COLUMNS, max_rules)])
    costs = {c: cost for j in columns for c, cost in first_conditions(sample, j).items()}
    if not costs:
        return [], np.array([FREE]), sample.target().noise
    n_rows = min(_SEARCH_CELLS, _SEARCH_WORK // max(len(sample.classes), 1)) // len(costs)
    seen = sample.at_most(max(n_rows, _FEWEST_ROWS, _FEWEST_ROWS_A_CLASS * len(sample.classes)))
    search = Search(Candidates(seen, costs), seen.target(), len(varying), n_telling)
    search.run(max_rules)
    return *with_weak_rules(search, ranked, max_rules), search.target.noise


def _warn_of_unnamed_categories(sample: Sample, target: Target, scores: Floats) -> None:
    """Warns if a column has too many categories to name, and they explain much of what is left."""
    slopes, curvatures = target.derivatives(scores)
    for column in np.flatnonzero(~sample.columns.is_numeric).tolist():
        if len(sets := category_sets(sample, column)) <= MOST_CATEGORIES:
            continue
        owners = np.searchsorted([each[-1] for each in sets], sample.values[column])
        sums, sizes = ([np.bincount(owners, row) for row in each] for each in (slopes, curvatures))
        # Each category's squared pull, less what chance gives it.
        excess = (np.square(sums) - sizes) / np.add(sizes, 1)
        is_clear = excess.sum() > 5 * np.sqrt((excess**2).sum())
        if is_clear and excess.sum() > 0.02 * sample.weights.sum():
            warnings.warn(
                f"The target depends on more categories of column {sample.columns.name(column)!r} "
                f"than the rules can hold. It has {len(sets):,}, and they can name "
                f"{MOST_CATEGORIES}. A scorecard gives points to every category.",
                stacklevel=5,
            )


def _plain(rule: Rule, sample: Sample) -> Rule:
    """With short ends. A lone condition may be turned round, since the base can make up for it."""
    if sample.partition is None:
        rule = tuple(map(_with_short_ends, rule))
    if len(rule) > 1:
        return rule
    rule = (replace(rule[0], negated=False),)
    is_common = degrees(rule, sample.values) @ sample.shares > 0.6
    is_listed = len(getattr(rule[0], "codes", ())) == 1
    return (replace(rule[0], negated=bool(is_common and not is_listed)),)


def _with_short_ends(condition: Condition) -> Condition:
    if not isinstance(condition, Ramp):
        return condition
    width = condition.high - condition.low
    return replace(condition, low=short(condition.low, width), high=short(condition.high, width))
