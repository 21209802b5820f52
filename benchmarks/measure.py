"""Measures one call in this process. It needs only the standard library, so peers can use it."""

import contextlib
import ctypes
import gc
import math
import re
import time
from collections.abc import Callable
from pathlib import Path

ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")
}
_MOST_REPEATS = 25


def _megabytes(field: str) -> float:
    with contextlib.suppress(OSError):
        if found := re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text()):
            return int(found[1]) / 1024
    return math.nan


def cpu_seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def first_call(call: Callable[[], object]) -> tuple[float, float]:
    """CPU seconds, and how far resident memory peaked above its start, in MB; NaN off Linux."""
    gc.collect()
    with contextlib.suppress(OSError, AttributeError):
        ctypes.CDLL(None).malloc_trim(0)  # or the call would reuse freed pages unseen
    with contextlib.suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = _megabytes("VmRSS")
    return cpu_seconds(call), max(_megabytes("VmHWM") - before, 0.0)


def best_of_repeats(call: Callable[[], object], first: float, budget: float) -> float:
    """The least of `first` and further calls within `budget` seconds. Noise only adds time."""
    repeats = min(int(budget / max(first, 1e-6)), _MOST_REPEATS)
    return min([first, *(cpu_seconds(call) for _ in range(repeats))])
