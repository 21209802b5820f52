"""The tables on which the forest and the selector were designed, and those that score them.

No dataset is in two collections. STUDY has the classification datasets of the three papers.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.tables import from_catalogue, from_packages

Named = tuple[str, pd.DataFrame, Any]
MOST_ROWS, LEAST_CLASS_ROWS = 1000, 5
STUDY = """adenocarcinoma adult appendicitis australian breast_cancer_wisconsin flags glass
    heart_statlog ionosphere iris new_thyroid pima prostate sonar spectf srbct vehicle veteran wdbc
    wine"""
DEVELOPMENT = """automobile balance bupa car contraceptive dermatology flare haberman hayes-roth
    led7digit lymphography mammographic movement_libras page-blocks saheart segment splice tae vowel
    ecoli yeast german hepatitis hypothyroid kc1 satimage sylva digits nci60"""
HELD_OUT = """banana bands breast chess housevotes monk-2 mushroom penbased phoneme ring spambase
    texture tic-tac-toe titanic twonorm cm1 nursery pc1 zoo"""


def study() -> Iterator[Named]:
    return ((name, *from_catalogue(name)) for name in STUDY.split())


def development() -> Iterator[Named]:
    return ((name, *from_packages(name, prefer_keel=False)) for name in DEVELOPMENT.split())


def held_out() -> Iterator[Named]:
    return ((name, *from_packages(name)) for name in HELD_OUT.split())


def sampled(tables: Iterable[Named]) -> Iterator[Named]:
    """Without the classes that have fewer rows than there are folds."""
    for name, X, classes in tables:
        y = pd.factorize(np.asarray(classes))[0]
        rows = np.flatnonzero(np.bincount(y)[y] >= LEAST_CLASS_ROWS)
        rows = np.random.default_rng(0).permutation(rows)[:MOST_ROWS]
        sample = X.iloc[rows].copy()
        for column in sample.select_dtypes("category"):
            sample[column] = sample[column].cat.remove_unused_categories()
        yield name, sample, y[rows]
