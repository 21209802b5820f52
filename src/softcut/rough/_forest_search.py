"""Ghaemi and Feizi-Derakhshi's forest optimization, for any kind of solution."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

Solution = TypeVar("Solution")


@dataclass
class Tree(Generic[Solution]):
    solution: Solution
    age: int = 0


def seasons(
    start: Sequence[Solution],
    *,
    rank: Callable[[Solution], Any],
    seed_locally: Callable[[Solution], Solution],
    seed_globally: Callable[[Solution], Solution],
    lsc: int,
    life_time: int,
    area_limit: int,
    transfer_rate: float,
    rng: np.random.Generator,
    distinct: bool = False,
) -> Iterator[list[Tree[Solution]]]:
    """The forest after each round, best tree first, without end.

    With `distinct`, a child that equals another tree is discarded, so that copies of the best
    cannot crowd out the rest.
    """

    def best_first(trees: list[Tree[Solution]]) -> list[Tree[Solution]]:
        return sorted(trees, key=lambda tree: rank(tree.solution), reverse=True)

    forest = [Tree(solution) for solution in start]
    while True:
        parents = [tree for tree in forest if tree.age == 0]
        children = [Tree(seed_locally(tree.solution)) for tree in parents for _ in range(lsc)]
        if distinct:
            known = {tree.solution for tree in forest}
            new = dict.fromkeys(tree.solution for tree in children)
            children = [Tree(solution) for solution in new if solution not in known]
        # Children come first, so that they replace equally good elders and the search can drift.
        ranked = best_first(children + [Tree(tree.solution, tree.age + 1) for tree in forest])
        young = [tree for tree in ranked if tree.age <= life_time]
        forest = young[:area_limit]
        pool = young[area_limit:] + [tree for tree in ranked if tree.age > life_time]
        chosen = rng.permutation(len(pool))[: math.ceil(round(transfer_rate * len(pool), 9))]
        forest = best_first(forest + [Tree(seed_globally(pool[i].solution)) for i in chosen])
        forest[0].age = 0
        yield forest
