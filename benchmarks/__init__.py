"""Two commands: `python -m benchmarks.speed` and `python -m benchmarks.accuracy`."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# Libraries read these on import. A second thread would add its waiting to the CPU time.
for library in "OMP", "OPENBLAS", "MKL", "NUMBA":
    os.environ[f"{library}_NUM_THREADS"] = "1"
