"""The decision rules that only this paper's claims need. data/claims.yaml puts them in words."""

from collections import Counter

import numpy as np

from softcut.study.bhatt2005 import comparison
from softcut.study.bhatt2005.comparison import method
from softcut.study.claims.finding import Finding, decide, tested_on
from softcut.study.report.tables import significant
from softcut.study.results import Results


def never_ends(results: Results, *, dataset: str, shape: str) -> Finding:
    name = method("frsar", shape=shape)
    tested_on(results, [dataset], name)
    ended = results.values(dataset, name, "selection_finished")
    slowest = results.values(dataset, name, "search_seconds").max()
    measured = f"Ends on {ended.sum():.0f} of {len(ended)} splits, in at most {slowest:.2g} s"
    measured += f" and {results.values(dataset, name, 'search_work').max():,.0f} steps"
    return decide(measured, fully=not ended.any(), partly=not ended.all())


def speed_up(results: Results, *, datasets: list[str], shape: str, share: float) -> Finding:
    pair = method("frsar", shape=shape), method("proposed", shape=shape)
    ran = tested_on(results, datasets, *pair)
    ratios = [comparison.ratio(results, name, *pair) for name in ran]
    measured = f"{significant(min(ratios))} to {significant(max(ratios))} on {len(ran)} datasets"
    is_large = max(ratios) >= share * results.published["speed_up"]
    return decide(measured, fully=min(ratios) > 1 and is_large, partly=np.median(ratios) > 1)


def slower_growth(results: Results, *, datasets: list[str], shape: str) -> Finding:
    pair = method("frsar", shape=shape), method("proposed", shape=shape)
    ran = tested_on(results, datasets, *pair)

    def growth(dataset: str, name: str) -> float:
        work = comparison.by_level(results, dataset, name, "work")
        return float((work[-1] / work[0]) ** (1 / max(1, len(work) - 1)))

    full, compact = (np.array([growth(dataset, name) for dataset in ran]) for name in pair)
    slower = compact < full
    measured = (
        f"Work grows {compact.mean():.1f}-fold a level, against FRSAR's {full.mean():.1f}; more "
        f"slowly on {slower.sum()} of {len(ran)} datasets"
    )
    return decide(measured, fully=slower.all(), partly=slower.mean() > 0.5)


def same_features(results: Results, *, datasets: list[str], shape: str) -> Finding:
    name, matches, overlaps = method("proposed", shape=shape), [], []
    for dataset in tested_on(results, datasets, name):
        theirs = frozenset(map(str, results.paper(dataset)["proposed"]))
        ours = [frozenset(kept) for kept in comparison.selections(results, dataset, name)]
        matches.append(Counter(ours).most_common(1)[0][0] == theirs)
        overlaps.append(np.mean([len(kept & theirs) / len(kept | theirs) for kept in ours]))
    measured = (
        f"The commonest set is the paper's on {sum(matches)} of {len(matches)} datasets; mean "
        f"overlap {np.mean(overlaps):.2f}"
    )
    return decide(measured, fully=all(matches), partly=np.mean(overlaps) >= 0.5)


def error_level(results: Results, *, dataset: str, method: str, factors: list[float]) -> Finding:
    tested_on(results, [dataset], method)
    ours = results.mean(dataset, method, "test_pi")
    times = ours / results.paper(dataset)["compared"]["Proposed"]["score"]
    return decide(f"PI {ours:.4f}", fully=times <= factors[0], partly=times <= factors[1])
