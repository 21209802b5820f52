"""Input past each size limit must be refused within seconds, in a process capped at 2 GiB.

Without its limit, each case would need more memory than that. The cap needs Linux.
"""

import os
import resource
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

from measure import ONE_THREAD

CAP, SECONDS = 2 * 2**30, 3


def cases() -> Iterator[tuple[str, Callable[[], object]]]:
    import numpy as np
    from scaling import ESTIMATORS, make

    from softcut import Partition, PartitionTransformer

    # Views of one number take no memory, like a file that is mapped but not read.
    for shape in (10_000_000, 100), (50, 1_500_000):
        X, y = np.broadcast_to(1.0, shape), np.arange(shape[0]) % 2
        for name in ESTIMATORS:
            yield f"{name}, {shape[0]:,}×{shape[1]:,}", partial(make(name).fit, X, y)
    rows = np.arange(100_000)
    for name in "MDLPDiscretizer", "FORDADiscretizer", "C45Classifier", "FuzzyForestClassifier":
        yield f"{name}, 50,000 classes", partial(make(name).fit, rows[:, None], rows // 2)
    X = np.random.default_rng(0).random((500_000, 20))
    yield "BagOFPDiscretizer, 500,000×20", partial(make("BagOFPDiscretizer").fit, X, X[:, 0] > 0.5)
    for encode in "onehot", "memberships":
        fine = PartitionTransformer(Partition.from_cuts([rows[::10]]), encode)
        yield f"{encode}, 100,000×10,001", partial(fine.transform, rows[:, None])


def main() -> None:
    os.environ.update(ONE_THREAD)  # each thread of NumPy's reserves address space
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    failed = []
    for label, call in cases():
        start, outcome = time.process_time(), "accepted"
        try:
            call()
        except (ValueError, MemoryError) as error:
            outcome = "refused" if "limit" in str(error) else repr(error)
        seconds = time.process_time() - start
        print(f"{label:48}{seconds:6.2f} s  {outcome}")
        if outcome != "refused" or seconds > SECONDS:
            failed.append(label)
    if failed:
        sys.exit(f"Not refused in time: {'; '.join(failed)}.")


if __name__ == "__main__":
    main()
