from .crisp._caim import CAIMDiscretizer
from .crisp._chimerge import ChiMergeDiscretizer
from .crisp._dsm import DSMDiscretizer
from .crisp._equal_frequency import EqualFrequencyDiscretizer
from .crisp._kmeans import KMeansDiscretizer
from .crisp._mdlp import MDLPDiscretizer
from .rough._forda import FORDADiscretizer
from .rough._modified_chi2 import ModifiedChi2Discretizer
from .rough._smd import SMDDiscretizer
from .rough._tsd import TSDDiscretizer

__all__ = [
    "CAIMDiscretizer",
    "ChiMergeDiscretizer",
    "DSMDiscretizer",
    "EqualFrequencyDiscretizer",
    "FORDADiscretizer",
    "KMeansDiscretizer",
    "MDLPDiscretizer",
    "ModifiedChi2Discretizer",
    "SMDDiscretizer",
    "TSDDiscretizer",
]
