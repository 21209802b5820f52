"""Kernels that fire fuzzy rules, and tune them.

`values[column, row]` is a table. `premises[rule, column]` is a trapezoid (a, b, c, d), which a
missing value satisfies. A rule's outcome is a number, or a class with a weight.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from softcut._types import Floats, Ints


class Rules(NamedTuple):
    premises: Floats
    # The number that a regression rule predicts, or the weight of a classification rule.
    outputs: Floats
    # Each rule's class. A regression has no classes.
    labels: Ints
    n_classes: int


class Tuning(NamedTuple):
    population_size: int
    n_generations: int
    crossover_rate: float
    mutation_rate: float


@njit(cache=True, nogil=True, error_model="numpy")
def fire(premise: Floats, values: Floats, product: bool, strengths: Floats) -> None:
    """Fill `strengths` with the product, or the least, of each row's memberships."""
    strengths[:] = 1.0
    for column in range(len(premise)):
        a, b, c, d = premise[column, 0], premise[column, 1], premise[column, 2], premise[column, 3]
        for row in range(len(strengths)):
            x = values[column, row]
            degree = (x - a if x < b else d - x) / (b - a if x < b else d - c)
            degree = max(degree, 0.0) if (x < b) | (x > c) else 1.0
            strengths[row] = strengths[row] * degree if product else min(strengths[row], degree)


@njit(cache=True, nogil=True)
def nearest_rules(premises: Floats, values: Floats, spans: Floats) -> Ints:
    """For each row, the rule whose cores are closest, in summed shares of the columns' spans."""
    n_rows = values.shape[1]
    nearest, least, distances = (
        np.zeros(n_rows, np.int64),
        np.full(n_rows, np.inf),
        np.empty(n_rows),
    )
    for rule in range(len(premises)):
        distances[:] = 0.0
        for column in range(len(values)):
            b, c = premises[rule, column, 1], premises[rule, column, 2]
            for row in range(n_rows):
                x = values[column, row]
                gap = b - x if x < b else x - c if x > c else 0.0
                distances[row] += min(gap / spans[column], 1.0)
        for row in range(n_rows):
            if distances[row] < least[row]:
                nearest[row], least[row] = rule, distances[row]
    return nearest


@njit(cache=True, inline="always")
def _add_votes(rules: Rules, rule: int, output: float, strengths: Floats, votes: Floats) -> None:
    """A class keeps its strongest weighted rule. A regression sums strengths × outputs, and both."""
    if rules.n_classes:
        label = rules.labels[rule]
        for row in range(len(strengths)):
            votes[label, row] = max(votes[label, row], output * strengths[row])
    else:
        for row in range(len(strengths)):
            votes[0, row] += output * strengths[row]
            votes[1, row] += strengths[row]


@njit(cache=True, nogil=True)
def rule_votes(rules: Rules, values: Floats) -> Floats:
    votes = np.zeros((max(rules.n_classes, 2), values.shape[1]))
    strengths = np.empty(values.shape[1])
    for rule in range(len(rules.premises)):
        fire(rules.premises[rule], values, rules.n_classes == 0, strengths)
        _add_votes(rules, rule, rules.outputs[rule], strengths, votes)
    return votes


class _Versions(NamedTuple):
    """By rule and slot, the versions of the rules. An individual is a slot for each rule."""

    premises: Floats
    outputs: Floats
    strengths: Floats


@njit(cache=True, error_model="numpy")
def _loss(
    rules: Rules, versions: _Versions, slots: Ints, y: Floats, nearest: Ints, votes: Floats
) -> float:
    """The training rows that are misclassified, or the sum of squared errors."""
    votes[:] = 0.0
    for rule in range(len(slots)):
        slot = slots[rule]
        _add_votes(rules, rule, versions.outputs[rule, slot], versions.strengths[rule, slot], votes)
    loss = 0.0
    for row in range(len(y)):
        if rules.n_classes:
            best, top = rules.labels[nearest[row]], 0.0
            for label in range(rules.n_classes):
                if votes[label, row] > top:
                    best, top = label, votes[label, row]
            loss += best != y[row]
        elif votes[1, row] > 0:
            loss += (votes[0, row] / votes[1, row] - y[row]) ** 2
        else:
            loss += (versions.outputs[nearest[row], slots[nearest[row]]] - y[row]) ** 2
    return loss


