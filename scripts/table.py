"""Make a dataset's table, with the function that suits its kind."""

from pathlib import Path
from typing import Any

from softcut.study.files import quick_imports, run_job
from softcut.study.importing import resolve


def make_table(output: Path, *, maker: str, **settings: Any) -> None:
    with quick_imports():
        make = resolve(maker)
    make(output, **settings)


if __name__ == "__main__":
    run_job(make_table)
