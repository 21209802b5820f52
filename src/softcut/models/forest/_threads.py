"""Runs kernels, which release the interpreter's lock, on several threads."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from joblib import effective_n_jobs

from softcut._types import Bools

Result = TypeVar("Result")


def in_threads(
    n_jobs: int | None, stop: Bools, function: Callable[..., Result], *arguments: Iterable[Any]
) -> Iterator[Result]:
    """`map`, in order. joblib's polling would take as long as a small forest does.

    Only the main thread hears Ctrl-C. It then sets `stop[0]`, for `function` to look at.
    """
    if (n_threads := effective_n_jobs(n_jobs)) == 1:
        yield from map(function, *arguments)
        return
    with ThreadPoolExecutor(n_threads) as pool:
        try:
            yield from pool.map(function, *arguments)
        finally:
            stop[0] = True
