"""Made-up tables with one pattern each, and how near an estimator comes to a standard learner.

A cell of the grid is a pattern, a kind of column and a size. `test_patterns.py` tries a sample of
the cells, and `python -m benchmarks.accuracy patterns` tries them all.
"""

import zlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import balanced_accuracy_score, r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

import softcut

PATTERNS = ("threshold", "band", "tail", "xor", "weak", "look-up", "missing")
KINDS = ("normal", "skewed", "wild", "whole", "nominal")
# How far below the standard learner an estimator may be, in balanced accuracy or in R².
MARGIN = 0.07


class Cell(NamedTuple):
    pattern: str
    kind: str = "normal"
    rows: int = 1000
    columns: int = 6
    # The number of values in a column of whole numbers or categories.
    levels: int = 20

    def __str__(self):
        levels = f", {self.levels} values" * (self.kind in ("whole", "nominal"))
        return f"{self.pattern}, {self.kind}, {self.rows} × {self.columns}{levels}"


def _every_kind(pattern, **size):
    return [Cell(pattern, kind, **size) for kind in KINDS]


BASIC = [
    *(cell for pattern in ("threshold", "band", "missing") for cell in _every_kind(pattern)),
    *_every_kind("xor", levels=4),
    *_every_kind("weak", columns=30, levels=4),
    *_every_kind("tail", rows=6000, columns=3, levels=200),
    Cell("look-up", "nominal"),
    Cell("missing", "nominal", levels=1),
    Cell("missing", "whole", levels=1),
    Cell("threshold", rows=100),
    Cell("look-up", "nominal", columns=1),
    Cell("weak", columns=2),
    Cell("xor", "nominal", columns=2, levels=4),
]
# Sizes on both sides of each limit on columns, categories or rows that an estimator has or had.
LIMITS = [
    *(Cell("look-up", "nominal", 20 * n, 2, n) for n in (30, 31, 99, 101, 250, 260, 499, 501)),
    *(Cell("look-up", "nominal", 20 * n, 2, n) for n in (700, 1500)),
    *(Cell("weak", rows=500, columns=n) for n in (100, 101, 160, 300)),
    *(Cell("threshold", rows=300, columns=n) for n in (49, 51, 100, 101, 1000)),
    *(Cell("xor", columns=n) for n in (2, 10, 30)),
    *(Cell("tail", rows=n, columns=3) for n in (1990, 2010, 19_000, 21_000)),
    *(Cell("band", rows=n, columns=3) for n in (150, 170, 250, 260, 4900, 5100, 60_000)),
    *(Cell("look-up", "nominal", levels=n) for n in (2, 3, 16, 17)),
]
GRID = BASIC + LIMITS

_ONE_COLUMN = ("threshold", "band", "tail", "look-up", "missing")
# They make a rule for each combination of sets, so they are meant for a few columns.
_RULE_BASES = softcut.RuleBaseClassifier, softcut.WangMendelRegressor
_RULE_LISTS = softcut.FuzzyRuleClassifier, softcut.FuzzyRuleRegressor
# Each estimator at its defaults, with the patterns that it is meant to learn.
ESTIMATORS = {
    softcut.FuzzyForestClassifier: PATTERNS,
    softcut.FuzzyTreeClassifier: _ONE_COLUMN,
    softcut.C45Classifier: _ONE_COLUMN,
    softcut.FuzzyRuleClassifier: (*_ONE_COLUMN, "xor"),
    softcut.FuzzyRuleRegressor: (*_ONE_COLUMN, "xor"),
    softcut.ScorecardClassifier: (*_ONE_COLUMN, "weak"),
    softcut.ScorecardRegressor: (*_ONE_COLUMN, "weak"),
    softcut.RuleBaseClassifier: ("xor", "look-up"),
    softcut.WangMendelRegressor: ("xor", "weak", "look-up"),
    softcut.FuzzyRoughSelector: PATTERNS,
    softcut.MDLPDiscretizer: _ONE_COLUMN,
    softcut.OptimalDiscretizer: _ONE_COLUMN,
    softcut.ChiMergeDiscretizer: _ONE_COLUMN,
    softcut.FUSINTERDiscretizer: _ONE_COLUMN,
    softcut.CAIMDiscretizer: ("threshold", "look-up", "missing"),
    softcut.ModifiedChi2Discretizer: _ONE_COLUMN,
    softcut.SMDDiscretizer: _ONE_COLUMN,
    softcut.TSDDiscretizer: _ONE_COLUMN,
    softcut.DSMDiscretizer: ("threshold", "look-up", "missing"),
    softcut.FORDADiscretizer: _ONE_COLUMN,
    softcut.OFPDiscretizer: _ONE_COLUMN,
    softcut.BagOFPDiscretizer: _ONE_COLUMN,
    softcut.SoftEncoder: PATTERNS,
}


