"""Type aliases shared by the estimators."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
# A DataFrame, a Series, an array or nested lists.
Data: TypeAlias = Any
Seed: TypeAlias = int | np.random.RandomState | np.random.Generator | None
