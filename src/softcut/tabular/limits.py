"""The largest table that is read."""

from softcut.tabular.errors import FileProblem

MAX_BYTES = 250_000_000
MAX_CELLS = 20_000_000
MAX_COLUMNS = 200_000

_FIX = "Save a sample of its rows, or fewer columns."


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise FileProblem(f"{what} is over the limit of {MAX_BYTES / 1e6:g} MB. {_FIX}")


def check_cells(count: int, width: int = 0) -> None:
    if count > MAX_CELLS:
        raise FileProblem(f"The table is over the limit of {MAX_CELLS:,} cells. {_FIX}")
    if width > MAX_COLUMNS:
        raise FileProblem(f"The table is over the limit of {MAX_COLUMNS:,} columns. {_FIX}")
