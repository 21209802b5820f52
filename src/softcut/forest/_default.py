"""The partitioner of a tree or forest that is given none."""

from softcut.ofp._bagofp import BagOFPDiscretizer


def default_partitioner() -> BagOFPDiscretizer:
    return BagOFPDiscretizer()
