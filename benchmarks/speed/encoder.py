"""The encoder's fit, on the tables of `readable.py`."""

from functools import partial

import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from benchmarks.command import show
from benchmarks.speed.readable import TARGETS, wavy
from benchmarks.timer import measure
from softcut import SoftEncoder

SHAPES = (1000, 20), (100_000, 20), (100, 6000)


def encoder() -> None:
    """SoftEncoder's fit_transform, and the fit of a 100-tree random forest on the first table."""
    rows = {}
    for target, n_classes in TARGETS.items():
        tables = [wavy(*shape, n_classes) for shape in SHAPES]
        forest = (RandomForestClassifier if n_classes else RandomForestRegressor)(100)
        calls = [partial(SoftEncoder().fit_transform, *table) for table in tables]
        calls[0]()
        rows[target] = list(map(str, measure(partial(forest.fit, *tables[0]), *calls, budget=0.5)))
    show(pd.DataFrame(rows, index=["forest", *("{:,}×{:,}".format(*each) for each in SHAPES)]).T)
