"""How a job gets its settings and writes its files."""

import gc
import json
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


class JobError(Exception):
    """A failure that the user can mend from its message, without a traceback."""


def write_atomically(path: Path, content: str | bytes) -> None:
    """A kill leaves either the whole new file or none of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_json(path: Path, content: object, indent: int | None = None) -> None:
    write_atomically(path, json.dumps(content, ensure_ascii=False, indent=indent) + "\n")


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


@contextmanager
def quick_imports() -> Iterator[None]:
    """Keep the garbage collector off the scientific stack, where it costs a fifth of start-up."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


def run_job(work: Callable[..., None]) -> None:
    """Call `work(*outputs, **settings)` for the command line `SETTINGS OUTPUT...`.

    SETTINGS is a JSON file, or `-` for standard input, which has no limit on its length.
    """
    settings, *outputs = sys.argv[1:]
    sys.path.append(
        str(Path(sys.argv[0]).parents[1])
    )  # Snakemake imports from beside the Snakefile
    arguments = json.loads(sys.stdin.buffer.read()) if settings == "-" else read_json(settings)
    try:
        work(*map(Path, outputs), **arguments)
    except JobError as error:
        sys.exit(f"Error: {error}")
    gc.freeze()  # spares the exit a last collection
