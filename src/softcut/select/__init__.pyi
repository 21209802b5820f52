from ._approximations import FuzzyRoughApproximation
from ._selector import FuzzyRoughSelector

__all__ = ["FuzzyRoughApproximation", "FuzzyRoughSelector"]
