from ._approximations import FuzzyRoughApproximation
from ._quick_reduct import QuickReductSelector
from ._selector import FuzzyRoughSelector

__all__ = ["FuzzyRoughApproximation", "FuzzyRoughSelector", "QuickReductSelector"]
