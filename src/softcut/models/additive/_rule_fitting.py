"""From training rows to a `RuleList` with short numbers."""

from dataclasses import replace

import numpy as np

from softcut._types import Floats
from softcut.models.additive._candidates import Candidates, first_conditions
from softcut.models.additive._columns import MOST_COLUMNS, screen, varying_columns
from softcut.models.additive._conditions import Condition, Ramp, Rule, degrees
from softcut.models.additive._core import FREE, fit_effects
from softcut.models.additive._rule_list import RuleList
from softcut.models.additive._sample import Sample
from softcut.models.additive._search import Search
from softcut.models.additive._sum import all_short, short
from softcut.models.additive._weak_rules import SHARE_BY_CHANCE, with_weak_rules

MOST_RULES = 1000
# The search sees so many rows × conditions, and these × outputs. The effects come from all rows.
_SEARCH_CELLS, _SEARCH_WORK = 8_000_000, 20_000_000
_FEWEST_ROWS, _FEWEST_ROWS_A_CLASS = 1000, 20


def fit_rules(sample: Sample, max_rules: int) -> RuleList:
    found, priors, noise = _search(sample, max_rules)
    distinct = {_plain(rule, sample): prior for rule, prior in zip(found, priors[1:], strict=True)}
    rules, precisions = list(distinct), np.array([FREE, *distinct.values()])
    design = np.array([degrees(rule, sample.values) for rule in [(), *rules]])
    target = replace(sample.target(), noise=noise)
    fit = fit_effects(design, target, precisions, target.start(len(design)))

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
    return RuleList(
        sample.columns, sample.classes, base, kept, effects[order], coverages[order].round(9)
    )


def _search(sample: Sample, max_rules: int) -> tuple[list[Rule], Floats, float | None]:
    """The rules, the prior precisions of the effects, and a quantity's noise."""
    varying = varying_columns(sample)
    ranked, n_telling = screen(sample, varying, SHARE_BY_CHANCE)
    columns = ranked[:MOST_COLUMNS] if len(varying) > MOST_COLUMNS else varying
    costs = {c: cost for j in columns for c, cost in first_conditions(sample, j).items()}
    if not costs:
        return [], np.array([FREE]), sample.target().noise
    n_rows = min(_SEARCH_CELLS, _SEARCH_WORK // max(len(sample.classes), 1)) // len(costs)
    seen = sample.at_most(max(n_rows, _FEWEST_ROWS, _FEWEST_ROWS_A_CLASS * len(sample.classes)))
    search = Search(Candidates(seen, costs), seen.target(), len(varying), n_telling)
    search.run(max_rules)
    return *with_weak_rules(search, ranked, max_rules), search.target.noise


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
