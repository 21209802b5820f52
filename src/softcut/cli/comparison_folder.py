"""The folder that `softcut compare` works in."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from softcut.cli.console import CommandError
from softcut.study import paths
from softcut.tabular import quoted

STUDY = "benchmark"
CONFIG = "config.yaml"
HEADING = "# Written by `softcut compare`, which replaces it on every run.\n"
_LOCK = ".lock"


def is_comparison(folder: Path) -> bool:
    return (folder / CONFIG).is_file() and (folder / CONFIG).read_bytes().startswith(
        HEADING.encode()
    )


def check_folder(folder: Path, inputs: list[Path]) -> None:
    """Only a new folder or an earlier comparison is written to."""
    name = quoted(folder, 300)
    if folder.exists() and not folder.is_dir():
        raise CommandError(f"{name} is a file. Name a folder with --output.")
    if any(path.name != _LOCK for path in folder.glob("*")) and not is_comparison(folder):
        raise CommandError(f"The folder {name} holds other files. Name a new one with --output.")
    results = (folder / paths.REPORT).parent.resolve()
    for path in inputs:
        if path.resolve().is_relative_to(results) or path.resolve() == (folder / CONFIG).resolve():
            raise CommandError(
                f"This run could replace its input {quoted(path, 300)}. Name another folder with "
                "--output."
            )


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """The workflow takes its own lock too late to protect the config."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(folder / _LOCK, timeout=0))
            if (folder / paths.LOCK).exists():  # a workflow may have outlived its command
                FileLock(folder / paths.LOCK).acquire(timeout=0).lock.release()
        except Timeout:
            raise CommandError(
                f"Another run is using {quoted(folder, 300)}. Wait for it, stop it, or name "
                "another folder with --output."
            ) from None
        yield
