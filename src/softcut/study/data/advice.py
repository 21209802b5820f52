"""What to tell a user whose dataset no source had."""

from collections.abc import Iterable

from softcut.study.data.store import raw_folder


def how_to_supply(dataset: str, files: Iterable[str]) -> str:
    return (
        f"To supply {dataset}, put {', '.join(files)} in {raw_folder(dataset).as_posix()}/ and run "
        "again; data/catalogue.yaml lists the sources."
    )
