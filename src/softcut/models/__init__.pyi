from .additive._rules import FuzzyRuleClassifier, FuzzyRuleRegressor
from .additive._scorecards import ScorecardClassifier, ScorecardRegressor
from .c45._classifier import C45Classifier
from .forest._forest import FuzzyForestClassifier
from .forest._tree import FuzzyTreeClassifier
from .rules._classifier import RuleBaseClassifier
from .rules._wang_mendel import WangMendelRegressor

__all__ = [
    "C45Classifier",
    "FuzzyForestClassifier",
    "FuzzyRuleClassifier",
    "FuzzyRuleRegressor",
    "FuzzyTreeClassifier",
    "RuleBaseClassifier",
    "ScorecardClassifier",
    "ScorecardRegressor",
    "WangMendelRegressor",
]