def is_meant_for(kind, cell):
    if kind in _RULE_BASES and (cell.columns > 2 or cell in LIMITS):
        return False
    if kind in _RULE_LISTS and cell.pattern == "look-up" and cell.levels > 101:
        return False  # they warn that they cannot name so many categories
    # C4.5 has a leaf for each category, and its pruning will not keep 200 for one rare category.
    if kind is softcut.C45Classifier and cell[:2] == ("tail", "nominal"):
        return False
    # FUSINTER's penalty on small intervals outweighs an event of about ten rows.
    if kind is softcut.FUSINTERDiscretizer and cell.pattern == "tail" and cell.rows < 6000:
        return False
    return cell.pattern in ESTIMATORS[kind]


def _signal(cell, normal, ranks, rng):
    """What the target depends on. Only the first one or two columns count, except in "weak"."""
    match cell.pattern:
        case "threshold":
            return ranks[:, 0] > 0.6
        case "band":
            return (ranks[:, 0] > 0.4) & (ranks[:, 0] < 0.55)
        case "tail":
            return ranks[:, 0] > 0.995
        case "xor":
            return (ranks[:, 0] > 0.5) ^ (ranks[:, 1] > 0.5)
        case "weak":
            return normal.sum(axis=1)
        case "look-up":
            return rng.normal(size=cell.levels)[(ranks[:, 0] * cell.levels).astype(int)]
    return rng.random(len(ranks)) < 0.3


@lru_cache(maxsize=4)
def table(cell, is_quantity, seed=0):
    """Training rows and their target, then new rows and theirs."""
    rng = np.random.default_rng([seed, zlib.crc32(str(cell).encode())])
    n_new = 20_000 if cell.pattern == "tail" else 2000
    normal = rng.normal(size=(cell.rows + n_new, cell.columns))
    ranks, codes = ndtr(normal), (ndtr(normal) * cell.levels).astype(int)
    if cell.kind in ("whole", "nominal"):
        ranks = (codes + 0.5) / cell.levels
    signal = _signal(cell, normal, ranks, rng).astype(float)
    match cell.kind:
        case "normal":
            X = pd.DataFrame(normal)
        case "skewed":
            X = pd.DataFrame(np.exp(2 * normal))
        case "wild":
            X = pd.DataFrame(np.where(rng.random(normal.shape) < 0.01, -1e6, normal))
        case "whole":
            X = pd.DataFrame(codes)
        case "nominal":
            # The names do not sort in the order of the codes.
            X = pd.DataFrame(np.char.add("c", rng.permutation(cell.levels).astype(str))[codes])
    X = X.add_prefix("x")
    if cell.pattern == "missing":
        X["x0"] = X["x0"].mask(signal > 0)
    if is_quantity:
        y = signal + 0.2 * signal.std() * rng.normal(size=len(signal))
    else:
        y = signal > signal.mean()
        # A few wrong labels, in proportion to the smaller class.
        y ^= rng.random(len(y)) < 0.05 * min(y.mean(), 1 - y.mean())
    return X[: cell.rows], y[: cell.rows], X[cell.rows :], y[cell.rows :]


def standard_learner(name, is_quantity):
    """scikit-learn's random forest or linear model, behind the usual encodings."""
    text = make_column_selector(dtype_exclude="number")
    if name == "forest":
        unseen = {"handle_unknown": "use_encoded_value", "unknown_value": np.nan}
        nominal, numeric = OrdinalEncoder(**unseen), "passthrough"
        forest = RandomForestRegressor if is_quantity else RandomForestClassifier
        model = forest(30, random_state=0)
    else:
        nominal = OneHotEncoder(handle_unknown="ignore")
        numeric = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
        model = Ridge() if is_quantity else LogisticRegression(max_iter=500)
    return make_pipeline(make_column_transformer((nominal, text), remainder=numeric), model)


def _score(model, cell, is_quantity, seed):
    X, y, new, truth = table(cell, is_quantity, seed)
    predicted = model.fit(X, y).predict(new)
    return (r2_score if is_quantity else balanced_accuracy_score)(truth, predicted)


@lru_cache(maxsize=16)
def _standard_score(name, cell, is_quantity, seed):
    return _score(standard_learner(name, is_quantity), cell, is_quantity, seed)


class Outcome(NamedTuple):
    score: float
    standard: float

    @property
    def passes(self):
        return self.score >= self.standard - MARGIN


def attempt(kind, cell, seed=0):
    """The score of an estimator on new rows, beside that of the better standard learner.

    A discretizer or the selector is scored by that learner on its output. The fuzzy forest is held
    to the random forest where a linear model does better by adding up weak columns.
    """
    model = kind()
    if "random_state" in model.get_params():
        model.set_params(random_state=0)
    is_quantity, names = is_regressor(model), ["forest", "linear"]
    if kind is softcut.FuzzyForestClassifier and cell.pattern == "weak":
        names = ["forest"]
    standard, name = max((_standard_score(name, cell, is_quantity, seed), name) for name in names)
    if not (is_quantity or is_classifier(model)):
        if hasattr(model, "encode") and name == "linear":
            model.set_params(encode="onehot")
        learner = standard_learner(name, is_quantity)
        model = make_pipeline(clone(model).set_output(transform="pandas"), learner)
    return Outcome(_score(model, cell, is_quantity, seed), standard)
