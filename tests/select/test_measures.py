"""Each measure against its definition, and each search against the paper's description."""

import math
from functools import reduce
from itertools import product

import numpy as np
import pandas as pd
import pytest
from reference import by_column

from softcut import FCMFuzzifier, FuzzyRoughApproximation, FuzzyRoughSelector, Partition
from softcut.inputs._table import read_table
from softcut.select._measures import (
    AveragedLikelihood,
    Budget,
    CompactDependency,
    FullDependency,
)
from softcut.select._memberships import (
    class_memberships,
    column_memberships,
    quantity_memberships,
)

JENSEN_SHEN = pd.DataFrame(
    {
        "a": [-0.4, -0.4, -0.3, 0.3, 0.2, 0.2],
        "b": [-0.3, 0.2, -0.4, -0.3, -0.3, 0],
        "c": [-0.5, -0.1, -0.3, 0, 0, 0],
    }
)
DECISIONS = ["no", "yes", "no", "yes", "yes", "no"]
NEGATIVE_AND_ZERO = Partition(
    [[[-np.inf, -np.inf, -0.5, 0], [-0.5, 0, 0, 0.5]]] * 3, names=list("abc")
)


@pytest.mark.parametrize(
    ("columns", "sixths"),
    [("a", 2), ("b", 2.4), ("c", 1.6), ("ab", 3.4), ("ac", 3.2), ("bc", 3.2), ("abc", 3.4)],
)
def test_jensen_and_shens_dependency_degrees(columns, sixths):
    result = FuzzyRoughApproximation(
        JENSEN_SHEN, DECISIONS, NEGATIVE_AND_ZERO, columns=list(columns)
    )
    assert 6 * result.dependency == pytest.approx(sixths)


@pytest.mark.parametrize("domain", ["compact", "full"])
@pytest.mark.parametrize("algorithm", ["frsar", "bhatt"])
def test_jensen_and_shens_search_takes_b_then_a_and_stops_on_the_tie(algorithm, domain):
    selector = FuzzyRoughSelector(algorithm=algorithm, domain=domain, partitioner=NEGATIVE_AND_ZERO)
    trace = selector.fit(JENSEN_SHEN, DECISIONS).trace_
    assert trace["column"].dropna().tolist() == ["b", "a"]
    np.testing.assert_allclose(6 * trace["score"], [2.4, 3.4, 3.4])
    assert (trace["nodes"].tolist(), selector.status_) == ([3, 2, 1], "no_gain")


class Case:
    """A random table with ties, missing values and a nominal column; its sets may leave gaps."""

    def __init__(self, seed, shares=False):
        rng, self.shares, n = np.random.default_rng(seed), shares, 40
        numbers = rng.normal(size=(n, 4)).round(1)
        self.y = numbers[:, 0] + numbers[:, 1] + rng.normal(size=n)
        numbers[:, 1:3][rng.random((n, 2)) < 0.1] = np.nan
        self.X = pd.DataFrame(numbers, columns=list("abcd"))
        self.X["kind"] = pd.Categorical(rng.integers(rng.choice([3, 30]), size=n))
        shape, level = rng.choice(["hull", "neighbours"]), rng.choice([0.1, 0.7])
        fuzzifier = FCMFuzzifier(n_sets=rng.integers(2, 4), shape=shape, hull_level=level)
        self.partition = fuzzifier.fit(self.X).partition_
        self.sets = [self.completed(each) for each in by_column(self.partition, self.X)]
        if seed % 2:
            self.target = fuzzifier.fit(self.y[:, None]).partition_
            self.classes = self.completed(self.target.memberships(self.y[:, None]))
        else:
            self.target, self.y = None, np.digitize(self.y, [-0.5, 0.5])
            self.classes = np.eye(3)[:, self.y]

    def completed(self, degrees):
        """By set and row, with a set for the missing values."""
        absent, degrees = np.isnan(degrees[:, 0]), np.nan_to_num(degrees.T)
        if self.shares:
            absent = degrees.sum(axis=0) == 0
            degrees = degrees / np.where(absent, 1, degrees.sum(axis=0))
        return np.vstack([degrees, absent]) if absent.any() else degrees

    def measure(self, kind):
        table = read_table(self.X, self.partition.columns)
        if self.target is None:
            classes = class_memberships(self.y)
        else:
            classes = quantity_memberships(self.target, self.y, shares=self.shares)
        cells = column_memberships(self.partition, table, shares=self.shares)
        return kind(cells, classes, Budget(math.inf))

    def approximations(self, columns):
        terms = np.array([np.min(t, axis=0) for t in product(*(self.sets[j] for j in columns))])
        terms = terms[terms.any(axis=1)]
        lower = np.maximum(1 - terms[:, None], self.classes).min(axis=2)
        upper = np.minimum(terms[:, None], self.classes).max(axis=2)
        return lower, upper, np.minimum(terms, lower.max(axis=1)[:, None]).max(axis=0, initial=0)

    def gamma(self, columns):
        return self.approximations(columns)[2].mean()

    def likelihood(self, chosen, candidate, most_terms):
        n_rows, prior = len(self.y), self.classes.mean(axis=1)
        terms = np.ones((1, n_rows))
        for column in chosen:
            terms = (terms[:, None] * self.sets[column]).reshape(-1, n_rows)
            terms = terms * (terms >= np.sort(terms, axis=0)[-most_terms:][0] * (1 - 1e-12))
            terms /= terms.sum(axis=0)
        terms, total = (terms[:, None] * candidate).reshape(-1, n_rows), 0.0
        terms = terms[terms.any(axis=1)]
        for row in range(n_rows):
            others = self.classes.copy()
            others[:, row] = prior
            expected = terms[:, row] @ (terms @ others.T / terms.sum(axis=1)[:, None])
            total += self.classes[:, row] @ np.log(expected)
        return total / n_rows


