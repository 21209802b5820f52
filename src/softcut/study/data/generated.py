"""The table of a dataset that a function draws."""

from pathlib import Path
from typing import Any

import numpy as np

from softcut._types import Floats
from softcut.evaluation.importing import resolve
from softcut.evaluation.table import as_csv, save_table


def write_generated_table(
    output: Path, *, path: str, params: dict[str, Any], regression: bool, seed: int
) -> None:
    X, y = map(np.asarray, resolve(path)(**{"random_state": seed % 2**32} | params))
    header = [*(f"A{j + 1}" for j in range(X.shape[1])), "class"]
    rows = ([*row, label] for row, label in zip(X.tolist(), y.tolist(), strict=True))
    save_table(output, as_csv(header, rows), regression=regression)


def lin_cunningham(*, n_rows: int = 100, random_state: int) -> tuple[Floats, Floats]:
    """y = (2 + x1^1.5 − 1.5 sin 3·x2)² on [0, 3]², with two more inputs of noise.

    A stand-in: the formula is recalled from Lin and Cunningham (1995), and the sample is ours.
    """
    X = np.random.default_rng(random_state).uniform(0, 3, (n_rows, 4))
    return X, (2 + X[:, 0] ** 1.5 - 1.5 * np.sin(3 * X[:, 1])) ** 2
