"""The `class_weight` parameter."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from softcut._types import Floats, Ints
from softcut.inputs._parameters import check_real

ClassWeight: TypeAlias = Mapping[Any, float] | str | None


def check_class_weight(class_weight: object) -> None:
    if isinstance(class_weight, Mapping):
        for label, weight in class_weight.items():
            check_real(f"class_weight[{label!r}]", weight, 0, 1e100)
    elif not (
        class_weight is None or (isinstance(class_weight, str) and class_weight == "balanced")
    ):
        raise ValueError(
            "class_weight must be None, 'balanced', or a dict from classes to weights, "
            f"got {class_weight!r}."
        )


def weigh_classes(
    weights: Floats, class_weight: ClassWeight, classes: NDArray[Any], labels: Ints
) -> Floats:
    """Each row's weight times that of its class. "balanced" gives the classes equal totals."""
    if class_weight is None:
        return weights
    if isinstance(class_weight, str):
        totals = np.bincount(labels, weights)
        return weights / np.where(totals > 0, totals, 1)[labels] * totals[totals > 0].mean()
    names = classes.tolist()
    # A fold may lack a rare class, so an unknown one is a slip only if some class has no weight.
    unknown = [label for label in class_weight if label not in names]
    if unknown and any(name not in class_weight for name in names):
        raise ValueError(f"class_weight names {unknown[0]!r}, but the classes are {names}.")
    weights = weights * np.array([class_weight.get(name, 1.0) for name in names])[labels]
    if not weights.any():
        raise ValueError("class_weight leaves no row with a positive weight.")
    return weights