@pytest.mark.parametrize("seed", range(16))
def test_compact_and_full_gamma_equal_the_definition(seed):
    case, order = Case(seed), np.random.default_rng(seed).permutation(5)
    compact, full = case.measure(CompactDependency), case.measure(FullDependency)
    for depth in range(4):
        chosen, rest = order[:depth].tolist(), order[depth:]
        ours, theirs = (m.scores(reduce(m.child, chosen, m.root), rest) for m in (compact, full))
        np.testing.assert_array_equal(ours, theirs)
        np.testing.assert_allclose(ours, [case.gamma([*chosen, j]) for j in rest], atol=1e-14)
    assert compact.budget.spent < full.budget.spent


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("columns", [[1], [4, 2, 0]])
def test_public_approximations_equal_the_definition(seed, columns):
    case = Case(seed)
    result = FuzzyRoughApproximation(
        case.X, case.y, case.partition, columns=columns, target_partition=case.target
    )
    found = result.lower, result.upper, result.positive_region
    for ours, expected in zip(found, case.approximations(columns), strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-14)
    assert result.lower.index.names == case.X.columns[columns].tolist()
    assert result.lower.index.is_unique


def test_rows_in_no_term_are_outside_the_positive_region():
    result = FuzzyRoughApproximation(JENSEN_SHEN + 9, DECISIONS, NEGATIVE_AND_ZERO)
    assert (result.dependency, len(result.lower)) == (0, 0)


@pytest.mark.parametrize("columns", [[], ["z"], "a"])
def test_bad_columns_of_an_approximation_are_refused(columns):
    with pytest.raises(ValueError, match="column"):
        FuzzyRoughApproximation(JENSEN_SHEN, DECISIONS, NEGATIVE_AND_ZERO, columns=columns)


@pytest.mark.parametrize("seed", range(12))
def test_the_averaged_measure_equals_the_definition(seed):
    case, rng = Case(seed, shares=True), np.random.default_rng(seed)
    measure, order = case.measure(AveragedLikelihood), rng.permutation(5)
    # Small enough for these tables to be pruned, and scored in several blocks.
    measure.TERMS_PER_ROW, measure._BLOCK_SETS = most, _ = (3, 7) if seed % 3 else (16, 192)
    orders = np.array([np.arange(40), rng.permutation(40)])
    assert measure.empty_score() == pytest.approx(case.likelihood([], np.ones((1, 40)), most))
    for depth in range(4):
        chosen, rest = order[:depth].tolist(), order[depth:]
        scores = measure.shuffled_scores(reduce(measure.child, chosen, measure.root), rest, orders)
        expected = [
            [case.likelihood(chosen, case.sets[j][:, o], most) for j in rest] for o in orders
        ]
        np.testing.assert_allclose(scores, expected, atol=1e-10)


def slow_search(case, algorithm, look_ahead):
    def gamma(*more):
        return round(case.gamma([*chosen, *more]), 10)

    chosen, remaining, previous = [], list(range(5)), 0
    while remaining and previous < 1:
        scores = {column: gamma(column) for column in remaining}
        best, running = max(scores.values()), previous
        if best <= previous:
            break
        for column, score in scores.items():
            if algorithm != "frsar" and score < running:
                remaining.remove(column)
            if algorithm == "bhatt_listing":
                running = max(running, score)
        tied = [column for column, score in scores.items() if score == best]
        if look_ahead and len(tied) > 1:
            tied.sort(key=lambda j: -max(gamma(j, k) for k in remaining if k != j))
        chosen.append(tied[0])
        remaining.remove(tied[0])
        previous = best
    return chosen


@pytest.mark.parametrize("seed", range(10))
def test_searches_follow_their_description(seed):
    case = Case(seed)
    task = "classification" if case.target is None else "regression"
    given = {"partitioner": case.partition, "target_partitioner": case.target, "task": task}
    for algorithm, ties in product(["frsar", "bhatt", "bhatt_listing"], ["first", "lookahead"]):
        expected = slow_search(case, algorithm, ties == "lookahead")
        for domain in "compact", "full":
            selector = FuzzyRoughSelector(algorithm=algorithm, ties=ties, domain=domain, **given)
            assert selector.fit(case.X, case.y).selected_.tolist() == expected
