"""The far values that robust c-means sets apart, for the models that are built on its sets."""

import numpy as np

from softcut._types import Bools, Floats
from softcut.fuzzify.fcm._cmeans import bulk_range
from softcut.fuzzify.fcm._fuzzifier import FCMFuzzifier


def far_values(partitioner: object, values: Floats) -> Bools:
    """Which of a column's values lie outside its bulk. Other partitioners set none apart."""
    if not (isinstance(partitioner, FCMFuzzifier) and partitioner.robust):
        return np.zeros(len(values), bool)
    low, high = bulk_range(np.sort(values))
    return (values < low) | (values > high)
