"""CPU time and peak memory of each crisp discretizer on Adult's training rows.

Each fit has a process of its own, so its memory includes Python, the libraries and the table.
Fails if a limit is passed.
"""

import multiprocessing
import resource
import sys
from typing import Any

from real_tables import load
from sklearn.model_selection import train_test_split

from softcut.study.stages.folds import build
from softcut.study.stages.timing import timed_fit

MEGABYTES = 1000
# Each discretizer, its parameters, and its limit in seconds.
CASES = [
    ("MDLP", {}, 1),
    ("CAIM", {}, 1),
    ("ChiMerge", {}, 1),
    ("ModifiedChi2", {}, 20),
    ("SMD", {}, 20),
    ("TSD", {}, 20),
    ("DSM", {}, 20),
    ("KMeans", {}, 20),
    ("FORDA", {"objective": "product", "search": "literal"}, 20),
    ("FORDA", {"objective": "product", "search": "converged"}, 20),
    ("FORDA", {"objective": "mdl"}, 20),
]


def measure(name: str, params: dict[str, Any]) -> tuple[float, float, int]:
    X, _, y, _ = train_test_split(*load("adult"), test_size=0.2, random_state=0)
    discretizer = build(f"softcut.{name}Discretizer", params, seed=0)
    seconds = timed_fit(discretizer, X, y)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return seconds, megabytes, sum(map(len, discretizer.cuts_))


def main() -> None:
    too_costly = []
    for name, params, limit in CASES:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            seconds, megabytes, n_cuts = pool.apply(measure, (name, params))
        label = " ".join([name, *params.values()])
        print(f"{label:24}{seconds:7.2f} s{megabytes:6.0f} MB{n_cuts:7} cuts")
        if seconds > limit or megabytes > MEGABYTES:
            too_costly.append(label)
    if too_costly:
        sys.exit(f"Over the limit: {', '.join(too_costly)}.")


if __name__ == "__main__":
    main()
