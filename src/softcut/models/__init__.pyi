from .additive._card import Card
from .additive._card_fitting import fit_card
from .additive._columns import quantile_knots, varying_columns
from .additive._rules import FuzzyRuleClassifier, FuzzyRuleRegressor
from .additive._sample import Sample, make_sample
from .additive._scorecards import ScorecardClassifier, ScorecardRegressor
from .c45._classifier import C45Classifier
from .forest._forest import FuzzyForestClassifier
from .forest._tree import FuzzyTreeClassifier
from .readable._estimator import ReadableEstimator
from .readable._extents import far_cells, find_extents
from .readable._ranges import Ranges
from .rules._classifier import RuleBaseClassifier
from .rules._wang_mendel import WangMendelRegressor

__all__ = [
    "C45Classifier",
    "Card",
    "FuzzyForestClassifier",
    "FuzzyRuleClassifier",
    "FuzzyRuleRegressor",
    "FuzzyTreeClassifier",
    "Ranges",
    "ReadableEstimator",
    "RuleBaseClassifier",
    "Sample",
    "ScorecardClassifier",
    "ScorecardRegressor",
    "WangMendelRegressor",
    "far_cells",
    "find_extents",
    "fit_card",
    "make_sample",
    "quantile_knots",
    "varying_columns",
]
