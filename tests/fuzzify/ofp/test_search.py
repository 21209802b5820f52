"""Phase 2."""

import numpy as np
import pytest
import reference
from reference import messy_table
from sklearn.datasets import load_iris

from softcut import BagOFPDiscretizer, OFPDiscretizer, Partition
from softcut.fuzzify.ofp import _fitness, _memo
from softcut.fuzzify.ofp._entropy import take_xlogx
from softcut.fuzzify.ofp._genetic import OFF, Genes, breed, random_population
from softcut.fuzzify.ofp._ofp import _search_problem
from softcut.inputs._table import as_frame, learn_columns, read_table
from softcut.partition import branch_shares

GENES = Genes(np.array([1.0, 2, 6, 9, 0.5]), np.array([0, 4, 5]), np.array([[0.0, 10], [0, 0.6]]))


def search_problem(X, y, candidates):
    frame = as_frame(X)
    columns = learn_columns(frame, None)
    table = read_table(frame, columns)
    nominal = np.array([categories is not None for categories in columns.categories])
    given = Partition([None] * len(columns), categories=columns.categories)
    cells = branch_shares(given, table, np.flatnonzero(nominal))
    candidates = {column: np.array(cuts) for column, cuts in candidates.items()}
    return columns, *_search_problem(table, y, candidates, np.flatnonzero(~nominal), cells)


def test_fitness_has_the_reference_values_on_iris():
    cuts = {0: [5.55, 6.15], 1: [2.95, 3.35], 2: [2.45, 4.75], 3: [0.8, 1.75]}
    _, _, fitness = search_problem(*load_iris(return_X_y=True), cuts)
    fitness.use_samples(np.ones((150, 1)))
    population = np.array([[OFF] * off + [0.0] * (8 - off) for off in (6, 4, 0)])
    assert fitness(population) == pytest.approx([0.2107, 0.4042, 0.4267], abs=5e-5)


