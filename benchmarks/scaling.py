"""CPU time and memory of every public estimator, at ten times the rows and ten times the columns.

Each runs with its defaults, and the forest with 100 trees. The table has five informative columns,
three classes, and no repeated value.
"""

import argparse
import warnings
from typing import Any

import numpy as np
from measure import best_of_repeats, first_call

import softcut

APPLIED_ROWS = 1000
ESTIMATORS = [name for name in softcut.__all__ if hasattr(getattr(softcut, name), "get_params")]


def table(n_rows: int, n_columns: int) -> tuple[Any, Any]:
    rng = np.random.default_rng(0)
    y, X = np.arange(n_rows) % 3, rng.normal(size=(n_rows, n_columns))
    X[:, :5] += 2 * np.sin(np.outer(y + 1, np.arange(1, 6)[:n_columns]))
    return X, y


def make(name: str) -> Any:
    estimator = getattr(softcut, name)()
    settings = {"random_state": 0, "n_estimators": 100}
    return estimator.set_params(**{k: v for k, v in settings.items() if hasattr(estimator, k)})


def fit_and_apply(name: str, X: Any, y: Any) -> None:
    fitted = make(name).fit(X, y)
    # A fixed number of rows, as the output of a fuzzy partition grows with rows × sets.
    (fitted.predict if hasattr(fitted, "predict") else fitted.transform)(X[:APPLIED_ROWS])


def measure(name: str, X: Any, y: Any) -> tuple[float, float]:
    seconds, megabytes = first_call(lambda: fit_and_apply(name, X, y))
    return best_of_repeats(lambda: fit_and_apply(name, X, y), seconds, budget=0.5), megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("estimators", nargs="*", default=ESTIMATORS)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--columns", type=int, default=20)
    options = parser.parse_args()
    rows, columns = options.rows, options.columns
    shapes = (rows, columns), (10 * rows, columns), (rows, 10 * columns)
    warnings.simplefilter("ignore")
    print(f"| Estimator | {rows:,}×{columns} | 10× the rows | 10× the columns | Most memory |")
    print("|:--|--:|--:|--:|--:|")
    for name in options.estimators:
        fit_and_apply(name, *table(60, 5))
        (usual, *larger), memory = zip(*(measure(name, *table(*s)) for s in shapes), strict=True)
        growth = " | ".join(f"{seconds:.2g} s ({seconds / usual:.1f}×)" for seconds in larger)
        print(f"| `{name}` | {usual:.2g} s | {growth} | {max(memory):.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
