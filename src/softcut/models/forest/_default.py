"""The partitioner of multiway splits that are given none."""

from softcut.fuzzify import BagOFPDiscretizer


def default_partitioner() -> BagOFPDiscretizer:
    return BagOFPDiscretizer()
