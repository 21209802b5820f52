from .fcm._fuzzifier import FCMFuzzifier
from .fcm._target import partition_target
from .ofp._bagofp import BagOFPDiscretizer
from .ofp._ofp import OFPDiscretizer

__all__ = [
    "BagOFPDiscretizer",
    "FCMFuzzifier",
    "OFPDiscretizer",
    "partition_target",
]
