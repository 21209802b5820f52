from .c45._classifier import C45Classifier
from .forest._forest import FuzzyForestClassifier
from .forest._tree import FuzzyTreeClassifier
from .rules._classifier import FuzzyRuleClassifier
from .rules._wang_mendel import WangMendelRegressor

__all__ = [
    "C45Classifier",
    "FuzzyForestClassifier",
    "FuzzyRuleClassifier",
    "FuzzyTreeClassifier",
    "WangMendelRegressor",
]
