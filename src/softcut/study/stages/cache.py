"""Spares a fit that some job has done. Any of it may be deleted at any time."""

import contextlib
import gzip
import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from softcut.study.files import write_atomically

# What a fit gives: a JSON document and, for a model, its predictions as Parquet.
Fitted = tuple[dict[str, Any], bytes]


def cached(entry: Path, fit: Callable[[], Fitted]) -> Fitted:
    """A job that wants a fit which another is doing waits for it."""
    with FileLock(entry.with_name(f".{entry.name}.lock")):
        content = b""
        # gzip ends in a checksum, so a damaged entry counts as none.
        with contextlib.suppress(OSError, EOFError, zlib.error):
            content = gzip.decompress(entry.read_bytes())
        if not content:
            document, predictions = fit()
            content = json.dumps(document).encode() + b"\n" + predictions
            with contextlib.suppress(FileNotFoundError):  # the folder was deleted just now
                write_atomically(entry, gzip.compress(content, 1))
    text, _, predictions = content.partition(b"\n")
    return json.loads(text), predictions
