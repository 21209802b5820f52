"""The progress bar of a long fit."""

from typing import Any

from tqdm import tqdm


def progress_bar(estimator: Any, total: int | None, unit: str) -> tqdm:
    """A bar on standard error if the estimator is `verbose`; otherwise a silent one."""
    name = type(estimator).__name__
    return tqdm(desc=name, total=total, unit=unit, disable=not estimator.verbose)
