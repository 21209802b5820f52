"""Pairs of runs on made-up scores whose truth is known, from the tests of the claims' rules."""

import sys
from collections import Counter

import numpy as np
import pandas as pd

from benchmarks import ROOT
from benchmarks.command import show

NOISE, PAIRS = 4, 100
# The truth at which each rule's claim is exactly at its limit.
EDGES = {"lead": 0.5, "equivalence": 2, "level": -2, "count": 0}


def verdicts() -> None:
    """How often verdicts err, and how often two runs agree."""
    sys.path[:0] = [str(ROOT / "tests"), str(ROOT / "tests" / "study")]
    from test_claims import PARAMS, judged, made_up

    rng = np.random.default_rng(0)

    def judge_pair(rule: str, edge: float | None) -> dict[str, int]:
        datasets = [f"d{k}" for k in range(rng.integers(2, 11))]
        size = {"count": int(rng.choice([8, 12, 16])), "splits": rng.integers(3, 6)}
        truth, swing = rng.uniform(-8, 8), rng.choice([0, 1, 4])
        if edge is not None:
            truth, swing = edge, 0

        def gain(options: dict[str, str], _: str) -> float:
            return truth + swing * (0.5 if options["b"] == "b0" else -0.5)

        runs = (
            made_up(gain, seed, noise=NOISE, datasets=datasets, **size) for seed in rng.spawn(2)
        )
        rows = [judged(rule, readings, {"datasets": datasets}) for readings in runs]
        found = Counter(row["verdict"] for row in rows)
        innocent = {"a", "c", "d"} | (set() if swing else {"b"})
        return {
            "pairs": 1,
            "agree": len(found) == 1,
            "flip": set(found) == {"reproduced", "not reproduced"},
            "firm runs": 2 - found["inconclusive"],
            "runs that blame wrongly": sum(row["deciding_choice"] in innocent for row in rows),
        }

    for title, edges in ("A random truth", dict.fromkeys(PARAMS)), ("At the limit", EDGES):
        sums = {
            rule: pd.DataFrame([judge_pair(rule, edge) for _ in range(PAIRS)]).sum()
            for rule, edge in edges.items()
        }
        table = pd.DataFrame(sums).T
        table.loc["all"] = table.sum()
        show(table, ".0f", title)
