from .fcm._fuzzifier import FCMFuzzifier
from .fcm._target import check_target_partitioner, partition_target
from .ofp._bagofp import BagOFPDiscretizer
from .ofp._ofp import OFPDiscretizer

__all__ = [
    "BagOFPDiscretizer",
    "FCMFuzzifier",
    "OFPDiscretizer",
    "check_target_partitioner",
    "partition_target",
]