@pytest.mark.parametrize("n_samples", [1, 5, 30, 400])
@pytest.mark.parametrize("outlier", [3.0, -1e30])
def test_fitness_matches_its_definition(n_samples, outlier):
    rng = np.random.default_rng(n_samples)
    X, y = messy_table(n_samples)
    X.loc[0, "a"] = outlier
    columns, genes, fitness = search_problem(X, y, {0: [-0.5, 0.15, 0.7, 1.45], 2: [-0.25, 0.3]})
    distinct = rng.poisson(1, (len(y), min(n_samples, 5))).astype(float)
    fitness.use_samples(np.tile(distinct, n_samples // distinct.shape[1]))
    population = np.minimum(random_population(6, genes, rng), 5)
    for individual, score in zip(population, fitness(population), strict=True):
        a, c = ((individual != OFF) & ((np.arange(6) < 4) == first) for first in (True, False))
        partition = Partition.from_cuts(
            [genes.cuts[a], [], genes.cuts[c], []],
            half_widths=[individual[a], [], individual[c], []],
            categories=columns.categories,
        )
        expected = np.mean([reference.fitness(partition, X, y, w) for w in distinct.T])
        assert score == pytest.approx(expected, abs=2e-6)


@pytest.mark.parametrize("memo_bytes", [2**20, 10_000, 1])
def test_remembered_sets_score_as_new_ones_do(memo_bytes, monkeypatch):
    monkeypatch.setattr(_memo, "MAX_MEMO_BYTES", memo_bytes)
    rng, (X, y) = np.random.default_rng(0), messy_table(2)
    _, genes, fitness = search_problem(X, y, {0: [-0.5, 0.15, 0.7, 1.45], 2: [-0.25, 0.3]})
    samples, generations = rng.poisson(1, (len(y), 5)).astype(float), []
    fitness.use_samples(samples)
    population = random_population(20, genes, rng)
    for _ in range(15):
        generations.append((population, scores := fitness(population)))
        population = breed(population, scores, genes, 0.8, 0.2, True, rng)
    for population, scores in generations:
        fitness.use_samples(samples)
        np.testing.assert_array_equal(fitness(population), scores)


def test_the_fast_logarithm_is_accurate():
    x = np.append(np.geomspace(1e-12, 1e7, 50_000), [0, 1, -1e-9]).astype(np.float32)
    exact = _fitness._xlogx(x.astype(float).clip(0))
    take_xlogx(found := x.copy())
    assert np.all(np.abs(found - exact) <= 3e-7 * np.maximum(x, np.abs(exact)) + 1e-18)


@pytest.mark.parametrize("per_gene", [True, False])
@pytest.mark.parametrize("mutation_rate", [0.0, 0.1, 1.0])
def test_every_child_is_valid_and_the_best_parent_survives(mutation_rate, per_gene):
    rng = np.random.default_rng(0)
    population = random_population(21, GENES, rng)
    for _ in range(30):
        fitness = rng.random(21)
        best = population[fitness.argmax()]
        population = breed(population, fitness, GENES, 1.0, mutation_rate, per_gene, rng)
        np.testing.assert_array_equal(population[0], best)
        for individual in population:
            active = individual != OFF
            assert active.any()
            assert individual[4] <= 0.6 - 0.5
            cuts, widths = GENES.cuts[:4][active[:4]], individual[:4][active[:4]]
            rooms = np.diff([0.0, *cuts, 10])
            rooms[1:-1] /= 2
            assert np.all((widths >= 0) & (widths <= np.minimum(rooms[:-1], rooms[1:])))


def test_operators_act_at_their_stated_rates():
    rng, size = np.random.default_rng(0), 4001
    genes = Genes(np.arange(1.0, 21), np.array([0, 20]), np.array([[0.0, 21]]))
    same = np.full((size, 20), 0.25)
    mutated = breed(same, np.zeros(size), genes, 0.0, 0.1, True, rng)
    assert (mutated == OFF).mean(axis=0) == pytest.approx(np.full(20, 0.05), abs=0.012)
    assert (mutated != 0.25).mean() == pytest.approx(0.1, abs=0.004)
    changed = breed(same, np.zeros(size), genes, 0.0, 0.5, False, rng) != 0.25
    assert changed.sum(axis=1).max() == 1
    assert changed.mean(axis=0) == pytest.approx(np.full(20, 0.5 / 20), abs=0.009)

    marked = same * rng.random((size, 1))
    crossed = breed(marked, np.zeros(size), genes, 0.8, 0.0, True, rng)
    points = (np.diff(crossed) != 0).sum(axis=1)
    assert (points.max(), points.mean()) == (1, pytest.approx(0.8, abs=0.03))
    # The better of two uniform draws has mean 2/3.
    selected = breed(marked, marked[:, 0].copy(), genes, 0.0, 0.0, True, rng)
    assert selected.mean() / 0.25 == pytest.approx(2 / 3, abs=0.02)


def test_the_result_is_a_strong_partition_with_the_reported_fitness():
    X, y = messy_table(1)
    fitted = OFPDiscretizer(random_state=0).fit(X, y)
    history = fitted.fitness_history_
    assert len(history) == 251
    assert np.all(np.diff(history) >= 0)
    assert history[-1] > history[0]
    expected = reference.fitness(fitted.partition_, X, y, np.ones(len(y)))
    assert history[-1] == pytest.approx(expected, abs=2e-6)
    for column, memberships in enumerate(reference.by_column(fitted.partition_, X.dropna())):
        np.testing.assert_allclose(memberships.sum(axis=1), 1)
        candidates = fitted.candidates_.cuts[column]
        assert all(np.isclose(cut, candidates).any() for cut in fitted.cuts_[column])


def test_samples_are_drawn_once_or_for_each_call():
    X, y = messy_table(0)
    settings = {"population_size": 6, "n_generations": 20, "beta": 3, "random_state": 0}
    once = BagOFPDiscretizer(**settings).fit(X, y)
    anew = BagOFPDiscretizer(resample="each_call", **settings).fit(X, y)
    assert once.candidates_ == anew.candidates_
    assert np.all(np.diff(once.fitness_history_) >= 0)
    assert np.any(np.diff(anew.fitness_history_) < 0)


@pytest.mark.parametrize("beta", [1, 30])
def test_a_pool_is_as_noisy_as_new_samples(beta):
    rng, (X, y) = np.random.default_rng(0), load_iris(return_X_y=True)
    _, _, fitness = search_problem(X, y, {0: [5.55], 2: [2.45, 4.75]})
    copies, scores = np.full((200, 3), 0.1), {}
    for resample in "once", "pool", "each_call":
        score = BagOFPDiscretizer(beta=beta, resample=resample)._scorer(fitness, len(y), rng)
        scores[resample] = score(copies)
    assert np.ptp(scores["once"]) == 0
    assert scores["pool"].std() == pytest.approx(scores["each_call"].std(), rel=0.3)
    assert scores["pool"].mean() == pytest.approx(scores["each_call"].mean(), rel=0.03)


def test_mutation_per_reaches_the_search():
    X, y = messy_table(0)
    settings = {"delta": 3, "beta": 1, "n_generations": 30, "random_state": 0}
    by_gene = BagOFPDiscretizer(**settings).fit(X, y)
    by_individual = BagOFPDiscretizer(mutation_per="individual", **settings).fit(X, y)
    assert by_gene.fitness_history_[0] == by_individual.fitness_history_[0]
    assert by_gene.partition_ != by_individual.partition_
    with pytest.raises(ValueError, match="mutation_per"):
        OFPDiscretizer(mutation_per="cut").fit(X, y)


def test_the_defaults_are_the_papers():
    paper = {"population_size": 100, "n_generations": 250, "crossover_rate": 0.8}
    paper |= {"mutation_rate": 0.1}
    assert paper.items() <= OFPDiscretizer().get_params().items()
    assert (paper | {"delta": 20, "beta": 30}).items() <= BagOFPDiscretizer().get_params().items()


def test_encodings_and_their_names():
    X, y = messy_table(0)
    fitted = (
        OFPDiscretizer(n_generations=5, random_state=0).set_output(transform="pandas").fit(X, y)
    )
    memberships = fitted.transform(X)
    assert list(memberships)[-3:] == ["colour_blue", "colour_green", "colour_red"]
    onehot = fitted.set_params(encode="onehot").transform(X)
    codes = fitted.set_params(encode="ordinal").transform(X)
    assert codes.isna().equals(X.isna())
    known = X["a"].notna()
    for table in memberships, onehot:
        strongest = table.filter(regex="^a_")[known].to_numpy().argmax(axis=1)
        np.testing.assert_array_equal(strongest, codes["a"][known])
    assert (onehot.filter(regex="^a_")[~known] == 0).all(axis=None)


def test_a_search_past_the_memory_limit_is_refused(monkeypatch):
    monkeypatch.setattr(_fitness, "MAX_TABLE_BYTES", 1000)
    with pytest.raises(ValueError, match="fewer rows"):
        BagOFPDiscretizer().fit(*messy_table(0))
