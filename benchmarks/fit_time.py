"""CPU time of a fit on WDBC at the paper's settings, beside scikit-learn's random forest.

Fails if BAGOFP costs more than 1.5 times the random forest.
"""

import statistics
import sys
import time

from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier

from softcut import BagOFPDiscretizer, FuzzyForestClassifier, OFPDiscretizer

REPEATS = 7
LIMIT = 1.5


def main() -> None:
    X, y = load_breast_cancer(return_X_y=True)
    partition = BagOFPDiscretizer(random_state=0).fit(X, y).partition_
    estimators = {
        "Random forest, 500 trees": RandomForestClassifier(n_estimators=500),
        "BAGOFP": BagOFPDiscretizer(),
        "OFP": OFPDiscretizer(),
        "Fuzzy forest, 500 trees": FuzzyForestClassifier(
            n_estimators=500, splits="multiway", partitioner=partition
        ),
    }
    seconds: dict[str, list[float]] = {name: [] for name in estimators}
    # The estimators take turns, so that a busy moment slows them all. The first round warms up.
    for seed in range(REPEATS + 1):
        for name, estimator in estimators.items():
            start = time.process_time()
            estimator.set_params(random_state=seed).fit(X, y)
            seconds[name].append(time.process_time() - start)
    medians = {name: statistics.median(times[1:]) for name, times in seconds.items()}
    reference = medians["Random forest, 500 trees"]
    for name, median in medians.items():
        print(f"{name:26}{median:7.3f} s{median / reference:7.2f} × the random forest")
    if medians["BAGOFP"] > LIMIT * reference:
        sys.exit(f"BAGOFP costs more than {LIMIT} times the random forest.")


if __name__ == "__main__":
    main()
