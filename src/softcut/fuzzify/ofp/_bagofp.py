"""BAGOFP_CLASS: both phases, on bootstrap samples."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from softcut._types import Floats
from softcut.fuzzify.ofp._fitness import Fitness
from softcut.fuzzify.ofp._ofp import OFPDiscretizer
from softcut.inputs import check_choice, check_integer

MAX_BETA = 2048
_LEAST_POOL = 32


@dataclass(eq=False, repr=False, kw_only=True)
class BagOFPDiscretizer(OFPDiscretizer):
    """Fuzzy partitions by BAGOFP_CLASS: `OFPDiscretizer` with bagging in both phases.

    It is meant for tables with few rows for their width, of which a single tree uses few columns.

    Parameters
    ----------
    delta : int, default=20
        δ, the number of bootstrap trees whose thresholds are pooled as candidates.
    beta : int, default=30
        β, the number of bootstrap samples over which fitness is averaged.
    resample : {"once", "pool", "each_call"}, default="once"
        When the β samples are drawn. The paper draws them anew for every individual that it
        scores. Drawing them once is far faster, and compares individuals on the same samples.
        "pool" imitates the noise of the paper's way at nearly that speed: β samples, or 32 if that
        is more, are drawn once, and each call draws its own β from them, with replacement.

    The other parameters and the attributes are those of `OFPDiscretizer`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> memberships = BagOFPDiscretizer(random_state=0).fit_transform(X, y)
    >>> float(memberships[0].sum().round(6))  # 1 for each of the four columns
    4.0
    """

    delta: int = 20
    beta: int = 30
    resample: str = "once"

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("delta", self.delta, 1)
        check_integer("beta", self.beta, 1, MAX_BETA)
        check_choice("resample", self.resample, ("once", "pool", "each_call"))

    def _n_trees(self) -> int:
        return self.delta

    def _n_samples(self) -> int:
        return max(self.beta, _LEAST_POOL) if self.resample == "pool" else self.beta

    def _tree_samples(self, n_rows: int, rng: np.random.Generator) -> Iterable[Floats]:
        return (_bootstraps(n_rows, 1, rng).ravel() for _ in range(self.delta))

    def _scorer(
        self, fitness: Fitness, n_rows: int, rng: np.random.Generator
    ) -> Callable[[Floats], Floats]:
        def score_from_pool(population: Floats) -> Floats:
            pool = fitness.by_sample(population)
            drawn = rng.integers(pool.shape[1], size=(len(pool), self.beta))
            return np.take_along_axis(pool, drawn, axis=1).mean(axis=1)

        if self.resample != "each_call":
            fitness.use_samples(_bootstraps(n_rows, self._n_samples(), rng))
            return fitness if self.resample == "once" else score_from_pool

        def score_on_new_samples(individual: Floats) -> float:
            fitness.use_samples(_bootstraps(n_rows, self.beta, rng))
            return fitness(individual.reshape(1, -1))[0]

        return lambda population: np.array(list(map(score_on_new_samples, population)))


def _bootstraps(n_rows: int, n_samples: int, rng: np.random.Generator) -> Floats:
    """How often each row is drawn into each sample, of shape (n_rows, n_samples)."""
    cells = rng.integers(n_rows, size=(n_rows, n_samples)) * n_samples + np.arange(n_samples)
    return np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape).astype(float)
