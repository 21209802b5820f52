"""Parameter checks whose messages name the parameter and its allowed values."""

import math
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np

from softcut._types import Seed


def check_integer(name: str, value: object, low: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < low:
        raise ValueError(f"{name} must be a whole number of at least {low}, got {value!r}.")


def check_real(name: str, value: object, low: float, high: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        allowed = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be a number {allowed}, got {value!r}.")


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}.")


def make_generator(random_state: Seed) -> np.random.Generator:
    """A private stream for one fit. NumPy's global state is never touched."""
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return np.random.default_rng(int.from_bytes(random_state.bytes(16)))
    if random_state is not None:
        check_integer("random_state", random_state, 0)
    return np.random.default_rng(random_state)
