"""The partitioner of multiway splits that are given none."""

from softcut.ofp._bagofp import BagOFPDiscretizer


def default_partitioner() -> BagOFPDiscretizer:
    return BagOFPDiscretizer()
