"""Parameter checks whose messages name the parameter and its allowed values."""

import math
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np

from softcut._types import Seed


def check_integer(name: str, value: object, low: int, high: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be a whole number {_between(low, high)}, got {value!r}.")


def check_real(name: str, value: object, low: float, high: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise ValueError(f"{name} must be a number {_between(low, high)}, got {value!r}.")


def _between(low: float, high: float) -> str:
    return f"of at least {low}" if high == math.inf else f"from {low} to {high}"


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}.")


def check_verbose(verbose: object) -> None:
    # scikit-learn's users also write levels, such as verbose=2.
    if not isinstance(verbose, Integral | np.bool_):
        raise ValueError(f"verbose must be True or False, got {verbose!r}.")


def check_seed(random_state: object) -> None:
    if not isinstance(random_state, np.random.RandomState | np.random.Generator | None):
        check_integer("random_state", random_state, 0)


def make_generator(random_state: Seed) -> np.random.Generator:
    """A private stream for one fit. NumPy's global state is never touched."""
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return np.random.default_rng(int.from_bytes(random_state.bytes(16)))
    return np.random.default_rng(random_state)