@njit(cache=True)
def _move(corners: Floats, step: float, rng: np.random.Generator) -> None:
    """Shift each finite corner, and put them back in order. A triangle stays one."""
    is_triangle = corners[1] == corners[2]
    if is_triangle:
        corners[2], corners[3] = corners[3], np.inf
    for k in range(4):
        corners[k] += step * (2 * rng.random() - 1)
        while k and corners[k] < corners[k - 1]:
            corners[k], corners[k - 1] = corners[k - 1], corners[k]
            k -= 1
    if is_triangle:
        corners[2], corners[3] = corners[1], corners[2]


@njit(cache=True, nogil=True)
def tune(
    rules: Rules,
    values: Floats,
    y: Floats,
    nearest: Ints,
    movable: Ints,
    spans: Floats,
    tuning: Tuning,
    rng: np.random.Generator,
) -> tuple[Rules, Floats]:
    """The best rules found, and the least loss at the start and after each generation.

    `movable` lists the columns whose sets may move. The position after the last column stands for
    a regression's output, and has its span. Children share their parents' versions of a rule, so
    only a mutated rule is fired again.
    """
    (n_rules, n_columns, _), size = rules.premises.shape, tuning.population_size
    product, votes = rules.n_classes == 0, np.empty((max(rules.n_classes, 2), len(y)))
    versions = _Versions(
        np.empty((n_rules, 2 * size + 1, n_columns, 4)),
        np.empty((n_rules, 2 * size + 1)),
        np.empty((n_rules, 2 * size + 1, len(y))),
    )
    for rule in range(n_rules):
        _copy(rules.premises[rule], versions.premises[rule, 0])
        versions.outputs[rule, 0] = rules.outputs[rule]
        fire(rules.premises[rule], values, product, versions.strengths[rule, 0])
    parents, children = np.zeros((size, n_rules), np.int64), np.zeros((size, n_rules), np.int64)
    losses = np.full(size, _loss(rules, versions, parents[0], y, nearest, votes))
    new_losses, in_use = np.empty(size), np.empty(2 * size + 1, np.bool_)
    history, best = np.full(tuning.n_generations + 1, losses[0]), 0

    for generation in range(tuning.n_generations):
        reach = 0.25 * (1 - generation / tuning.n_generations)
        for child in range(size):
            # The first child is the best parent, unchanged.
            mother = father = best
            cut, differs = n_rules, False
            if child:
                mother, father = _tournament(losses, rng), _tournament(losses, rng)
                if rng.random() < tuning.crossover_rate:
                    cut = int(rng.random() * n_rules)
            for rule in range(n_rules):
                children[child, rule] = parents[mother if rule < cut else father, rule]
                differs |= children[child, rule] != parents[mother, rule]
            if child and rng.random() < tuning.mutation_rate:
                rule, column = (
                    int(rng.random() * n_rules),
                    movable[int(rng.random() * len(movable))],
                )
                in_use[:] = False
                for other in range(size):
                    in_use[parents[other, rule]] = in_use[children[other, rule]] = True
                old, new = children[child, rule], 0
                while in_use[new]:
                    new += 1
                _copy(versions.premises[rule, old], versions.premises[rule, new])
                versions.outputs[rule, new] = versions.outputs[rule, old]
                if column == n_columns:
                    versions.outputs[rule, new] += reach * spans[column] * (2 * rng.random() - 1)
                else:
                    _move(versions.premises[rule, new, column], reach * spans[column], rng)
                fire(versions.premises[rule, new], values, product, versions.strengths[rule, new])
                children[child, rule], differs = new, True
            new_losses[child] = losses[mother]
            if differs:
                new_losses[child] = _loss(rules, versions, children[child], y, nearest, votes)
        parents, children, losses, new_losses, best = children, parents, new_losses, losses, 0
        for child in range(size):
            if losses[child] < losses[best]:
                best = child
        history[generation + 1] = losses[best]

    premises, outputs = np.empty_like(rules.premises), np.empty(n_rules)
    for rule in range(n_rules):
        _copy(versions.premises[rule, parents[best, rule]], premises[rule])
        outputs[rule] = versions.outputs[rule, parents[best, rule]]
    return Rules(premises, outputs, rules.labels, rules.n_classes), history


@njit(cache=True)
def _tournament(losses: Floats, rng: np.random.Generator) -> int:
    first, second = int(rng.random() * len(losses)), int(rng.random() * len(losses))
    return first if losses[first] <= losses[second] else second


@njit(cache=True)
def _copy(source: Floats, target: Floats) -> None:
    """Numba takes seconds to compile the assignment of an array to a slice."""
    for column in range(len(source)):
        for k in range(4):
            target[column, k] = source[column, k]
