"""Builds an estimator or a splitter from its config, with its seed."""

from typing import Any

import numpy as np

from softcut.study.importing import accepts, resolve


def build(
    path: str, params: dict[str, Any], seed: int, split: int = 0, one_seed: bool = False
) -> Any:
    """An instance with its own seed for this split, unless the config fixes one.

    With `one_seed`, every split has the seed of the first, as in a pipeline that is cloned.
    """
    draws = accepts(path, "random_state") and params.get("random_state") is None
    if draws and _shuffles_if_a_splitter(path, params):
        state = np.random.SeedSequence([seed, 0 if one_seed else split]).generate_state(1)
        params = params | {"random_state": int(state[0])}
    return resolve(path)(**params)


def _shuffles_if_a_splitter(path: str, params: dict[str, Any]) -> bool:
    """A splitter that does not shuffle refuses a seed."""
    instance = resolve(path)(**params)
    return not hasattr(instance, "split") or getattr(instance, "shuffle", True)
