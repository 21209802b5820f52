"""Wall time of the default forest's fit on one thread and on two. It needs two idle cores."""

import sys
import time

import numpy as np
from sklearn.datasets import load_breast_cancer, make_classification

from softcut import FuzzyForestClassifier

TABLES = {
    "WDBC, 500 trees": (load_breast_cancer(return_X_y=True), 500, 9),
    "20,000×20, 100 trees": (make_classification(20_000, random_state=0), 100, 3),
}


def main() -> None:
    for name, ((X, y), n_trees, repeats) in TABLES.items():
        seconds: dict[int, list[float]] = {1: [], 2: []}
        outputs = {}
        for n_jobs in [1, 2] * repeats:
            forest = FuzzyForestClassifier(n_estimators=n_trees, n_jobs=n_jobs, random_state=0)
            start = time.perf_counter()
            forest.fit(X, y)
            seconds[n_jobs].append(time.perf_counter() - start)
            outputs[n_jobs] = forest.predict_proba(X[:500])
        if not np.array_equal(outputs[1], outputs[2]):
            sys.exit("The outputs differ.")
        one, two = min(seconds[1]), min(seconds[2])
        print(f"{name}: {one:.3f} s, {two:.3f} s, {one / two:.2f}×, identical output")


if __name__ == "__main__":
    main()
