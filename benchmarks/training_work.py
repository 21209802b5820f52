"""Does the training work that the Xu study counts track CPU time?

    python benchmarks/training_work.py results

It reads the tables of a finished run, and takes about half a CPU minute.
"""

import sys
import warnings
from itertools import combinations, product

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

import softcut
from softcut.study.data.table_file import load_table
from softcut.study.files import read_json
from softcut.study.stages.encoding import make_encoder
from softcut.study.stages.evaluation import Evaluation
from softcut.study.stages.folds import Fold
from softcut.study.stages.timing import fit_seconds
from softcut.study.xu2020 import work

DISCRETIZERS = [
    softcut.CAIMDiscretizer(),
    softcut.KMeansDiscretizer(robust=False),
    softcut.SMDDiscretizer(keep_strong_cuts=False),
    softcut.FORDADiscretizer(objective="product", random_state=0),
    softcut.FORDADiscretizer(objective="product", search="literal", random_state=0),
]
NETWORK = MLPClassifier((32, 16), learning_rate_init=0.01, max_iter=1000, random_state=0)


def measure(folder, dataset, nominal):
    X, y = load_table(f"{folder}/datasets/{dataset}.csv", nominal)
    X, y = X[:4000], y[:4000]
    fold = Fold(0, X, y, X, y, np.unique(y))
    for partition in (clone(each).fit(X, y).partition_ for each in DISCRETIZERS):
        codes = make_encoder(X, partition, expand=True).fit_transform(X)
        network = clone(NETWORK).set_params(early_stopping=dataset == "adult")
        for probe, model, given, repeats in (
            (work.cart, DecisionTreeClassifier(random_state=0), codes, 9),
            (work.c45, softcut.C45Classifier(partitioner=partition), X, 3),
            (work.network, network, codes, 2),
        ):
            seconds = min(fit_seconds(model, given, y) for _ in range(repeats))
            encoded = Fold(0, given, y, given, y, fold.classes)
            probe(found := Evaluation(model, fold, encoded, partition))
            yield probe.__name__, dataset, found.metrics["training_work"], seconds


def main(folder):
    trials = read_json(f"{folder}/xu2020/study.json")["trials"]
    nominal = {trial["dataset"]: trial["nominal"] for trial in trials}
    names = "breast_cancer_wisconsin", "heart_statlog", "adult"
    rows = [row for name in names for row in measure(folder, name, nominal[name])]
    table = pd.DataFrame(rows, columns=["model", "dataset", "work", "seconds"])
    logs = np.log(table.set_index(["model", "dataset"]).sort_index())
    for model in table["model"].unique():
        pairs = (combinations(logs.loc[key].to_numpy(), 2) for key in product([model], names))
        gaps = np.array([a - b for each in pairs for a, b in each])
        for percent in 5, 20:
            clear = gaps[abs(gaps[:, 1]) > np.log(1 + percent / 100)]
            agree = f"{np.sum(clear.prod(axis=1) > 0)} of {len(clear)}"
            print(f"{model}: the count orders {agree} pairs whose times are over {percent}% apart")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(sys.argv[1])
