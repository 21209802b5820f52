from .crisp._caim import CAIMDiscretizer
from .crisp._chimerge import ChiMergeDiscretizer
from .crisp._dsm import DSMDiscretizer
from .crisp._equal_frequency import EqualFrequencyDiscretizer
from .crisp._equal_width import EqualWidthDiscretizer
from .crisp._fusinter import FUSINTERDiscretizer
from .crisp._kmeans import KMeansDiscretizer
from .crisp._mdlp import MDLPDiscretizer
from .crisp._optimal import OptimalDiscretizer
from .rough._forda import FORDADiscretizer
from .rough._modified_chi2 import ModifiedChi2Discretizer
from .rough._smd import SMDDiscretizer
from .rough._tsd import TSDDiscretizer

__all__ = [
    "CAIMDiscretizer",
    "ChiMergeDiscretizer",
    "DSMDiscretizer",
    "EqualFrequencyDiscretizer",
    "EqualWidthDiscretizer",
    "FORDADiscretizer",
    "FUSINTERDiscretizer",
    "KMeansDiscretizer",
    "MDLPDiscretizer",
    "ModifiedChi2Discretizer",
    "OptimalDiscretizer",
    "SMDDiscretizer",
    "TSDDiscretizer",
]
