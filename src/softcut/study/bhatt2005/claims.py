"""The rules that only this paper's claims need. data/claims/bhatt2005.yaml puts them in words."""

import numpy as np

from softcut._types import Floats
from softcut.study.bhatt2005 import comparison
from softcut.study.claims.finding import Finding, estimate, recorded
from softcut.study.results import Results


def slower_growth(
    results: Results, *, method: str, rivals: list[str], datasets: list[str], factor: float
) -> Finding:
    def log_growth(dataset: str, name: str) -> Floats:
        """Of the work, from level to level, on each split."""
        levels = recorded(results, dataset, name, "search_levels").astype(int)
        work = results.by_split(dataset, name)
        last = [work[f"level{level}_work"].iloc[split] for split, level in enumerate(levels)]
        return np.log(last / work["level1_work"].to_numpy()) / np.maximum(1, levels - 1)

    logs = {name: log_growth(name, rivals[0]) - log_growth(name, method) for name in datasets}
    return Finding(estimate(results, logs), "times slower growth a level", factor, log=True)


def same_features(results: Results, *, method: str, datasets: list[str], share: float) -> Finding:
    overlaps = {}
    for dataset in datasets:
        recorded(results, dataset, method, "n_selected")
        theirs = set(map(str, results.paper(dataset)["proposed"]))
        ours = map(set, comparison.selections(results, dataset, method))
        overlaps[dataset] = np.array([len(kept & theirs) / len(kept | theirs) for kept in ours])
    return Finding(estimate(results, overlaps, same_rows=True), "of the union", share, published=1)
