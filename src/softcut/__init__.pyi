from .forest._forest import FuzzyForestClassifier as FuzzyForestClassifier
from .forest._tree import FuzzyTreeClassifier as FuzzyTreeClassifier
from .inputs._imprecise import FuzzyNumber as FuzzyNumber
from .ofp._bagofp import BagOFPDiscretizer as BagOFPDiscretizer
from .ofp._ofp import OFPDiscretizer as OFPDiscretizer
from .partition._partition import Partition as Partition
