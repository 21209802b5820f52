"""BAGOFP with its β samples drawn once, and drawn in each fitness call as in the paper.

Both run at the paper's settings on scikit-learn's Iris, with the same folds, candidates and forest
seeds. It takes a few minutes.
"""

import time

import numpy as np
from sklearn.datasets import load_iris
from sklearn.model_selection import RepeatedStratifiedKFold

from softcut import BagOFPDiscretizer, FuzzyForestClassifier
from softcut.study.statistics import corrected_resampled_t


def main() -> None:
    X, y = load_iris(return_X_y=True)
    splits = list(RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0).split(X, y))
    BagOFPDiscretizer().fit(X, y)  # compiles the kernels
    accuracies = {}
    for resample in "once", "each_call":
        scores, cuts, seconds = [], [], []
        for seed, (train, test) in enumerate(splits):
            start = time.process_time()
            fitted = BagOFPDiscretizer(resample=resample, random_state=seed).fit(X[train], y[train])
            seconds.append(time.process_time() - start)
            forest = FuzzyForestClassifier(
                n_estimators=500,
                splits="multiway",
                partitioner=fitted.partition_,
                random_state=seed,
            )
            scores.append(100 * forest.fit(X[train], y[train]).score(X[test], y[test]))
            cuts.append(sum(map(len, fitted.cuts_)))
        accuracies[resample] = np.array(scores)
        print(
            f"{resample:10} accuracy {np.mean(scores):.2f} ± {np.std(scores, ddof=1):.2f}, "
            f"{np.mean(cuts):.1f} cuts, {np.mean(seconds):.2f} CPU seconds a fit"
        )
    p = corrected_resampled_t(accuracies["once"] - accuracies["each_call"], test_to_train=1 / 4)
    print(f"Corrected resampled t-test: p = {p:.2f}")


if __name__ == "__main__":
    main()
